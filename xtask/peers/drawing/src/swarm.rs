//! The 2D case. A unit is a pixel, and the origin is the middle of the window.

/// Of a sprite and of its image, in pixels.
pub const SPRITE_SIDE: u32 = 4;

/// Sprites of one image, each with a velocity of its own.
#[derive(Clone, Debug)]
pub struct Swarm {
    /// Where each starts, and how far it goes in a frame.
    pub sprites: Vec<([f32; 2], [f32; 2])>,
    /// sRGB with alpha, in rows from the top.
    pub pixels: Vec<u8>,
}

impl Swarm {
    /// Rows that overlap and slide past each other, so that the picture is alike in every frame.
    pub(crate) fn new() -> Self {
        const COLUMNS: u16 = 422;
        const ROWS: u16 = 237;
        const PITCH: f32 = 3.0;
        let along = |at: u16, count: u16| (f32::from(at) - f32::from(count - 1) / 2.0) * PITCH;
        let sprites = (0..ROWS).flat_map(|row| {
            let speed = if row % 2 == 0 { 0.25 } else { -0.25 };
            (0..COLUMNS)
                .map(move |column| ([along(column, COLUMNS), along(row, ROWS)], [speed, 0.0]))
        });
        let pixel = |at: u32| {
            let is_inner =
                [at % SPRITE_SIDE, at / SPRITE_SIDE].iter().all(|it| (1..=2).contains(it));
            if is_inner { [240, 190, 90, 255] } else { [200, 130, 60, 255] }
        };
        Self {
            sprites: sprites.take(100_000).collect(),
            pixels: (0..SPRITE_SIDE * SPRITE_SIDE).flat_map(pixel).collect(),
        }
    }

    /// What every velocity is multiplied by in a frame. They turn back, and so stay in view.
    pub fn heading(frame: u64) -> f32 {
        if frame / 16 % 2 == 0 { 1.0 } else { -1.0 }
    }
}
