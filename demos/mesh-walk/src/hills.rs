//! The level: a ring of hills round a flat clearing.

use windback::content::HeightField;
use windback::prelude::*;
use windback::resources::BuildError;

/// The darkest and lightest grass, sand and rock.
const GROUNDS: [[Color; 2]; 3] = [
    [Color::rgb(0.073, 0.214, 0.033), Color::rgb(0.233, 0.342, 0.055)],
    [Color::rgb(0.393, 0.296, 0.163), Color::rgb(0.538, 0.434, 0.253)],
    [Color::rgb(0.107, 0.095, 0.089), Color::rgb(0.274, 0.233, 0.196)],
];

/// Describes the level's model in the scene file.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Hills {
    /// Along each side. A cell is two triangles.
    #[reflect(min = 1, max = 2048)]
    cells: u32,
    /// The length of a side, in metres.
    size: f32,
    /// The radius of the flat ground in the middle, in metres.
    clearing: f32,
}

impl Hills {
    pub(crate) fn build(&self) -> Result<Model, BuildError> {
        let samples = self.cells + 1;
        let field = HeightField::from_fn(samples, samples, Vec2::splat(self.size), |x, z| {
            self.height((Vec2::new(x as f32, z as f32) / self.cells as f32 - 0.5) * self.size)
        })?;
        let bare = Mesh::from(&field);
        let points = bare.positions().iter().zip(bare.normals());
        let colors = points.map(|(&point, normal)| self.color(point, normal.y).to_vec4());
        let mesh = Mesh::builder(bare.positions())
            .normals(bare.normals())
            .colors(colors.collect::<Vec<_>>())
            .indices(bare.indices());
        let material = Material::new(Color::WHITE).with_roughness(1.0);
        Ok(Model::new([windback::content::Part::new("hills", mesh.build()?, material)]))
    }

    fn height(&self, at: Vec2) -> f32 {
        let rolling = 2.6 * ripple(at * 0.11) + 0.9 * ripple(at * 0.31) + 0.12 * ripple(at * 1.3);
        // Too steep to climb, the rim keeps everyone in.
        let rim = ramp(0.39 * self.size, 0.48 * self.size, at.length());
        ramp(self.clearing, 2.0 * self.clearing, at.length()) * (rolling + 1.5)
            + rim * (13.0 + 3.0 * ripple(at * 0.17) + 0.7 * ripple(at * 0.6))
    }

    fn color(&self, point: Vec3, flatness: f32) -> Color {
        let at = Vec2::new(point.x, point.z);
        let patch = 0.5 + 0.3 * ripple(at * 0.45) + 0.2 * ripple(at * 1.9);
        let [grass, sand, rock] = GROUNDS.map(|[dark, light]| dark.lerp(light, patch));
        let edge = at.length() + 1.5 * ripple(at * 0.5);
        sand.lerp(grass, ramp(self.clearing - 3.0, self.clearing - 1.0, edge))
            .lerp(rock, ramp(0.8, 0.68, flatness))
    }
}

/// From -1 to 1, with no grain along either axis.
fn ripple(at: Vec2) -> f32 {
    scalar::sin(at.x + 1.1 * scalar::sin(0.7 * at.y))
        * scalar::cos(at.y + 1.3 * scalar::cos(0.6 * at.x))
}

/// Smoothly from 0 at `start` to 1 at `end`.
fn ramp(start: f32, end: f32, value: f32) -> f32 {
    let share = ((value - start) / (end - start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
