//! Times frames and ticks by the wall clock, and puts the figures into words.

use std::collections::VecDeque;
use std::mem::take;

use web_time::Instant;

use super::Line;
use crate::render::RenderStats;
use crate::runtime::{Game, Rewind};

/// How many frames the graph shows.
pub(super) const FRAMES: usize = 120;
/// The figures change this often, in seconds, so that they can be read.
const PERIOD: f32 = 0.25;

#[derive(Debug, Default)]
pub(super) struct Meter {
    frame_began: Option<Instant>,
    tick_began: Option<Instant>,
    history: VecDeque<f32>,
    /// Since the last reading.
    frames: Times,
    ticks: Times,
}

/// In seconds.
#[derive(Debug, Default)]
struct Times {
    count: u32,
    total: f32,
    longest: f32,
}

impl Times {
    fn add(&mut self, seconds: f32) {
        self.count += 1;
        self.total += seconds;
        self.longest = self.longest.max(seconds);
    }

    fn describe(&self) -> String {
        if self.count == 0 {
            return NOTHING.into();
        }
        let [mean, most] = [self.total / self.count as f32, self.longest].map(|it| it * 1000.0);
        let digits = if most < 10.0 { 2 } else { 1 };
        format!("{mean:.digits$} ms, at most {most:.digits$}")
    }
}

const NOTHING: &str = "–";

impl Meter {
    pub(super) fn begin_tick(&mut self) {
        self.tick_began = Some(Instant::now());
    }

    pub(super) fn end_tick(&mut self) {
        self.tick_began.take().inspect(|began| self.ticks.add(began.elapsed().as_secs_f32()));
    }

    /// Says whether a [reading](Self::read) is due.
    pub(super) fn pass_frame(&mut self) -> bool {
        let now = Instant::now();
        let Some(began) = self.frame_began.replace(now) else { return true };
        let seconds = (now - began).as_secs_f32();
        if self.history.len() == FRAMES {
            self.history.pop_front();
        }
        self.history.push_back(seconds);
        self.frames.add(seconds);
        self.frames.total >= PERIOD || self.history.len() == 1
    }

    pub(super) fn frame_times(&self) -> impl Iterator<Item = f32> {
        self.history.iter().copied()
    }

    pub(super) fn read(&mut self, game: &Game) -> Vec<Line> {
        let (frames, ticks, presentation) =
            (take(&mut self.frames), take(&mut self.ticks), game.presentation());
        let rate = Some(frames.count as f32 / frames.total).filter(|it| it.is_finite());
        let drawn = presentation.singleton::<RenderStats>().copied().unwrap_or_default().frame;
        let simulated: usize = game.worlds().map(|(_, world)| world.len()).sum();
        let behind = presentation.singleton().map_or(0, Rewind::behind) as f32;
        let past = behind / game.settings().tick_rate.get() as f32;
        let rate = rate.map(|rate| format!("{rate:.0$} a second", usize::from(rate < 10.0)));
        let megabytes = game.captured_bytes() as f32 / 1e6;
        let lines = [
            ("Frame rate", rate.unwrap_or_else(|| NOTHING.into())),
            ("Frame", frames.describe()),
            ("Tick", ticks.describe()),
            ("Draw calls", grouped(drawn.draw_calls.into())),
            ("Triangles", grouped(drawn.triangles)),
            ("Entities", grouped((simulated + presentation.len()) as u64)),
            ("Rewind", format!("{past:.1} s, at least {megabytes:.1} MB")),
        ];
        lines.into_iter().map(|(label, value)| (label.to_owned(), value)).collect()
    }
}

/// With commas between the thousands.
fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
