//! The motion nearest to a wish that several planes allow.

use windback_math::DVec3;

/// Allows the vectors that go at least `least` along `normal`, which is of unit length.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub(super) normal: DVec3,
    pub(super) least: f64,
}

impl Plane {
    /// Allows all that does not go into a surface.
    pub(super) fn new(normal: DVec3) -> Self {
        Self { normal, least: 0.0 }
    }

    fn lack(&self, vector: DVec3) -> f64 {
        self.least - self.normal.dot(vector)
    }
}

/// The allowed vector that is nearest to `wish`, if there is one.
///
/// It is exact and does not depend on the planes' order, which is why corners neither stick nor
/// shake. A plane that refuses the best answer so far must hold the new one (Seidel's method).
pub(super) fn nearest(wish: DVec3, planes: impl Iterator<Item = Plane> + Clone) -> Option<DVec3> {
    let size = planes.clone().fold(wish.abs().max_element(), |size, it| size.max(it.least.abs()));
    let refuses = |plane: &Plane, vector: DVec3| plane.lack(vector) > 1e-11 * size;
    let mut best = wish;
    for (i, first) in planes.clone().enumerate() {
        if !refuses(&first, best) {
            continue;
        }
        let on_first = wish + first.normal * first.lack(wish);
        best = on_first;
        for (j, second) in planes.clone().take(i).enumerate() {
            let line = first.normal.cross(second.normal);
            let squared = line.length_squared();
            if !refuses(&second, best) || squared < 1e-12 {
                continue;
            }
            best = on_first + line.cross(first.normal) * (second.lack(on_first) / squared);
            for third in planes.clone().take(j) {
                let rate = third.normal.dot(line);
                if refuses(&third, best) && rate * rate > 1e-12 * squared {
                    best += line * (third.lack(best) / rate);
                }
            }
        }
    }
    planes.clone().all(|plane| plane.lack(best) <= 1e-5 * size).then_some(best)
}

/// The nearest to `wish` that goes into none of the surfaces with these normals.
pub(super) fn slide(wish: DVec3, normals: impl Iterator<Item = DVec3> + Clone) -> DVec3 {
    nearest(wish, normals.map(Plane::new)).unwrap_or(DVec3::ZERO)
}

/// The most times that one motion is turned aside. What is left of it after that is dropped.
pub(super) const MOST_SLIDES: usize = 12;

/// The normals of the surfaces that hem a character in where it is.
#[derive(Clone, Copy, Default)]
pub(super) struct Normals {
    normals: [DVec3; MOST_SLIDES + 1],
    count: usize,
}

impl Normals {
    pub(super) fn iter(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.normals[..self.count].iter().copied()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    /// Returns whether it is news.
    pub(super) fn add(&mut self, normal: DVec3) -> bool {
        let is_news = self.count < self.normals.len() && self.iter().all(|known| known != normal);
        if is_news {
            self.normals[self.count] = normal;
            self.count += 1;
        }
        is_news
    }
}
