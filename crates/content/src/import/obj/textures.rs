//! Turns a material's maps into the images of a model.

use std::collections::HashMap;
use std::sync::Arc;

use windback_ids::Ref;
use windback_math::Vec3;

use super::mtl::{Definition, Map};
use super::search::find;
use super::text::quote;
use crate::import::search::literal;
use crate::{AlphaMode, ColorSpace, Error, Image, Material, Model, Source};

/// How far white stands above black in a height map, as a share of the picture's width.
const BUMP_HEIGHT: f32 = 1.0 / 128.0;

/// Decodes each file once, and warns of each once.
pub(super) struct Textures<'a> {
    source: &'a dyn Source,
    model: &'a mut Model,
    /// By library and name as written, the path that was found.
    paths: HashMap<(String, String), String>,
    /// By path. A broken file is `None`.
    decoded: HashMap<String, Option<Arc<Image>>>,
}

impl<'a> Textures<'a> {
    pub(super) fn new(source: &'a dyn Source, model: &'a mut Model) -> Self {
        Self { source, model, paths: HashMap::new(), decoded: HashMap::new() }
    }

    /// The material with its textures named. Their files are read only if it `is_used`.
    pub(super) fn material(&mut self, definition: &Definition, is_used: bool) -> Material {
        let [color, alpha, emissive, normal] = [
            &definition.color_map,
            &definition.alpha_map,
            &definition.emissive_map,
            &definition.normal_map,
        ]
        .map(|map| {
            let (library, map) = (&definition.library, map.as_ref()?);
            let path = if is_used { self.open(library, map) } else { literal(library, &map.file) };
            let image = self.decoded.get(&path).cloned().flatten();
            Some((path, image))
        });

        let mut material = definition.material();
        if alpha.is_some() {
            material.alpha = AlphaMode::Mask { cutoff: 0.5 };
            material.double_sided = true;
        }
        material.color_texture = match (color, alpha) {
            (None, Some((path, mask))) => {
                Some(self.texture(path, "#mask", mask, |mask| masked(None, mask)))
            }
            (Some((path, Some(color))), Some((mask_path, Some(mask)))) if path != mask_path => {
                let suffix = format!("#mask={mask_path}");
                Some(self.texture(path, &suffix, Some(color), |color| masked(Some(color), &mask)))
            }
            (color, _) => color.map(|(path, image)| self.texture(path, "", image, Image::clone)),
        };
        material.emissive_texture =
            emissive.map(|(path, image)| self.texture(path, "", image, Image::clone));
        material.normal_texture =
            normal.map(|(path, image)| self.texture(path, "#normal", image, normal_map));
        material
    }

    /// Finds and decodes a map's file, and returns its path.
    fn open(&mut self, library: &str, map: &Map) -> String {
        let key = (library.to_owned(), map.file.clone());
        if let Some(path) = self.paths.get(&key) {
            return path.clone();
        }
        let fault = |cause: String| {
            let cause = format!("the texture {} {cause}", quote(&map.file));
            Error::new(self.source.describe(library), cause).at_line(map.line)
        };
        let mut warn = |warning: Error| self.model.warnings.push(warning);
        let Some(found) = find(self.source, library, &map.file) else {
            warn(fault("was not found; put it beside this file".to_owned()));
            return self.paths.entry(key).or_insert(literal(library, &map.file)).clone();
        };
        let file = self.source.describe(&found.path);
        if !found.is_exact {
            warn(fault(format!("is not at that path; {} is used", quote(&file))).into_advice());
        }
        self.decoded.entry(found.path.clone()).or_insert_with(|| {
            let bytes = found.bytes.map_err(|error| Error::new(&file, error.to_string()));
            let image = bytes.and_then(|bytes| Image::decode(&file, &bytes));
            let image =
                image.map_err(|error| warn(fault(format!("cannot be used: {error}")))).ok()?;
            self.model.texture_files.push(found.path.clone());
            Some(Arc::new(image))
        });
        self.paths.entry(key).or_insert(found.path).clone()
    }

    /// Names a texture, and adds its image to the model unless it is there or missing.
    fn texture(
        &mut self,
        path: String,
        suffix: &str,
        image: Option<Arc<Image>>,
        convert: impl FnOnce(&Image) -> Image,
    ) -> Ref<Image> {
        let Some(image) = image else { return Ref::new(path) };
        let name = Ref::new(path + suffix);
        if let Some((known, _)) = self.model.images.iter().find(|(known, _)| *known == name) {
            return known.clone();
        }
        self.model.images.push((name.clone(), Arc::new(convert(&image).with_mipmaps())));
        name
    }
}

/// A pixel of an image that repeats.
fn sample(image: &Image, x: u32, y: u32) -> [f32; 4] {
    image.pixel(x % image.width(), y % image.height()).unwrap_or_default()
}

fn to_bytes(pixel: [f32; 4]) -> [u8; 4] {
    pixel.map(|value| (value * 255.0).round() as u8)
}

/// The colours, or white, with the mask's alpha; or its brightness if it is opaque.
fn masked(color: Option<&Image>, mask: &Image) -> Image {
    let channel = if mask.pixels().iter().any(|pixel| pixel[3] < 1.0) { 3 } else { 1 };
    let finer = color.filter(|color| color.pixels().iter().len() > mask.pixels().iter().len());
    let (width, height) = (finer.unwrap_or(mask).width(), finer.unwrap_or(mask).height());
    Image::from_fn(width, height, ColorSpace::Srgb, |x, y| {
        let read =
            |image: &Image| sample(image, x * image.width() / width, y * image.height() / height);
        let [r, g, b, _] = color.map_or([1.0; 4], read);
        to_bytes([r, g, b, read(mask)[channel]])
    })
}

/// Exporters use the same statement for normal maps and for height maps, which are grey.
fn normal_map(image: &Image) -> Image {
    let is_grey = |[r, g, b, _]: [f32; 4]| r.max(g).max(b) - r.min(g).min(b) < 0.1;
    if !image.pixels().iter().all(is_grey) {
        return image.clone().with_color_space(ColorSpace::Linear);
    }
    let (width, height) = (image.width(), image.height());
    let level = |x, y| sample(image, x, y)[1] * BUMP_HEIGHT * width as f32;
    Image::from_fn(width, height, ColorSpace::Linear, |x, y| {
        let rise_right = (level(x + 1, y) - level(x + width - 1, y)) / 2.0;
        let rise_up = (level(x, y + height - 1) - level(x, y + 1)) / 2.0;
        let normal = Vec3::new(-rise_right, -rise_up, 1.0).normalize_or(Vec3::Z);
        to_bytes((normal * 0.5 + 0.5).extend(1.0).to_array())
    })
}
