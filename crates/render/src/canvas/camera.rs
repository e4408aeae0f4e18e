use windback_math::{Affine2, Affine3A, Color, IVec2, Mat2, UVec2, Vec2, Vec3};

use crate::range::within;
use crate::{Camera, PixelRect, Viewpoint};

const DEFAULT_HEIGHT: f32 = 10.0;
#[cfg(feature = "reflect")]
const DEFAULT_FIT: Vec2 = Vec2::new(16.0, 9.0);
const DEFAULT_PIXELS: f32 = 100.0;
#[cfg(feature = "reflect")]
const DEFAULT_DESIGN: UVec2 = UVec2::new(320, 180);
const DEFAULT_ART_PIXELS: f32 = 16.0;
/// How far in front of the XY plane the rays of a 2D camera start.
const STANDOFF: f32 = 1000.0;

/// Looks at the XY plane, with Y up. Its position is the middle of the picture.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Camera2d {
    /// What shows where nothing is drawn.
    pub background: Color,
    /// How much of the world the picture spans, at a zoom of 1.
    pub framing: Framing,
    /// At 2, things are twice as large.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub zoom: f32,
    /// The layers that it shows. With none, it shows all.
    pub layers: Option<Vec<i16>>,
}

/// How a [`Camera2d`] meets pictures of different sizes. None distorts the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Framing {
    /// The height is kept, and a wider picture shows more at the sides.
    Height {
        /// From the bottom of the picture to its top.
        #[cfg_attr(feature = "reflect", reflect(default = DEFAULT_HEIGHT, min = 0.0))]
        units: f32,
    },
    /// All of a rectangle shows, as large as it fits, with more of the world beside or above it.
    Fit {
        /// In units.
        #[cfg_attr(feature = "reflect", reflect(default = DEFAULT_FIT, min = 0.0))]
        size: Vec2,
    },
    /// Things keep their size on the screen, and a larger picture shows more.
    Pixels {
        /// Logical pixels for each unit.
        #[cfg_attr(feature = "reflect", reflect(default = DEFAULT_PIXELS, min = 0.0))]
        per_unit: f32,
    },
    /// Each pixel of the art is a whole number of the picture's, and the camera and all that it
    /// shows are moved to the nearest pixel of the art.
    PixelPerfect {
        /// The design resolution, in pixels of the art. It is enlarged as many times as fit.
        #[cfg_attr(feature = "reflect", reflect(default = DEFAULT_DESIGN))]
        size: UVec2,
        /// Pixels of the art for each unit.
        #[cfg_attr(feature = "reflect", reflect(default = DEFAULT_ART_PIXELS, min = 0.0))]
        per_unit: f32,
        /// The colour of what is left over. With none, that shows more of the world.
        #[cfg_attr(feature = "reflect", reflect(default = None))]
        bars: Option<Color>,
    },
}

impl Default for Framing {
    fn default() -> Self {
        Self::Height { units: DEFAULT_HEIGHT }
    }
}

impl Default for Camera2d {
    fn default() -> Self {
        Self::new(Framing::default())
    }
}

impl Camera2d {
    /// One that shows every layer, on black.
    pub fn new(framing: Framing) -> Self {
        Self { background: Color::BLACK, framing, zoom: 1.0, layers: None }
    }

    /// Sets [`background`](Self::background).
    pub fn with_background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Sets [`zoom`](Self::zoom).
    pub fn with_zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// Sets [`layers`](Self::layers).
    pub fn with_layers(self, layers: impl IntoIterator<Item = i16>) -> Self {
        Self { layers: Some(layers.into_iter().collect()), ..self }
    }

    /// Whether it shows a layer.
    pub fn shows(&self, layer: i16) -> bool {
        self.layers.as_ref().is_none_or(|layers| layers.contains(&layer))
    }
}

/// A [`Camera2d`] at a pose, with a picture of a given size: between the world and pixels.
///
/// Its pixels are physical ones, from the picture's top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint2d {
    pub(super) size: UVec2,
    rect: PixelRect,
    pub(super) eye: Vec2,
    /// The pixel that shows the eye.
    middle: Vec2,
    /// A unit vector.
    right: Vec2,
    scale: f32,
    /// Pixels of the art for each unit, if things are snapped to them.
    pub(super) grid: Option<f32>,
    /// How many of the picture's pixels count as one in a stroke's width.
    pub(super) pixel: f32,
}

fn positive(value: f32, default: f32) -> f32 {
    within(value, 1e-6..=1e9, default)
}

impl Viewpoint2d {
    /// `scale_factor` is physical pixels for each logical one. The pose's scale is ignored, and what
    /// is senseless in the pose or the camera is replaced by its default.
    pub fn new(camera: &Camera2d, pose: Affine2, size: UVec2, scale_factor: f32) -> Self {
        let size = size.max(UVec2::ONE);
        let (room, zoom) = (size.as_vec2(), positive(camera.zoom, 1.0));
        let mut it = Self {
            size,
            rect: PixelRect::of_size(size),
            eye: if pose.translation.is_finite() { pose.translation } else { Vec2::ZERO },
            middle: room / 2.0,
            // By its Y, so that a camera on a node that is mirrored to face left stays upright.
            right: -pose.y_axis.normalize_or(Vec2::Y).perp(),
            scale: 1.0,
            grid: None,
            pixel: within(scale_factor, 1e-3..=1e3, 1.0),
        };
        it.scale = match camera.framing {
            Framing::Height { units } => zoom * room.y / positive(units, DEFAULT_HEIGHT),
            Framing::Fit { size } => {
                zoom * (room / size.map(|side| positive(side, DEFAULT_HEIGHT))).min_element()
            }
            Framing::Pixels { per_unit } => {
                it.middle = it.middle.floor();
                zoom * it.pixel * positive(per_unit, DEFAULT_PIXELS)
            }
            Framing::PixelPerfect { size: design, per_unit, bars } => {
                let design = design.clamp(UVec2::ONE, UVec2::splat(u16::MAX.into()));
                let times = (size / design).min_element().max(1);
                let corner = (it.rect.max - (design * times).as_ivec2()) / 2;
                if bars.is_some() {
                    let max: IVec2 = corner + (design * times).as_ivec2();
                    it.rect = it.rect.intersection(PixelRect { min: corner, max });
                }
                it.middle = corner.as_vec2() + (design / 2 * times).as_vec2();
                let (zoomed, per_unit) =
                    (times as f32 * zoom, positive(per_unit, DEFAULT_ART_PIXELS));
                (it.pixel, it.grid) = (times as f32, Some(per_unit));
                it.eye = it.snap(it.eye);
                per_unit * if zoomed < 1.0 { zoomed } else { zoomed.round() }
            }
        };
        it
    }

    /// The point of the world that a pixel shows. The middle of the first pixel is (0.5, 0.5).
    pub fn to_world(&self, pixel: Vec2) -> Vec2 {
        let across = (pixel - self.middle) / self.scale;
        self.eye + self.right * across.x - self.right.perp() * across.y
    }

    /// Where a point of the world is drawn, which may be outside the picture.
    pub fn to_pixel(&self, position: Vec2) -> Vec2 {
        self.pixel_from_relative().transform_point2(position - self.eye)
    }

    /// How many physical pixels long one unit is drawn.
    pub fn pixels_per_unit(&self) -> f32 {
        self.scale
    }

    /// The part of the picture that shows the world: all of it, unless there are bars.
    pub fn rect(&self) -> PixelRect {
        self.rect
    }

    /// The least and greatest corners of a box round all that is in view.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        let (min, max) = (self.rect.min.as_vec2(), self.rect.max.as_vec2());
        let corners = [min, max, min.with_x(max.x), max.with_x(min.x)].map(|it| self.to_world(it));
        corners.into_iter().fold((corners[0], corners[0]), |all, it| (all.0.min(it), all.1.max(it)))
    }

    /// The nearest pixel of the art, if there is such a grid. Halves all go one way, so that a thing
    /// and the camera that follows it stay together.
    #[inline]
    pub(super) fn snap(&self, position: Vec2) -> Vec2 {
        self.grid.map_or(position, |grid| (position * grid + 0.501).floor() / grid)
    }

    pub(super) fn pixel_from_relative(&self) -> Affine2 {
        let Vec2 { x, y } = self.right * self.scale;
        let matrix2 = Mat2::from_cols(Vec2::new(x, y), Vec2::new(y, -x));
        Affine2 { matrix2, translation: self.middle }
    }
}

/// The orthographic view along -Z that shows the XY plane in the same way.
impl From<Viewpoint2d> for Viewpoint {
    fn from(flat: Viewpoint2d) -> Self {
        let room = flat.size.as_vec2();
        let camera = Camera::orthographic(room.y / flat.scale).with_range(0.0, 2.0 * STANDOFF);
        let (right, up) = (flat.right.extend(0.0), flat.right.perp().extend(0.0));
        let eye = flat.to_world(room / 2.0).extend(STANDOFF);
        let pose = Affine3A::from_cols(right.into(), up.into(), Vec3::Z.into(), eye.into());
        Self::new(&camera, pose, room.x / room.y)
    }
}
