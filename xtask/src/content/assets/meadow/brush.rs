//! Smooth shapes, painted over each other at one point of a square of one unit, with Y up.

use windback_math::{Vec2, Vec3, Vec4};

/// The width of a shape's soft edge: a little over a pixel.
const EDGE: f32 = 0.01;

pub(super) struct Brush {
    pub(super) at: Vec2,
    /// Premultiplied, from 0 to 1.
    color: Vec4,
}

impl Brush {
    pub(super) fn new(at: Vec2) -> Self {
        Self { at, color: Vec4::ZERO }
    }

    /// Lays a colour, written as `0xRRGGBBAA`, over what is there.
    pub(super) fn wash(&mut self, color: u32, coverage: f32) {
        let [r, g, b, a] = color.to_be_bytes().map(|channel| f32::from(channel) / 255.0);
        self.color = self.color.lerp(Vec3::new(r, g, b).extend(1.0), a * coverage.clamp(0.0, 1.0));
    }

    fn fill(&mut self, color: u32, distance: f32) {
        self.wash(color, 0.5 - distance / EDGE);
    }

    pub(super) fn oval(&mut self, middle: (f32, f32), radii: (f32, f32), color: u32) {
        let radii = Vec2::from(radii);
        let reach = ((self.at - Vec2::from(middle)) / radii).length();
        self.fill(color, (reach - 1.0) * radii.min_element());
    }

    pub(super) fn disc(&mut self, middle: (f32, f32), radius: f32, color: u32) {
        self.oval(middle, (radius, radius), color);
    }

    /// A line with round ends, each with a radius of its own.
    pub(super) fn stroke(
        &mut self,
        from: (f32, f32),
        to: (f32, f32),
        radii: (f32, f32),
        color: u32,
    ) {
        let (offset, line) = (self.at - Vec2::from(from), Vec2::from(to) - Vec2::from(from));
        let along = (offset.dot(line) / line.length_squared()).clamp(0.0, 1.0);
        self.fill(color, offset.distance(line * along) - radii.0 - (radii.1 - radii.0) * along);
    }

    /// A rectangle with round corners.
    pub(super) fn block(&mut self, min: (f32, f32), max: (f32, f32), radius: f32, color: u32) {
        let beyond = (Vec2::from(min) - self.at).max(self.at - Vec2::from(max)) + radius;
        self.fill(color, beyond.max(Vec2::ZERO).length() - radius);
    }

    pub(super) fn pixel(&self) -> [u8; 4] {
        let color = (self.color.truncate() / self.color.w.max(1e-6)).extend(self.color.w);
        color.to_array().map(|channel| (channel * 255.0).round() as u8)
    }
}
