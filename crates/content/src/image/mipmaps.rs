use windback_math::{Color, Vec4};

use super::{ColorSpace, Pixels};

/// Keeps a colour in the mean where everything is transparent.
const LEAST_WEIGHT: f32 = 1.0 / 4096.0;

/// Every level below the full size. Each is made from the one before without rounding in between.
pub(super) fn chain(top: &Pixels, width: u32, height: u32, space: ColorSpace) -> Vec<Pixels> {
    let is_srgb = space == ColorSpace::Srgb;
    let convert = |[r, g, b, a]: [f32; 4], curve: fn(f32) -> f32| {
        if is_srgb { [curve(r), curve(g), curve(b), a] } else { [r, g, b, a] }
    };
    let table: [f32; 256] = std::array::from_fn(|value| Color::decode_srgb(value as f32 / 255.0));
    let read_top = |index: usize| match top {
        Pixels::Rgba8(values) if is_srgb => {
            let [r, g, b, a] = values.as_chunks().0[index].map(usize::from);
            Vec4::new(table[r], table[g], table[b], a as f32 / 255.0)
        }
        _ => Vec4::from(convert(top.get(index), Color::decode_srgb)),
    };

    let mut levels = Vec::new();
    let mut size = [width as usize, height as usize];
    let mut light = Vec::new();
    while size != [1, 1] {
        light = if levels.is_empty() {
            halve(size, is_srgb, read_top)
        } else {
            halve(size, is_srgb, |index| light[index])
        };
        size = size.map(half);
        let stored = light.iter().map(|pixel| convert(pixel.to_array(), Color::encode_srgb));
        levels.push(Pixels::collect(top.format(), stored));
    }
    levels
}

fn half(length: usize) -> usize {
    (length / 2).max(1)
}

fn halve([width, height]: [usize; 2], by_alpha: bool, read: impl Fn(usize) -> Vec4) -> Vec<Vec4> {
    let columns = footprints(width);
    let mut halved = Vec::with_capacity(half(width) * half(height));
    for rows in footprints(height) {
        halved.extend(columns.iter().map(|columns| {
            let (mut sum, mut color_weight) = (Vec4::ZERO, 0.0);
            for &(y, y_share) in &rows {
                for &(x, x_share) in columns {
                    let (pixel, share) = (read(y * width + x), x_share * y_share);
                    let weight = if by_alpha { share * pixel.w.max(LEAST_WEIGHT) } else { share };
                    sum += pixel * Vec4::new(weight, weight, weight, share);
                    color_weight += weight;
                }
            }
            (sum.truncate() / color_weight).extend(sum.w)
        }));
    }
    halved
}

/// For each pixel of a halved row or column, the pixels that it covers and their shares.
fn footprints(length: usize) -> Vec<Vec<(usize, f32)>> {
    let halved = half(length);
    let share = |part: usize| part as f32 / length as f32;
    let footprint = |i: usize| match length {
        1 => vec![(0, 1.0)],
        _ if length.is_multiple_of(2) => vec![(2 * i, 0.5), (2 * i + 1, 0.5)],
        _ => {
            vec![(2 * i, share(halved - i)), (2 * i + 1, share(halved)), (2 * i + 2, share(i + 1))]
        }
    };
    (0..halved).map(footprint).collect()
}
