//! A window, and the loop that runs a game in it.

use web_time::Instant;
pub use windback_window::*;

use crate::input::Actions;
use crate::runtime::{App, Flags, Game, Plugin, Settings};
use crate::{scene, size};

const QUIT: &str = "window.quit";

/// Runs the game in a window, unless it is `--headless`. The open [`Window`] is a singleton of the
/// presentation. The action `window.quit`, on Escape, closes it.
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
        app.flag(size::FLAG).bind(QUIT, Key::Escape).runner(run_game);
    }

    fn configure(&mut self, flags: &Flags, settings: &mut Settings) -> scene::Result {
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

fn run_game(mut game: Game) -> scene::Result {
    match game.presentation_mut().remove_singleton().filter(|_| !game.settings().headless) {
        Some(desc) => run(desc, Loop { game: Some(game), last_frame: None }).map_err(|error| {
            match error.downcast_ref() {
                Some(Error::NoDisplay(_)) => {
                    scene::Error::msg(format_args!("{error}; --headless runs a game without one"))
                }
                _ => error,
            }
        }),
        None => game.run_headless(),
    }
}

struct Loop {
    /// Gone once the run has finished or failed.
    game: Option<Game>,
    last_frame: Option<Instant>,
}

impl Handler for Loop {
    type Error = scene::Error;

    fn opened(&mut self, window: &Window) -> scene::Result {
        self.game
            .iter_mut()
            .for_each(|game| _ = game.presentation_mut().insert_singleton(window.clone()));
        Ok(())
    }

    fn event(&mut self, _: &Window, event: Event) -> scene::Result {
        if let (Event::Input(event), Some(game)) = (event, &mut self.game) {
            game.input(&event);
        }
        Ok(())
    }

    fn frame(&mut self, window: &Window) -> scene::Result {
        let Some(mut game) = self.game.take() else { return Ok(()) };
        let now = Instant::now();
        let last = self.last_frame.replace(now);
        game.frame(now - last.unwrap_or(now))?;
        if last.is_none() {
            // The first frame opens the GPU and compiles shaders, which is no time of the game's.
            self.last_frame = Some(Instant::now());
        }
        let quit = game
            .presentation()
            .singleton::<Actions>()
            .is_some_and(|actions| actions.get(QUIT).pressed());
        if quit || !game.is_running() {
            window.close();
        }
        self.game = Some(game);
        Ok(())
    }

    fn closed(&mut self) -> scene::Result {
        self.game.take().map_or(Ok(()), |game| game.finish().map(drop))
    }
}
