//! Colours are linear. Both cameras show 1 cd/m² as white, and cut off what is brighter.

use std::f32::consts::FRAC_PI_4;

use crate::{Mesh, Swarm};

/// Of the window, in pixels.
pub const SIZE: [u32; 2] = [1280, 720];
/// It looks at the origin.
pub const EYE: [f32; 3] = [0.0, 35.0, 55.0];
/// From the bottom of the picture to its top, in radians.
pub const FIELD_OF_VIEW: f32 = FRAC_PI_4;
/// The background's luminance, which also lights everything evenly, in cd/m².
pub const SKY: f32 = 0.03;
/// Of every material, none of which is a metal.
pub const ROUGHNESS: f32 = 0.5;
/// How far an object of a turning scene goes round Y in a frame, in radians.
pub const TURN: f32 = 1.0 / 60.0;

/// What one case draws.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub groups: Vec<Group>,
    pub lamps: Vec<Lamp>,
    pub sun: Option<Sun>,
    /// Whether every object turns on the spot.
    pub turns: bool,
    /// With one, the scene is flat, and holds nothing else.
    pub swarm: Option<Swarm>,
}

/// Objects of one mesh and one material.
#[derive(Clone, Debug)]
pub struct Group {
    pub mesh: Mesh,
    pub color: [f32; 3],
    pub places: Vec<[f32; 3]>,
}

/// A point light.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub place: [f32; 3],
    pub color: [f32; 3],
    pub lumens: f32,
    pub range: f32,
}

/// A white directional light.
#[derive(Clone, Copy, Debug)]
pub struct Sun {
    /// It shines from here toward the origin.
    pub from: [f32; 3],
    pub lux: f32,
}

impl Scene {
    /// The scene of the case with this name.
    pub fn named(name: &str) -> Result<Self, String> {
        match name {
            "lights" => Ok(Self::lights()),
            "cubes" => Ok(Self::cubes()),
            "moving cubes" => Ok(Self { turns: true, ..Self::cubes() }),
            "2D" => Ok(Self { swarm: Some(Swarm::new()), ..Self::default() }),
            _ => Err(format!("{name:?} is not a scene")),
        }
    }

    fn lights() -> Self {
        const COLORS: [[f32; 3]; 4] =
            [[1.0, 0.3, 0.2], [0.3, 1.0, 0.3], [0.2, 0.4, 1.0], [1.0, 0.9, 0.6]];
        let places = |offset| grid(21, 3.0, offset);
        let lamps = places([0.0, 2.0, 0.7]).zip(COLORS.into_iter().cycle());
        let group = |mesh, color, offset| Group { mesh, color, places: places(offset).collect() };
        Self {
            groups: vec![
                Group { mesh: Mesh::floor(66.0), color: [0.5; 3], places: vec![[0.0; 3]] },
                group(Mesh::cube(1.0), [0.8, 0.6, 0.4], [-0.7, 0.5, 0.0]),
                group(Mesh::sphere(0.5, 16, 8), [0.5, 0.7, 0.8], [0.7, 0.5, 0.0]),
            ],
            lamps: lamps
                .map(|(place, color)| Lamp { place, color, lumens: 80.0, range: 5.0 })
                .collect(),
            ..Self::default()
        }
    }

    fn cubes() -> Self {
        let places = grid(317, 0.2, [0.0; 3]).take(100_000).collect();
        Self {
            groups: vec![Group { mesh: Mesh::cube(0.1), color: [0.8, 0.6, 0.4], places }],
            sun: Some(Sun { from: [1.0, 3.0, 2.0], lux: 3.0 }),
            ..Self::default()
        }
    }
}

/// A level square of points round `middle`, row by row.
fn grid(side: u16, pitch: f32, middle: [f32; 3]) -> impl Iterator<Item = [f32; 3]> {
    let steps = (0..side).map(move |at| (f32::from(at) - f32::from(side - 1) / 2.0) * pitch);
    let [x, y, z] = middle;
    steps.clone().flat_map(move |row| steps.clone().map(move |column| [x + column, y, z + row]))
}
