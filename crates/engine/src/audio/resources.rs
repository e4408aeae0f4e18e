//! How sounds are described and built.

use std::sync::Arc;

use super::components::setters;
use super::{Bus, Follow, Sound, SoundError};
use crate::content::{Error, Source};
use crate::reflect::Reflect;
use crate::resources::{BuildContext, BuildError, File, Ref, Resources};
use crate::runtime::App;

/// Describes a [`Sound`] as a `File` does, but says how it is to be kept.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SoundFile {
    /// A WAV or an Ogg Vorbis file.
    #[reflect(path)]
    pub path: String,
    /// Whether it is decoded as it plays, which saves memory and costs time for each voice.
    pub stream: bool,
}

impl SoundFile {
    /// That file, streamed or not.
    pub fn new(path: impl Into<String>, stream: bool) -> Self {
        Self { path: path.into(), stream }
    }
}

/// Describes a [`Sound`] of layers that play in step, with loop points.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Music {
    /// From 1 to 16, of one sample rate.
    pub layers: Vec<Layer>,
    /// Where it goes back to when it loops, in seconds. What lies before is heard once.
    #[reflect(min = 0.0)]
    pub loop_start: f64,
    /// Where it goes back from, in seconds; with none, its end.
    #[reflect(min = 0.0)]
    pub loop_end: Option<f64>,
}

/// One part of a [`Music`].
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// One that has no layers itself.
    pub sound: Ref<Sound>,
    /// What gives its volume; with none, that is 1.
    pub follow: Option<Follow>,
}

impl Layer {
    /// One that is always heard.
    pub fn new(sound: impl Into<Ref<Sound>>) -> Self {
        Self { sound: sound.into(), follow: None }
    }

    setters! { with_follow => follow: Option<Follow>; }
}

impl Music {
    /// One that loops from end to end.
    pub fn new(layers: impl Into<Vec<Layer>>) -> Self {
        Self { layers: layers.into(), ..Self::default() }
    }

    setters! { with_loop_end => loop_end: Option<f64>; with_loop_start => loop_start: f64 }

    fn build(&self, cx: &mut BuildContext<'_>) -> Result<Sound, BuildError> {
        let sounds =
            self.layers.iter().map(|it| cx.get(&it.sound)).collect::<Result<Vec<_>, _>>()?;
        // So that other music which is made of these is made of the very same.
        sounds.iter().for_each(|sound| cx.keep(sound.clone()));
        let layers =
            sounds.iter().zip(&self.layers).map(|(sound, it)| (&**sound, it.follow.clone()));
        let layered =
            Sound::layered(cx.name(), layers).map_err(|error| error.cause().to_owned())?;
        Ok(layered.with_loop(self.loop_start, self.loop_end)?)
    }
}

pub(super) fn register(app: &mut App) {
    app.description::<SoundFile>().description::<Music>().description::<Bus>();
    app.constructor(Music::build);
    Bus::STANDARD.into_iter().for_each(|name| _ = app.resource(name, Bus::default()));
}

/// Has sounds built from the files of this source.
pub(crate) fn register_files(app: &mut App, source: &Arc<dyn Source>) {
    let [plain, chosen] = [(); 2].map(|()| source.clone());
    app.constructor(move |file: &File, _| load(&*plain, &file.path, Sound::load));
    app.constructor(move |file: &SoundFile, cx| {
        cx.depends_on_file(&file.path);
        load(&*chosen, &file.path, if file.stream { Sound::stream } else { Sound::decode })
    });
}

fn load(
    source: &dyn Source,
    path: &str,
    read: fn(&str, &[u8]) -> Result<Sound, SoundError>,
) -> Result<Sound, BuildError> {
    let file = source.describe(path);
    let bytes = source.read(path);
    let bytes = bytes.map_err(|error| Error::new(&file, format!("cannot be read: {error}")))?;
    Ok(read(&file, &bytes)?)
}

/// What is wrong with a resource, if it is described as a sound or a bus; `None` if it is neither.
pub fn check_sound(resources: &Resources, name: &str) -> Option<Result<(), String>> {
    let description = resources.description(name)?;
    if description.get::<Bus>().is_some() {
        return Some(super::buses::line_from(resources, &Ref::new(name)).map(drop));
    }
    let is_sound = description.get::<Music>().is_some()
        || description.get::<SoundFile>().is_some()
        || description.get::<File>().is_some_and(|file| Sound::is_sound_path(&file.path));
    is_sound.then(|| resources.get::<Sound>(&Ref::new(name)).map(drop).map_err(|it| it.to_string()))
}
