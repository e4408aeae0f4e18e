//! The settings file.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;

use windback_math::UVec2;
use windback_reflect::{Document, Format, NoLinks, Reader, Reflect, Value};
use windback_scene::SceneErrors;

use super::load::is_missing;
use super::{LoadedFile, Loader};
use crate::{Error, Result, write_atomically};

/// What a settings file says. Where it says nothing, the game's code decides.
///
/// It is a singleton of the presentation. A menu changes it there, and [saves](Self::save) it.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Preferences {
    format: u32,
    /// A change takes effect at once.
    pub window: WindowPreferences,
    /// Ticks in a second. A change takes effect at the next start.
    #[reflect(min = 1.0, max = 10000.0)]
    pub tick_rate: Option<u32>,
    /// The graphics API. A change takes effect at the next start.
    pub backend: Option<Backend>,
    /// Where the player has set each sound bus's slider, by the bus's name; 1 for one that is not
    /// here. A change takes effect at once.
    #[reflect(min = 0.0, max = 1.0)]
    pub volumes: BTreeMap<String, f32>,
    #[reflect(skip)]
    home: Option<Home>,
}

/// The window's part of the [`Preferences`].
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WindowPreferences {
    /// What its title bar says.
    pub title: Option<String>,
    /// In logical pixels, which the display's scale multiplies.
    #[reflect(min = 1.0, max = 16384.0)]
    pub size: Option<UVec2>,
    /// Whether it covers its monitor.
    pub fullscreen: Option<bool>,
    /// Whether the player can resize it. A change takes effect at the next start.
    pub resizable: Option<bool>,
    /// Whether a frame waits for the display.
    pub vsync: Option<bool>,
}

/// A graphics API, as `--backend` names them.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// OpenGL where it works, and otherwise the platform's own.
    #[default]
    Auto,
    /// OpenGL.
    Gl,
    /// Vulkan.
    Vulkan,
    /// Metal.
    Metal,
    /// Direct3D 12.
    Dx12,
}

/// Where preferences are saved.
#[derive(Clone, Debug, PartialEq)]
struct Home {
    file: PathBuf,
    /// What that file is read over, and so need not repeat.
    base: Box<Preferences>,
}

/// The files that an app's preferences come from.
#[derive(Default)]
pub(crate) struct PreferenceFiles {
    /// Among the game's assets.
    pub(super) shipped: Option<String>,
    /// On disk.
    pub(super) players: Option<PathBuf>,
}

impl Preferences {
    /// The newest version of the format that can be read.
    pub const FORMAT: u32 = 1;

    /// Reads the content of a RON or JSON file. `file` is its name in errors.
    pub fn from_bytes(file: &str, bytes: &[u8]) -> Result<Self, SceneErrors> {
        Self::default().overlaid(file, bytes)
    }

    fn overlaid(mut self, file: &str, bytes: &[u8]) -> Result<Self, SceneErrors> {
        let lone = |error| SceneErrors(vec![error]);
        let document = Document::parse(file, bytes).map_err(lone)?;
        check_format(document.root()).map_err(lone)?;
        let mut errors = Vec::new();
        Reader::new(&mut NoLinks, &mut errors).read(document.root(), &mut self);
        self.format = 0;
        if errors.is_empty() { Ok(self) } else { Err(SceneErrors(errors)) }
    }

    fn under(self, file: Result<LoadedFile>) -> Result<Self> {
        match file {
            Ok(file) => Ok(self.overlaid(&file.name, &file.bytes)?),
            Err(error) if is_missing(&error) => Ok(self),
            Err(error) => Err(error),
        }
    }

    /// The game's own file, and the player's over it. Either may be missing.
    pub(super) fn load(files: &PreferenceFiles, loader: &Loader) -> Result<Self> {
        let mut base = Self::default();
        if let Some(path) = &files.shipped {
            base = base.under((loader.read)(path))?;
        }
        let beside_shipped = || {
            let shipped = loader.locate.as_ref()?(files.shipped.as_ref()?)?;
            Some(shipped.with_file_name(format!("player.{}", shipped.file_name()?.display())))
        };
        let Some(file) = files.players.clone().or_else(beside_shipped) else { return Ok(base) };
        let name = file.display().to_string();
        let read = base.clone().under(LoadedFile::read(name, || Document::read_file(&file)))?;
        Ok(Self { home: Some(Home { file, base: Box::new(base) }), ..read })
    }

    pub(super) fn rate(&self) -> Option<NonZeroU32> {
        NonZeroU32::new(self.tick_rate?)
    }

    /// Writes to the [player's file](crate::App::player_settings) what differs from the game's own.
    /// A crash leaves the old file or the new.
    ///
    /// Values that could not be read back, such as a size of zero, are refused.
    pub fn save(&self) -> Result {
        let Some(Home { file, base }) = &self.home else {
            return Err(Error::msg(
                "settings have no file to be saved in; see App::player_settings",
            ));
        };
        let is_json = file.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        let format = if is_json { Format::Json } else { Format::Ron };
        let versioned = Self { format: Self::FORMAT, ..self.clone() };
        let text = windback_reflect::write(&versioned, Some(&**base), format, &NoLinks) + "\n";
        Self::from_bytes(&file.display().to_string(), text.as_bytes())?;
        Ok(write_atomically(file, text.as_bytes())?)
    }
}

/// A later format may have other fields, and should be refused for being later.
fn check_format(root: Value<'_>) -> Result<(), windback_reflect::Error> {
    let format = root.entries()?.find(|entry| entry.name == "format").map(|entry| entry.value);
    let format = format.ok_or_else(|| root.error("settings need a field `format: 1`"))?;
    let (mut found, mut errors) = (0_u32, Vec::new());
    Reader::new(&mut NoLinks, &mut errors).read(format, &mut found);
    match errors.pop() {
        Some(error) => Err(error),
        None if found == Preferences::FORMAT => Ok(()),
        None => Err(format
            .error(format_args!("this version reads format {}, not {found}", Preferences::FORMAT))),
    }
}
