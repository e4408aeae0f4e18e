//! A window, and the loop that runs a game in it.

use std::time::Duration;

use web_time::Instant;
pub use windback_window::*;

use crate::ecs::World;
use crate::input::{Actions, Rebinds, Slot};
use crate::math::Vec2;
use crate::runtime::{App, Flags, Game, Plugin, Preferences, Settings, WindowPreferences};
use crate::{TextEntry, scene, size};

const QUIT: &str = "window.quit";

/// Runs the game in a window, unless it is `--headless`. The open [`Window`] is a singleton of the
/// presentation. The action `window.quit`, on Escape, closes it, unless the game binds that key too.
///
/// With no display, a run that has an end (`--ticks`, `--replay` or `--screenshot`) goes on headless.
#[derive(Debug)]
pub struct WindowPlugin {
    desc: WindowDesc,
}

impl WindowPlugin {
    /// Opens this window.
    pub fn new(desc: WindowDesc) -> Self {
        Self { desc }
    }
}

/// A window that is named after the program.
impl Default for WindowPlugin {
    fn default() -> Self {
        let program = std::env::current_exe()
            .ok()
            .and_then(|path| Some(path.file_stem()?.to_str()?.to_owned()));
        Self::new(WindowDesc::new(program.unwrap_or_else(|| "Windback".into())))
    }
}

impl Plugin for WindowPlugin {
    fn build(&mut self, app: &mut App) {
        app.flag(size::FLAG).bind_presentation(QUIT, Key::Escape).runner(run_game);
    }

    fn configure(&mut self, flags: &Flags, settings: &mut Settings) -> scene::Result {
        self.desc = preferred(self.desc.clone(), &settings.preferences.window);
        if let Some(size) = size::given(flags)? {
            self.desc = self.desc.clone().physical_size(size.x, size.y);
        }
        if !settings.headless
            && (settings.tick_limit.is_some() || flags.has("screenshot"))
            && !display_available()
        {
            tracing::warn!("there is no display, so the game runs headless");
            settings.headless = true;
        }
        Ok(())
    }

    fn start(&mut self, game: &mut Game) -> scene::Result {
        game.presentation_mut().insert_singleton(self.desc.clone());
        Ok(())
    }
}

fn preferred(mut desc: WindowDesc, wanted: &WindowPreferences) -> WindowDesc {
    if let Some(title) = &wanted.title {
        desc = desc.title(title);
    }
    if let Some(size) = wanted.size {
        desc = desc.size(size.x, size.y);
    }
    if let Some(fullscreen) = wanted.fullscreen {
        desc = desc.fullscreen(fullscreen);
    }
    if let Some(resizable) = wanted.resizable {
        desc = desc.resizable(resizable);
    }
    desc
}

/// Applies only what has changed, so that a window which the player has resized stays so.
fn change(window: &Window, was: &WindowPreferences, wanted: &WindowPreferences) {
    if let Some(title) = wanted.title.as_ref().filter(|_| wanted.title != was.title) {
        window.set_title(title);
    }
    if let Some(fullscreen) = wanted.fullscreen.filter(|_| wanted.fullscreen != was.fullscreen) {
        window.set_fullscreen(fullscreen);
    }
    if let Some(size) = wanted.size.filter(|_| wanted.size != was.size) {
        let size = (size.as_vec2() * window.scale()).round().as_uvec2();
        window.request_size(size.x, size.y);
    }
}

fn run_game(mut game: Game) -> scene::Result {
    match game.presentation_mut().remove_singleton().filter(|_| !game.settings().headless) {
        Some(desc) => run(desc, Loop::new(game)).map_err(|error| match error.downcast_ref() {
            Some(Error::NoDisplay(_)) => {
                scene::Error::msg(format_args!("{error}; --headless runs a game without one"))
            }
            _ => error,
        }),
        None => game.run_headless(),
    }
}

/// A game that has a use of its own for the key, as for a pause menu, is not closed by it.
fn is_asked_to_quit(presentation: &World) -> bool {
    let is_shared = |rebinds: &Rebinds| !rebinds.conflicts(&Slot::keys(QUIT)).is_empty();
    presentation.singleton().is_some_and(|actions: &Actions| actions.get(QUIT).pressed())
        && !presentation.singleton().is_some_and(is_shared)
}

struct Loop {
    /// Gone once the run has finished or failed.
    game: Option<Game>,
    /// When the last frame began, from which the times of events count.
    last_frame: Option<Instant>,
    arrivals: Arrivals,
    /// What the game last asked for.
    cursor_captured: bool,
    preferences: WindowPreferences,
    #[cfg(feature = "gamepad")]
    gamepads: Option<Gamepads>,
}

impl Loop {
    fn new(game: Game) -> Self {
        Self {
            preferences: game.settings().preferences.window.clone(),
            game: Some(game),
            last_frame: None,
            arrivals: Arrivals::default(),
            cursor_captured: false,
            #[cfg(feature = "gamepad")]
            gamepads: Gamepads::open()
                .inspect_err(|error| tracing::warn!("{error}; the game goes on without them"))
                .ok(),
        }
    }

    fn since_last_frame(&self) -> Duration {
        self.last_frame.map_or(Duration::ZERO, |began| began.elapsed())
    }

    fn rescaled(&mut self, factor: f32) {
        self.game.iter_mut().for_each(|game| game.input(&RawEvent::Rescaled { factor }));
    }

    fn resized(&mut self, (width, height): (u32, u32)) {
        let size = Vec2::new(width as f32, height as f32);
        self.game.iter_mut().for_each(|game| game.input(&RawEvent::Resized { size }));
    }
}

impl Handler for Loop {
    type Error = scene::Error;

    fn opened(&mut self, window: &Window) -> scene::Result {
        if let Some(game) = &mut self.game {
            game.presentation_mut().insert_singleton(window.clone());
            game.presentation_mut().insert_singleton(TextEntry::windowed());
        }
        self.rescaled(window.scale());
        self.resized(window.size());
        Ok(())
    }

    fn event(&mut self, _: &Window, event: Event) -> scene::Result {
        match event {
            Event::Input(event) => self.arrivals.push(event, self.since_last_frame()),
            Event::Resized { width, height } => self.resized((width, height)),
            Event::ScaleChanged(factor) => self.rescaled(factor),
            _ => {}
        }
        Ok(())
    }

    fn frame(&mut self, window: &Window) -> scene::Result {
        let Some(mut game) = self.game.take() else { return Ok(()) };
        let now = Instant::now();
        let last = self.last_frame.replace(now);
        let elapsed = now - last.unwrap_or(now);
        // What happened in the last tick's length may belong to a tick that is not yet due.
        let tick = Duration::from_secs(1) / game.settings().tick_rate.get();
        for (event, at) in self.arrivals.take(elapsed.saturating_sub(tick)) {
            game.input_at(&event, at.min(elapsed));
        }
        #[cfg(feature = "gamepad")]
        while let Some((event, age)) = self.gamepads.as_mut().and_then(Gamepads::next_event) {
            // A pad is heard by every program, and is meant for the one in front.
            let is_use = matches!(event, RawEvent::PadButton { .. } | RawEvent::PadAxis { .. });
            if window.is_focused() || !is_use {
                game.input_at(&event, elapsed.saturating_sub(age));
            }
        }
        game.frame(elapsed)?;
        #[cfg(feature = "gamepad")]
        if let Some(gamepads) = &mut self.gamepads {
            game.rumbles().iter().for_each(|&(pad, rumble)| gamepads.rumble(pad, rumble));
        }
        if last.is_none() {
            // The first frame opens the GPU and compiles shaders, which is no time of the game's.
            self.last_frame = Some(Instant::now());
        }

        let captured = game.controls().is_cursor_captured();
        if std::mem::replace(&mut self.cursor_captured, captured) != captured {
            window.set_cursor_captured(captured);
        }
        window.set_text_caret(game.presentation().singleton().and_then(TextEntry::caret));
        if let Some(Preferences { window: wanted, .. }) = game.presentation().singleton()
            && *wanted != self.preferences
        {
            change(window, &std::mem::replace(&mut self.preferences, wanted.clone()), wanted);
        }
        if is_asked_to_quit(game.presentation()) || !game.is_running() {
            window.close();
        }
        self.game = Some(game);
        self.arrivals.frame_ended(self.since_last_frame());
        Ok(())
    }

    fn closed(&mut self) -> scene::Result {
        self.game.take().map_or(Ok(()), |game| game.finish().map(drop))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_closes_the_window_unless_the_game_binds_it() -> scene::Result {
        for (pause, quits) in [(Key::P, true), (Key::Escape, false)] {
            let mut game =
                App::new().plugin(WindowPlugin::default()).bind("pause", pause).build()?;
            game.input(&RawEvent::Key { key: Key::Escape, pressed: true });
            game.step()?;
            assert_eq!(is_asked_to_quit(game.presentation()), quits);
        }
        Ok(())
    }
}
