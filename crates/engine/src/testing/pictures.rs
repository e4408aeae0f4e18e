use std::fs;
use std::path::{Path, PathBuf};

use crate::content::{ColorSpace, Image, PixelFormat};
use crate::math::UVec2;
use crate::render::RenderPlugin;
use crate::runtime::{Game, write_atomically};
use crate::scene::{Error, Result};

const RENEW: &str = "WINDBACK_RENEW";

/// Pictures of a [`Game`], and so of a [`Playthrough`](super::Playthrough), at its last tick.
pub trait Pictures: sealed::Game {
    /// Draws one off-screen. The GPU is opened for the first.
    fn picture(&mut self, width: u32, height: u32) -> Result<Image>;

    /// Draws one of 480x270 and [compares](StoredPicture::compare) it with a stored PNG, given as a
    /// path or as a [`StoredPicture`].
    fn check_picture(&mut self, stored: impl Into<StoredPicture>) -> Result {
        stored.into().compare(&self.picture(480, 270)?)
    }
}

mod sealed {
    pub trait Game {}
    impl Game for crate::runtime::Game {}
}

impl Pictures for Game {
    fn picture(&mut self, width: u32, height: u32) -> Result<Image> {
        let size = UVec2::new(width, height);
        let taken =
            self.with_plugin(|plugin: &mut RenderPlugin, world| plugin.picture(world, size));
        taken.ok_or_else(|| Error::msg("a picture needs the RenderPlugin"))?
    }
}

/// A PNG that a test's picture must look like.
#[derive(Clone, Debug)]
pub struct StoredPicture {
    path: PathBuf,
    levels: u8,
    share: f32,
    renew: bool,
}

impl<P: AsRef<Path>> From<P> for StoredPicture {
    fn from(path: P) -> Self {
        Self::new(path)
    }
}

impl StoredPicture {
    /// The file at `path`, with a tolerance of 12 levels in all but 0.2% of the pixels.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let renew = std::env::var_os(RENEW).is_some_and(|value| !value.is_empty() && value != "0");
        Self { path: path.as_ref().to_owned(), levels: 12, share: 0.002, renew }
    }

    /// Has a pixel count as different when a channel is off by more than `levels` of 255, and lets
    /// this `share` of the pixels, from 0 to 1, be different. Drivers disagree along edges.
    #[must_use]
    pub fn tolerance(self, levels: u8, share: f32) -> Self {
        Self { levels, share, ..self }
    }

    /// Has a picture that fails replace the file, and pass. `WINDBACK_RENEW=1` does so for all.
    #[must_use]
    pub fn renew(self, renew: bool) -> Self {
        Self { renew, ..self }
    }

    /// On failure, it writes the picture beside `NAME.png` as `NAME.found.png`, and as `NAME.diff.png`
    /// with the different pixels in red. On success it removes those.
    pub fn compare(&self, found: &Image) -> Result {
        let [found_path, diff_path] =
            ["found.png", "diff.png"].map(|it| self.path.with_extension(it));
        [&found_path, &diff_path].into_iter().for_each(|stale| _ = fs::remove_file(stale));
        let Err((cause, diff)) = self.judge(found) else { return Ok(()) };
        if self.renew {
            tracing::warn!("{} is renewed: {cause}", self.path.display());
            return Ok(write_atomically(&self.path, &found.to_png())?);
        }
        write_atomically(&found_path, &found.to_png())?;
        let mut shown = found_path.display().to_string();
        if let Some(diff) = diff {
            write_atomically(&diff_path, &diff.to_png())?;
            shown += &format!(" and {}", diff_path.display());
        }
        Err(Error::msg(format_args!(
            "{}: {cause}; look at {shown}, and if the picture is right, run the test with {RENEW}=1",
            self.path.display()
        )))
    }

    fn judge(&self, found: &Image) -> Result<(), (String, Option<Image>)> {
        let bytes =
            fs::read(&self.path).map_err(|error| (format!("it cannot be read: {error}"), None))?;
        let stored = Image::decode("it", &bytes).map_err(|error| (error.to_string(), None))?;
        let [size, wanted] = [found, &stored].map(|image| (image.width(), image.height()));
        if size != wanted {
            return Err((
                format!("it is {}x{}, not {}x{}", wanted.0, wanted.1, size.0, size.1),
                None,
            ));
        }
        let images = [found, &stored].map(|image| image.to_format(PixelFormat::Rgba8));
        let [found, stored] =
            images.each_ref().map(|image| image.pixels().as_bytes().chunks_exact(4));
        let (count, mut different, mut diff) = (found.len(), 0, Vec::new());
        for (found, stored) in found.zip(stored) {
            let differs = found.iter().zip(stored).any(|(a, b)| a.abs_diff(*b) > self.levels);
            different += usize::from(differs);
            let dim = found[1] / 3;
            diff.extend(if differs { [255, 0, 0, 255] } else { [dim, dim, dim, 255] });
        }
        let allowed = (count as f32 * self.share) as usize;
        if different <= allowed {
            return Ok(());
        }
        let cause = format!(
            "{different} pixels are off by more than {} levels, where {allowed} may be",
            self.levels
        );
        Err((cause, Image::new(size.0, size.1, diff, ColorSpace::Srgb).ok()))
    }
}
