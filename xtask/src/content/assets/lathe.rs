//! Surfaces turned about the Y axis, written as OBJ.

use std::collections::HashMap;
use std::f32::consts::TAU;

use windback_math::{Vec2, Vec3, scalar};

/// OBJ text in which each distinct position, texture coordinate and normal stands once.
pub(super) struct Lathe {
    pub(super) text: String,
    /// For `v`, `vt` and `vn`: the number of each line.
    numbers: [HashMap<String, usize>; 3],
}

/// A corner's texture coordinates, from how far round it is (0 to 1) and its position.
pub(super) type Mapping<'a> = Option<&'a dyn Fn(f32, Vec3) -> Vec2>;

impl Lathe {
    pub(super) fn new(library: &str) -> Self {
        Self { text: format!("mtllib {library}\n"), numbers: Default::default() }
    }

    /// Starts an object, with the material of the same name.
    pub(super) fn object(&mut self, name: &str) {
        self.text += &format!("o {name}\nusemtl {name}\n");
    }

    /// Turns an outline of (radius, height) points into a smooth surface. One that runs upward
    /// faces outward.
    pub(super) fn turn(&mut self, outline: &[Vec2], sides: u32, mapping: Mapping<'_>) {
        let normal = |at: usize| {
            let before = outline[at] - outline[at.saturating_sub(1)];
            let after = outline[(at + 1).min(outline.len() - 1)] - outline[at];
            let normal = -(before.normalize_or_zero() + after.normalize_or_zero()).perp();
            if outline[at].x == 0.0 { Vec2::Y * normal.y.signum() } else { normal.normalize() }
        };
        for at in 1..outline.len() {
            for side in 0..sides {
                let mut corners =
                    vec![(at - 1, side), (at - 1, side + 1), (at, side + 1), (at, side)];
                // On the axis, two corners are one.
                corners.dedup_by(|a, b| a.0 == b.0 && outline[a.0].x == 0.0);
                let mut face = "f".to_owned();
                for (at, side) in corners {
                    let (sin, cos) = scalar::sin_cos((side % sides) as f32 / sides as f32 * TAU);
                    let place = |point: Vec2| Vec3::new(point.x * sin, point.y, point.x * cos);
                    let position = place(outline[at]);
                    let uv = mapping.map(|mapping| mapping(side as f32 / sides as f32, position));
                    let v = self.number(0, &position.to_array(), 4);
                    let vt = uv.map_or(String::new(), |uv| self.number(1, &uv.to_array(), 4));
                    let vn = self.number(2, &place(normal(at)).to_array(), 3);
                    face += &format!(" {v}/{vt}/{vn}");
                }
                self.text.extend([&face, "\n"]);
            }
        }
    }

    /// As [`turn`](Self::turn), but with a sharp edge at each point.
    pub(super) fn turn_sharp(&mut self, outline: &[Vec2], sides: u32, mapping: Mapping<'_>) {
        outline.windows(2).for_each(|edge| self.turn(edge, sides, mapping));
    }

    fn number(&mut self, attribute: usize, values: &[f32], decimals: usize) -> String {
        let mut line = ["v", "vt", "vn"][attribute].to_owned();
        for value in values {
            let digits = format!("{value:.decimals$}");
            let digits = digits.trim_end_matches('0').trim_end_matches('.');
            line.extend([" ", if digits == "-0" { "0" } else { digits }]);
        }
        let next = self.numbers[attribute].len() + 1;
        let number = self.numbers[attribute].entry(line).or_insert_with_key(|line| {
            self.text.extend([line, "\n"]);
            next
        });
        number.to_string()
    }
}
