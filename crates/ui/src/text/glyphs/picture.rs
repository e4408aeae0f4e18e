//! The texels of one glyph.

use cosmic_text::{
    CacheKey, CacheKeyFlags, Command, FontSystem, SwashCache, SwashContent, SwashImage,
};
use windback_content::Sampling;
use windback_math::{Vec2, scalar};

use super::field::{Field, Outline};
use super::page::SIDE;
use super::{Form, GlyphKey, Tone, corners};
use crate::text::chain::Chain;

/// How many texels from an edge a distance field reaches 0 or 1.
const SPREAD: f32 = 8.0;
/// How many texels of a distance field are kept round a glyph.
const MARGIN: f32 = 6.0;

pub(super) struct Picture {
    /// Its top left, in texels from the glyph's origin, with Y down.
    pub(super) corner: Vec2,
    pub(super) width: usize,
    pub(super) texels: Vec<[u8; 4]>,
    pub(super) sampling: Sampling,
    pub(super) has_colors: bool,
}

/// `None` if the glyph has no ink, or is too large for a page, as only a damaged one is.
pub(super) fn make(
    fonts: &mut FontSystem,
    scaler: &mut SwashCache,
    chain: &Chain,
    key: GlyphKey,
) -> Option<Picture> {
    let (link, em) = (chain.links[usize::from(key.link)], key.form.em());
    let (shift, flags) = match key.form {
        Form::Raster { shift, .. } => (f32::from(shift) / 4.0, CacheKeyFlags::empty()),
        Form::Field => (0.0, CacheKeyFlags::DISABLE_HINTING),
    };
    let name = CacheKey::new(link.id, key.id, em, (shift, 0.0), chain.weight, flags).0;
    let grow = f32::from(key.grow) / 4.0 + link.embolden * em;

    let commands = scaler.get_outline_commands_uncached(fonts, name).unwrap_or_default();
    let outline = flatten(&commands, shift)?;
    let is_plain = grow == 0.0 && key.form != Form::Field;
    let image = scaler.get_image_uncached(fonts, name);
    let picture = match (key.form, image) {
        (_, Some(image)) if image.content == SwashContent::Color => {
            from_image(&image, image.data.as_chunks().0.to_vec())
        }
        (Form::Raster { tone, .. }, Some(image)) if is_plain => {
            let texel = |it: &u8| tone.texel(f32::from(*it) / 255.0);
            from_image(&image, image.data.iter().map(texel).collect())
        }
        (Form::Raster { tone, .. }, _) => {
            let field = Field::new(&outline, grow + 1.0, grow + 1.0)?;
            let texel = |it: &f32| tone.texel((it + grow + 0.5).clamp(0.0, 1.0));
            from_field(&field, field.distances.iter().map(texel).collect(), Sampling::Smooth)
        }
        (Form::Field, _) => {
            let field = Field::new(&outline, grow + MARGIN, grow + SPREAD)?;
            let mut channels: Vec<[f32; 4]> = field.distances.iter().map(|&it| [it; 4]).collect();
            if key.grow == 0 {
                corners::sharpen(&outline, &field, &mut channels);
            }
            let byte = |it: f32| ((0.5 + (it + grow) / (2.0 * SPREAD)) * 255.0).round() as u8;
            from_field(&field, channels.iter().map(|it| it.map(byte)).collect(), Sampling::Distance)
        }
    };
    let height = picture.texels.len().checked_div(picture.width)?;
    let fits = [picture.width, height].iter().all(|it| (1..SIDE - 2).contains(it));
    (fits && picture.texels.len() == picture.width * height).then_some(picture)
}

fn from_image(image: &SwashImage, texels: Vec<[u8; 4]>) -> Picture {
    Picture {
        corner: Vec2::new(image.placement.left as f32, -(image.placement.top as f32)),
        width: image.placement.width as usize,
        texels,
        sampling: Sampling::Smooth,
        has_colors: image.content == SwashContent::Color,
    }
}

fn from_field(field: &Field, texels: Vec<[u8; 4]>, sampling: Sampling) -> Picture {
    Picture { corner: field.corner, width: field.width, texels, sampling, has_colors: false }
}

/// Turns Y down. `None` if a point is impossibly far away.
fn flatten(commands: &[Command], shift: f32) -> Option<Outline> {
    let point = |x: f32, y: f32| {
        Some(Vec2::new(x + shift, -y)).filter(|it| it.abs().cmplt(Vec2::splat(SIDE as f32)).all())
    };
    let mut outline = Outline::default();
    for command in commands {
        match *command {
            Command::MoveTo(to) => outline.move_to(point(to.x, to.y)?),
            Command::LineTo(to) => outline.curve_to(&[point(to.x, to.y)?]),
            Command::QuadTo(a, to) => outline.curve_to(&[point(a.x, a.y)?, point(to.x, to.y)?]),
            Command::CurveTo(a, b, to) => {
                outline.curve_to(&[point(a.x, a.y)?, point(b.x, b.y)?, point(to.x, to.y)?]);
            }
            Command::Close => outline.close(),
        }
    }
    outline.close();
    Some(outline)
}

impl Tone {
    /// Type is designed for blending of sRGB values. Blended in linear light, the same coverage
    /// makes dark letters thin and light ones fat, and these curves undo that.
    fn texel(self, coverage: f32) -> [u8; 4] {
        let alpha = match self {
            Self::Dark => coverage * (2.0 - coverage),
            Self::Middle => coverage,
            Self::Light => scalar::powf(coverage, 1.5),
        };
        [255, 255, 255, (alpha * 255.0).round() as u8]
    }
}
