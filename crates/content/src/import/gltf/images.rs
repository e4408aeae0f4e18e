//! The images that materials name. Each is read and decoded once, and all at the same time.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use gltf_json::Index;
use windback_ids::Ref;
use windback_tasks::TaskPool;

use super::{Importer, MAX_MEMORY, Result, item};
use crate::{ColorSpace, Error, Image, Model, PixelFormat};

const MAX_THREADS: usize = 8;

#[derive(Default)]
pub(super) struct Images<'a> {
    /// The name of each of the document's images that has been met.
    names: HashMap<usize, String>,
    /// By name, those that were found.
    found: BTreeMap<String, Encoded<'a>>,
}

struct Encoded<'a> {
    at: String,
    bytes: Cow<'a, [u8]>,
    /// How materials read it.
    spaces: Vec<ColorSpace>,
}

fn reference(name: &str, space: ColorSpace) -> Ref<Image> {
    Ref::new(if space == ColorSpace::Srgb { name.to_owned() } else { format!("{name}#linear") })
}

impl Importer<'_> {
    /// Names an image as it is read in `space`, and has it decoded later if it can be found.
    pub(super) fn image<'s>(
        &'s self,
        images: &mut Images<'s>,
        index: Index<gltf_json::Image>,
        space: ColorSpace,
        by: &str,
    ) -> Result<Ref<Image>> {
        let image = item(&self.root.images, "images", index, by)?;
        if !images.names.contains_key(&index.value()) {
            let at = format!("images[{index}]");
            let fetched = match (&image.uri, image.buffer_view) {
                (Some(uri), _) => self.fetch(uri, &at).map(|(path, bytes)| (path, bytes.into())),
                (None, Some(view)) => {
                    Ok((None, Cow::from(self.view(view, format_args!("{at}.bufferView"))?.0)))
                }
                (None, None) => Err("it has neither a uri nor a bufferView".to_owned()),
            };
            let (path, bytes) = fetched.inspect_err(|cause| self.warn(&at, cause)).ok().unzip();
            let name = path.flatten().unwrap_or_else(|| format!("{}#{at}", self.path));
            if let Some(bytes) = bytes {
                self.spend(bytes.len() as u64, &at)?;
                images.found.entry(name.clone()).or_insert(Encoded { at, bytes, spaces: vec![] });
            }
            images.names.insert(index.value(), name);
        }
        let name = &images.names[&index.value()];
        if let Some(encoded) = images.found.get_mut(name).filter(|it| !it.spaces.contains(&space)) {
            encoded.spaces.push(space);
        }
        Ok(reference(name, space))
    }

    pub(super) fn decode(&self, images: Images<'_>, model: &mut Model) -> Result {
        let found: Vec<_> = images.found.into_iter().collect();
        let outcomes: Vec<OnceLock<Result<Vec<Image>, Error>>> = vec![OnceLock::new(); found.len()];
        let (source, left) = (self.source, MAX_MEMORY - self.memory.get());
        let spent = AtomicU64::new(0);
        // Loading runs beside frames, so it keeps off the app's pool, which a frame waits for.
        let processors = std::thread::available_parallelism().map_or(1, usize::from);
        let pool = TaskPool::new(found.len().clamp(1, processors.min(MAX_THREADS)));
        pool.for_each(found.len(), |index| {
            let (name, Encoded { bytes, spaces, .. }) = &found[index];
            if spent.load(Ordering::Relaxed) > left {
                return;
            }
            let decoded = Image::decode(&source.describe(name), bytes).map(|image| {
                spent.fetch_add(size(&image) * spaces.len() as u64, Ordering::Relaxed);
                let copies = std::iter::repeat_n(image, spaces.len()).zip(spaces);
                copies.map(|(it, &space)| it.with_color_space(space).with_mipmaps()).collect()
            });
            outcomes[index].get_or_init(|| decoded);
        });
        self.spend(spent.into_inner(), "images")?;
        for ((name, encoded), outcome) in found.into_iter().zip(outcomes) {
            match outcome.into_inner() {
                Some(Ok(images)) => {
                    let named = |it: Image| (reference(&name, it.color_space()), Arc::new(it));
                    model.images.extend(images.into_iter().map(named));
                    model.texture_files.push(name);
                }
                Some(Err(error)) => self.warn(encoded.at, format_args!("cannot be used: {error}")),
                None => {}
            }
        }
        Ok(())
    }
}

/// In bytes, with mipmaps.
fn size(image: &Image) -> u64 {
    let pixel = match image.format() {
        PixelFormat::Rgba8 => 4,
        PixelFormat::Rgba16 => 8,
        _ => 16,
    };
    u64::from(image.width()) * u64::from(image.height()) * pixel * 4 / 3
}
