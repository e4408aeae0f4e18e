//! The sites that cells live on.

use windback::prelude::*;

/// Sites of one unit about the origin, numbered by rows from the bottom left. Each edge meets the
/// one across from it.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// Sites across.
    #[reflect(min = 3.0, max = 1024.0)]
    pub columns: usize,
    /// Sites up.
    #[reflect(min = 3.0, max = 1024.0)]
    pub rows: usize,
}

impl Default for Grid {
    fn default() -> Self {
        Self { columns: 128, rows: 60 }
    }
}

impl Grid {
    /// How many sites it has.
    pub fn sites(self) -> usize {
        self.columns * self.rows
    }

    /// Its width and height.
    pub fn size(self) -> Vec2 {
        Vec2::new(self.columns as f32, self.rows as f32)
    }

    /// The middle of a site.
    pub fn place_of(self, site: usize) -> Vec2 {
        let corner = Vec2::new((site % self.columns) as f32, (site / self.columns) as f32);
        corner + 0.5 - self.size() / 2.0
    }

    /// The site that a place is in, unless it is off the grid.
    pub fn site_at(self, place: Vec2) -> Option<usize> {
        let at = place + self.size() / 2.0;
        (at.cmpge(Vec2::ZERO).all() && at.cmplt(self.size()).all())
            .then(|| at.y as usize * self.columns + at.x as usize)
    }

    /// The sites whose middles are within `radius` of a place.
    pub fn sites_near(self, place: Vec2, radius: f32) -> impl Iterator<Item = usize> {
        let reach = radius.ceil() as i32;
        let steps = (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| (x, y)));
        steps
            .filter_map(move |(x, y)| self.site_at(place + Vec2::new(x as f32, y as f32)))
            .filter(move |&site| self.place_of(site).distance(place) <= radius)
    }

    /// The eight sites round one.
    pub fn neighbours(self, site: usize) -> [usize; 8] {
        let Self { columns, rows } = self;
        let (x, y) = (site % columns, site / columns);
        let (left, right) = ((x + columns - 1) % columns, (x + 1) % columns);
        let [down, level, up] = [(y + rows - 1) % rows, y, (y + 1) % rows].map(|y| y * columns);
        let (a, b) = (down + x, up + x);
        [down + left, a, down + right, level + left, level + right, up + left, b, up + right]
    }
}
