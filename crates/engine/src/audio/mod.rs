//! Sounds, music and buses as resources; emitters and a listener on nodes.
//!
//! All of it is presentation. It reads the worlds once a frame and has the [`Mixer`] agree.

mod buses;
mod components;
mod emitters;
mod frame;
mod requests;
mod resources;
mod shots;
mod soundtracks;

pub use components::{SoundEmitter, SoundListener, Soundtrack};
pub use requests::{SoundContext, SoundEffect, SoundParameters, Sounds};
pub(crate) use resources::register_files;
pub use resources::{Layer, Music, SoundFile, check_sound};
pub use windback_audio::*;

use self::buses::Board;
use self::emitters::Emitters;
use self::frame::{Frame, Jumps};
use self::shots::Shots;
use self::soundtracks::Soundtracks;
use crate::ecs::World;
use crate::runtime::{App, Game, InputFrame, Plugin, Time};
use crate::scene::Result;

/// Plays a game's sounds.
///
/// By default it opens the sound device when there is first something to play in a game that runs
/// in real time. `--headless` and [`Game::step`] open none.
#[derive(Default)]
pub struct AudioPlugin {
    board: Option<Board>,
    #[cfg(feature = "audio-device")]
    may_open_device: bool,
    voice_limit: Option<usize>,
    recording: Option<Recording>,
    /// Whether the tick that is running loads a save.
    is_loading: bool,
    jumps: Jumps,
    shots: Shots,
    emitters: Emitters,
    soundtracks: Soundtracks,
}

#[derive(Default)]
struct Recording {
    mix: Vec<[f32; 2]>,
    /// With those that have been taken.
    frames: u64,
}

impl AudioPlugin {
    /// One that opens no device, but renders each frame's worth of the mix for
    /// [`take_mix`](Self::take_mix).
    pub fn recording(sample_rate: u32) -> Self {
        let board = Some(Board::new(Mixer::offline(sample_rate)));
        Self { board, recording: Some(Recording::default()), ..Self::default() }
    }

    /// Sets how many sounds can play at once, as [`Mixer::set_voice_limit`] does.
    #[must_use]
    pub fn with_voice_limit(self, limit: usize) -> Self {
        Self { voice_limit: Some(limit), ..self }
    }

    /// What has been [recorded](Self::recording) since the last call, as left and right.
    pub fn take_mix(&mut self) -> Vec<[f32; 2]> {
        self.recording.as_mut().map(|it| std::mem::take(&mut it.mix)).unwrap_or_default()
    }

    /// The mixer, once there is one, for what components do not offer.
    pub fn mixer(&mut self) -> Option<&mut Mixer> {
        self.board.as_mut().map(|it| &mut it.mixer)
    }

    #[cfg(feature = "audio-device")]
    fn open_device(&mut self, presentation: &World) {
        let has_sounds = |world: &World| {
            world.read::<&SoundEmitter>().iter().next().is_some()
                || world.read::<&Soundtrack>().iter().next().is_some()
        };
        let shown = presentation.singleton::<crate::scene::Simulation>();
        if self.shots.are_waiting()
            || has_sounds(presentation)
            || shown.is_some_and(|it| has_sounds(it))
        {
            self.board = Some(Board::new(Mixer::open()));
        }
    }
}

impl Plugin for AudioPlugin {
    fn build(&mut self, app: &mut App) {
        app.component::<SoundEmitter>()
            .component::<Soundtrack>()
            .component::<SoundListener>()
            .aspect::<SoundEffect>()
            .types(|types| types.singleton::<SoundParameters>())
            .each_world(Sounds::install);
        resources::register(app);
    }

    fn start(&mut self, game: &mut Game) -> Result {
        Sounds::install(game.presentation_mut());
        #[cfg(feature = "audio-device")]
        {
            self.may_open_device = !game.settings().headless;
        }
        Ok(())
    }

    fn before_tick(&mut self, _: &mut Game, input: &mut InputFrame) -> Result {
        self.is_loading = input.loads_save();
        Ok(())
    }

    /// A frame may have several ticks, and the next may wind time or close a world.
    fn after_tick(&mut self, game: &mut Game) -> Result {
        for (name, world) in game.worlds() {
            let is_winding = frame::is_winding(game.presentation(), world);
            self.shots.collect(Some(name), world, is_winding);
            if self.board.is_some() && is_winding {
                self.jumps.wind(name);
            }
        }
        self.jumps.has_loaded |= self.is_loading;
        Ok(())
    }

    fn render(&mut self, presentation: &World) -> Result {
        self.shots.collect(None, presentation, frame::is_winding(presentation, presentation));
        #[cfg(feature = "audio-device")]
        if self.board.is_none()
            && self.may_open_device
            && presentation.singleton().is_some_and(crate::runtime::Flow::is_real_time)
        {
            self.open_device(presentation);
        }
        let jumps = std::mem::take(&mut self.jumps);
        let board = self.board.as_mut().filter(|it| !it.mixer.is_silent());
        let Some((board, frame)) =
            board.and_then(|it| Some((it, Frame::new(presentation, jumps)?)))
        else {
            self.shots.forget();
            return Ok(());
        };
        self.voice_limit.take().into_iter().for_each(|it| board.mixer.set_voice_limit(it));
        board.follow(&frame);
        self.soundtracks.follow(board, &frame);
        self.emitters.follow(board, &frame);
        self.shots.follow(board, &frame);

        if let Some(recording) = &mut self.recording {
            let seconds = presentation.singleton::<Time>().map_or(0.0, |time| time.elapsed);
            let due = (seconds * f64::from(board.mixer.sample_rate())).round() as u64;
            let owed = due.saturating_sub(std::mem::replace(&mut recording.frames, due));
            let start = recording.mix.len();
            recording.mix.resize(start + owed as usize, [0.0; 2]);
            board.mixer.render(&mut recording.mix[start..]);
        }
        Ok(())
    }
}
