//! What a cell inherits, and what that does for it.

use windback::prelude::*;

/// Each is from 0 to 1.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
pub struct Genes {
    /// Its colour, in turns of the colour wheel. It does nothing else, so it shows who is kin.
    pub hue: f32,
    /// A large cell has more of the children, but is spared less often.
    pub size: f32,
    /// A resilient cell is square. It may outlive loneliness and crowds, but has fewer of the children.
    pub resilience: f32,
    /// A mutable cell is pale, and its children stray far from it.
    pub mutation: f32,
    /// A vital cell is bright, and lives long.
    pub vitality: f32,
}

impl Genes {
    /// Those of a new lineage.
    pub fn founder(hue: f32, rng: &mut Rng) -> Self {
        let [size, resilience, mutation, vitality] =
            [0.0, 0.3, 0.0, 0.2].map(|least| rng.range(least..1.0));
        Self { hue: hue.rem_euclid(1.0), size, resilience, mutation, vitality }
    }

    /// A child has each gene of one parent or another, and then mutates by its own rate.
    pub fn child_of(parents: [Self; 3], rng: &mut Rng) -> Self {
        let [first, second, third] = parents.map(|parent| parent.fertility());
        let mut parent = || match rng.range(0.0..first + second + third) {
            lot if lot < first => parents[0],
            lot if lot < first + second => parents[1],
            _ => parents[2],
        };
        let child = Self {
            hue: parent().hue,
            size: parent().size,
            resilience: parent().resilience,
            mutation: parent().mutation,
            vitality: parent().vitality,
        };
        child.mutated(rng)
    }

    /// A copy in which each gene has strayed by up to a tenth of the mutation rate.
    pub fn mutated(self, rng: &mut Rng) -> Self {
        let mut stray = || (rng.next_f32() - rng.next_f32()) * self.mutation * 0.1;
        let hue = (self.hue + stray() * 0.3).rem_euclid(1.0);
        let [size, resilience, mutation, vitality] =
            [self.size, self.resilience, self.mutation, self.vitality]
                .map(|gene| (gene + stray()).clamp(0.0, 1.0));
        Self { hue, size, resilience, mutation, vitality }
    }

    /// The age, in generations, that it does not reach.
    pub fn lifespan(&self) -> u32 {
        4 + (self.vitality * self.vitality * 60.0) as u32
    }

    /// Its chance to live through a generation with too few neighbours or too many.
    pub fn hardiness(&self) -> f32 {
        0.3 * self.resilience * (1.25 - 0.5 * self.size)
    }

    /// Its weight among the parents of a child.
    fn fertility(&self) -> f32 {
        (1.0 + 0.5 * self.size) * (1.4 - 0.8 * self.resilience)
    }

    /// What it is drawn in.
    pub fn color(&self) -> Color {
        Color::hsv(self.hue, 0.8 - 0.45 * self.mutation, 0.65 + 0.35 * self.vitality)
    }
}
