use std::f32::consts::{PI, TAU};

use windback_math::{Vec3, scalar};

/// The light that a sky sheds on a white matte surface, by the surface's normal, as nine spherical
/// harmonics (Ramamoorthi and Hanrahan, 2001). `sky_irradiance` in `sky.wgsl` evaluates them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Harmonics(pub(crate) [Vec3; 9]);

/// For each term, the cosine lobe's response over the term's mean square on the sphere.
const GAINS: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.3125, 0.9375];

fn terms(Vec3 { x, y, z }: Vec3) -> [f32; 9] {
    [1.0, x, y, z, x * y, y * z, z * x, 3.0 * y * y - 1.0, x * x - z * z]
}

impl Harmonics {
    /// Integrates an equirectangular grid, given the luminance at a column, a row and a direction.
    pub(crate) fn project(
        columns: u32,
        rows: u32,
        luminance: impl Fn(u32, u32, Vec3) -> Vec3,
    ) -> Self {
        let mut sums = [Vec3::ZERO; 9];
        let mut area = 0.0;
        for row in 0..rows {
            let down = PI * (row as f32 + 0.5) / rows as f32;
            let (ring, y) = (scalar::sin(down), scalar::cos(down));
            for column in 0..columns {
                let round = TAU * ((column as f32 + 0.5) / columns as f32 - 0.5);
                let direction = Vec3::new(ring * scalar::sin(round), y, -ring * scalar::cos(round));
                let light = luminance(column, row, direction) * ring;
                for (sum, term) in sums.iter_mut().zip(terms(direction)) {
                    *sum += light * term;
                }
            }
            area += ring * columns as f32;
        }
        Self(std::array::from_fn(|term| sums[term] * (GAINS[term] / area)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evaluate(harmonics: &Harmonics, normal: Vec3) -> f32 {
        harmonics.0.iter().zip(terms(normal)).map(|(weight, term)| weight.x * term).sum()
    }

    #[test]
    fn a_smooth_sky_gives_its_cosine_weighted_mean() {
        let axis = Vec3::new(1.0, 2.0, -2.0) / 3.0;
        let sky =
            |direction: Vec3| 2.0 + direction.dot(axis) + direction.dot(axis) * direction.dot(axis);
        let harmonics = Harmonics::project(64, 32, |_, _, direction| Vec3::splat(sky(direction)));
        for normal in [Vec3::X, Vec3::NEG_Y, Vec3::Z, axis] {
            // Under a cosine lobe round n, d·a has the mean 2c/3 and (d·a)² has (1 + c²)/4, c = n·a.
            let c = normal.dot(axis);
            let expected = 2.0 + c * 2.0 / 3.0 + (1.0 + c * c) / 4.0;
            assert!((evaluate(&harmonics, normal) - expected).abs() < 0.01, "{normal}");
        }
    }
}
