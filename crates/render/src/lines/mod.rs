//! Lines that are listed anew for each frame.

mod shapes;

use bytemuck::{Pod, Zeroable};
use windback_math::{Affine3A, Color, Vec3};

/// Beyond this many metres, the shader's arithmetic would overflow.
const FURTHEST: f32 = 1e18;
/// In pixels.
const WIDEST: f32 = 256.0;

/// One instance of `lines.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Line {
    pub(crate) from: [f32; 3],
    pub(crate) to: [f32; 3],
    /// Linear, with straight alpha.
    pub(crate) color: [u16; 4],
    pub(crate) width: f32,
}

/// Coloured lines in world space, which light and exposure leave as they are.
///
/// They stay until the list is [cleared](Self::clear), and later ones cover earlier ones.
///
/// ```
/// use windback_math::{Color, Vec3};
///
/// let mut scene = windback_render::RenderScene::new();
/// scene.lines.pen(Color::WHITE).sphere(Vec3::Y, 0.5).arrow(Vec3::ZERO, Vec3::X);
/// scene.lines.pen(Color::rgb(1.0, 0.0, 0.0)).width(8.0).on_top().point(Vec3::Y);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lines {
    /// Those that objects hide, and those on top.
    pub(crate) layers: [Vec<Line>; 2],
    muted: bool,
}

impl Lines {
    /// How many lines a list holds that objects hide, and how many on top. More are dropped.
    pub const LIMIT: usize = 1 << 21;

    /// No lines.
    pub fn new() -> Self {
        Self::default()
    }

    /// A pen that is two pixels wide, draws in world space, and is hidden by objects.
    #[inline]
    pub fn pen(&mut self, color: Color) -> Pen<'_> {
        Pen { lines: (!self.muted).then_some(self), ..Pen::dry() }.color(color)
    }

    /// Adds a copy of another list's lines.
    pub fn extend(&mut self, other: &Self) {
        if !self.muted {
            for (ours, theirs) in self.layers.iter_mut().zip(&other.layers) {
                ours.extend_from_slice(&theirs[..theirs.len().min(Self::LIMIT - ours.len())]);
            }
        }
    }

    /// Removes every line, and keeps the memory.
    pub fn clear(&mut self) {
        self.layers.iter_mut().for_each(Vec::clear);
    }

    /// How many straight lines there are. A shape counts as all of its own.
    pub fn len(&self) -> usize {
        self.layers.iter().map(Vec::len).sum()
    }

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A muted list takes no more lines, and its pens do next to no work.
    pub fn set_muted(&mut self, muted: bool) {
        self.muted = muted;
    }

    /// Whether it is [muted](Self::set_muted).
    pub fn is_muted(&self) -> bool {
        self.muted
    }
}

/// Adds lines of one style to a [`Lines`]. A line with a number that is not finite is dropped.
#[derive(Debug)]
#[must_use = "a pen draws nothing until it is given a shape"]
pub struct Pen<'a> {
    lines: Option<&'a mut Lines>,
    /// `None` if it was not finite.
    color: Option<[u16; 4]>,
    width: f32,
    on_top: bool,
    pose: Option<Affine3A>,
}

impl Pen<'_> {
    /// A pen that draws nothing, for where there is no list.
    #[inline]
    pub fn dry() -> Self {
        Self { lines: None, color: None, width: 2.0, on_top: false, pose: None }
    }

    /// Sets the colour. Each channel, alpha too, is clamped to between 0 and 1.
    #[inline]
    pub fn color(self, color: Color) -> Self {
        let channels = color.to_vec4();
        let pack = || channels.to_array().map(|channel| (channel * 65535.0 + 0.5) as u16);
        let color = (self.lines.is_some() && channels.is_finite()).then(pack);
        Self { color, ..self }
    }

    /// Sets the width in pixels, up to 256. A line of under one pixel is fainter, not thinner.
    #[inline]
    pub fn width(self, pixels: f32) -> Self {
        Self { width: if pixels.is_finite() { pixels.min(WIDEST) } else { 0.0 }, ..self }
    }

    /// Draws over every object, and over the lines that objects hide.
    #[inline]
    pub fn on_top(self) -> Self {
        Self { on_top: true, ..self }
    }

    /// Takes positions and sizes to be in a space that `pose` maps to the pen's present one. It may
    /// stretch, which makes a sphere an ellipsoid.
    #[inline]
    pub fn at(self, pose: Affine3A) -> Self {
        Self { pose: Some(self.pose.map_or(pose, |outer| outer * pose)), ..self }
    }

    /// A straight line with round ends.
    #[inline]
    pub fn line(&mut self, from: Vec3, to: Vec3) -> &mut Self {
        if let (Some(lines), Some(color)) = (&mut self.lines, self.color) {
            let [from, to] = match &self.pose {
                Some(pose) => [pose.transform_point3(from), pose.transform_point3(to)],
                None => [from, to],
            };
            let in_range = |point: Vec3| point.abs().cmplt(Vec3::splat(FURTHEST)).all();
            let layer = &mut lines.layers[usize::from(self.on_top)];
            if in_range(from) && in_range(to) && self.width > 0.0 && layer.len() < Lines::LIMIT {
                layer.push(Line { from: from.into(), to: to.into(), color, width: self.width });
            }
        }
        self
    }

    /// Runs `draw` unless its lines would be dropped, so that a muted list costs no geometry.
    #[inline]
    fn shape(&mut self, finite: bool, draw: impl FnOnce(&mut Self)) -> &mut Self {
        if self.lines.is_some() && finite {
            draw(self);
        }
        self
    }

    /// A pen of the same style, whose changes leave this one as it is.
    fn fork(&mut self) -> Pen<'_> {
        Pen { lines: self.lines.as_deref_mut(), ..*self }
    }
}
