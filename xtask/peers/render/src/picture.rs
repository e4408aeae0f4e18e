//! Checks that two sides drew the same thing.

use std::path::Path;

use windback::prelude::{Error, Image, Result};

/// Pixels are averaged over squares of this side first, since the cubes are about a pixel wide.
const BLOCK: u32 = 16;
/// How far the blocks may differ in sum, as a share of their brightness.
const TOLERANCE: f32 = 0.05;

pub fn compare(first: &Path, second: &Path) -> Result {
    let (ones, others) = (blocks(first)?, blocks(second)?);
    let apart: f32 = ones.iter().zip(&others).map(|(one, other)| (one - other).abs()).sum();
    let share = apart / others.iter().sum::<f32>();
    if share <= TOLERANCE {
        return Ok(());
    }
    let (first, second, percent) = (first.display(), second.display(), share * 100.0);
    Err(Error::msg(format!("{first} and {second} differ by {percent:.1}%, so the work differs")))
}

/// The sums of each block's red, green and blue.
fn blocks(file: &Path) -> Result<Vec<f32>> {
    let name = file.display().to_string();
    let bytes = std::fs::read(file).map_err(|error| Error::msg(format!("{name}: {error}")))?;
    let image = Image::decode(&name, &bytes)?;
    let [width, height] = peers_drawing::SIZE;
    if (image.width(), image.height()) != (width, height) {
        return Err(Error::msg(format!("{name} is not {width} x {height}")));
    }
    let across = width.div_ceil(BLOCK);
    let mut sums = vec![[0.0; 3]; (across * height.div_ceil(BLOCK)) as usize];
    for (at, pixel) in (0..).zip(image.pixels().iter()) {
        let sum = &mut sums[(at / width / BLOCK * across + at % width / BLOCK) as usize];
        sum.iter_mut().zip(pixel).for_each(|(sum, value)| *sum += value);
    }
    Ok(sums.into_flattened())
}
