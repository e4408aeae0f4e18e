use windback_content::Image;
use windback_ids::Ref;
use windback_math::{Color, Vec3};

use crate::range;

/// What lies behind everything, and the ambient light that it gives: a gradient, or a panorama.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Sky {
    /// The gradient's colour straight up.
    pub zenith: Color,
    /// The gradient's colour all round.
    pub horizon: Color,
    /// The gradient's colour straight down.
    pub ground: Color,
    /// Whether the gradient shows a disc and a halo where the brightest directional light is.
    pub sun: bool,
    /// A panorama to show, and to be lit by, in place of the gradient. A picture in the shape of a
    /// strip (6:1, 1:6) or a cross (4:3, 3:4) holds the faces of a cube, and any other is
    /// equirectangular. Its middle, or a strip's fifth face, lies toward -Z.
    pub image: Option<Ref<Image>>,
    /// Turns the panorama about Y, in radians.
    pub rotation: f32,
    /// The luminance of a white sky, in cd/m².
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub intensity: f32,
    /// The share of the sky's light that reaches surfaces: 1 in the open, 0 for none.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub ambient: f32,
}

impl Default for Sky {
    fn default() -> Self {
        Self {
            zenith: Color::rgb(0.14, 0.31, 0.66),
            horizon: Color::rgb(0.68, 0.78, 0.88),
            ground: Color::rgb(0.17, 0.175, 0.185),
            sun: true,
            image: None,
            rotation: 0.0,
            intensity: 1.0,
            ambient: 0.6,
        }
    }
}

impl Sky {
    /// A gradient through these colours.
    pub fn gradient(zenith: Color, horizon: Color, ground: Color) -> Self {
        Self { zenith, horizon, ground, ..Self::default() }
    }

    /// One colour all round, with no sun.
    pub fn plain(color: Color) -> Self {
        Self::gradient(color, color, color).with_sun(false)
    }

    /// Sets [`sun`](Self::sun).
    pub fn with_sun(self, sun: bool) -> Self {
        Self { sun, ..self }
    }

    /// Sets [`image`](Self::image).
    pub fn with_image(self, image: Ref<Image>) -> Self {
        Self { image: Some(image), ..self }
    }

    /// Sets [`rotation`](Self::rotation).
    pub fn with_rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Sets [`intensity`](Self::intensity).
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Sets [`ambient`](Self::ambient).
    pub fn with_ambient(self, ambient: f32) -> Self {
        Self { ambient, ..self }
    }

    /// What a white matte surface shows under the gradient, as coefficients of 1, y and y² of its
    /// normal: the three spherical harmonics that are the same all round.
    pub(crate) fn irradiance(&self) -> [Vec3; 3] {
        const BANDS: u32 = 128;
        let mut means = [Vec3::ZERO; 3];
        for band in 0..BANDS {
            // Bands of equal height have equal areas.
            let y = (band as f32 + 0.5) * 2.0 / BANDS as f32 - 1.0;
            let light = self.luminance(y) / BANDS as f32;
            for (mean, term) in means.iter_mut().zip([1.0, y, 3.0 * y * y - 1.0]) {
                *mean += light * term;
            }
        }
        // Each gain is the cosine lobe's response over the term's mean square.
        let [flat, tilt, bulge] = [means[0], means[1] * 2.0, means[2] * 0.3125];
        [flat - bulge, tilt, bulge * 3.0]
    }

    /// The gradient, before `intensity`, where the direction's Y is `height`. `sky_gradient` in
    /// `sky.wgsl` is the same curve.
    fn luminance(&self, height: f32) -> Vec3 {
        let rest = 1.0 - height.abs();
        let rest4 = (rest * rest) * (rest * rest);
        let (pole, haze) =
            if height >= 0.0 { (self.zenith, rest4) } else { (self.ground, rest4 * rest4) };
        range::light(pole, 1.0).lerp(range::light(self.horizon, 1.0), haze)
    }
}
