//! Plays an atlas's clips on sprites.

use std::collections::HashMap;
use std::sync::Arc;

use super::Sprite;
use crate::announce::announce;
use crate::content::{AtlasClip, Frame, Playback, SpriteSheet};
use crate::ecs::{Entity, Mut, With, Without, World};
use crate::reflect::Reflect;
use crate::resources::{Ref, ResourceError};
use crate::runtime::{Flow, Time, resource_of};
use crate::scene::{Error, Inactive, Result, Tree};
use crate::signals::Signal;

/// Given by a node whose [`Flipbook`] has played a clip once to its end, with the clip's name: along
/// its connections, and then to those of its own aspects that listen.
pub const FLIPBOOK_FINISHED: Signal<String> = Signal::new("flipbook_finished");

/// Plays a clip of its `Sprite`'s atlas, by setting that sprite's frame.
///
/// In the simulation it goes by ticks, so it is replayed and wound back; in the presentation it goes
/// by the frame's time. It stands still while its node is inactive.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flipbook {
    /// The clip's name. With none, the sprite is left alone.
    pub clip: String,
    /// Frames a second, in place of the clip's own figure.
    #[reflect(min = 0.0)]
    pub rate: Option<f32>,
    /// What follows the last frame, in place of the clip's own way.
    pub playback: Option<Playback>,
    /// A paused one keeps its frame.
    pub paused: bool,
    /// How long it has played, in frames.
    #[reflect(min = 0.0)]
    pub position: f64,
    /// Whether it has played once to its end.
    pub finished: bool,
}

impl Flipbook {
    /// One at the start of a clip.
    pub fn new(clip: &str) -> Self {
        let clip = clip.to_owned();
        Self { clip, rate: None, playback: None, paused: false, position: 0.0, finished: false }
    }

    /// Sets [`rate`](Self::rate).
    #[must_use]
    pub fn with_rate(self, rate: f32) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// Sets [`playback`](Self::playback).
    #[must_use]
    pub fn with_playback(self, playback: Playback) -> Self {
        Self { playback: Some(playback), ..self }
    }

    /// Starts a clip, unless that is the one it has; so this can be called in every tick.
    pub fn play(&mut self, clip: &str) {
        if self.clip != clip {
            clip.clone_into(&mut self.clip);
            self.restart();
        }
    }

    /// Plays its clip from the start.
    pub fn restart(&mut self) {
        (self.position, self.paused, self.finished) = (0.0, false, false);
    }

    fn frame<'a>(&self, clip: &'a AtlasClip) -> Option<&'a Frame> {
        let playback = self.playback.unwrap_or(clip.playback);
        clip.frames.get(playback.place(self.position, clip.frames.len()))
    }

    /// Its position after `dt` seconds, and whether it has finished by then.
    fn after(&self, clip: &AtlasClip, dt: f32) -> (f64, bool) {
        let is_over = |at| self.playback.unwrap_or(clip.playback).is_over(at, clip.frames.len());
        let step = f64::from(self.rate.unwrap_or(clip.rate)) * f64::from(dt);
        let moves = !self.paused && step.is_finite() && step > 0.0 && !is_over(self.position);
        let position = self.position.max(0.0) + if moves { step } else { 0.0 };
        (position, is_over(position))
    }
}

impl Default for Flipbook {
    fn default() -> Self {
        Self::new("")
    }
}

type Sheets = HashMap<Ref<SpriteSheet>, Option<Result<Arc<SpriteSheet>, ResourceError>>>;

/// A sheet's arrival is recorded, so a flipbook that waits for one starts in the same tick in a replay.
pub(super) fn advance_by_tick(world: &mut World) -> Result {
    let sheets = sheets(world);
    let mut awaited: Vec<_> = sheets.iter().filter(|it| it.1.is_none()).map(|it| it.0).collect();
    awaited.sort_unstable();
    for source in awaited {
        world.singleton_mut().into_iter().for_each(|flow: &mut Flow| flow.fetch(source));
    }
    advance(world, &sheets)
}

pub(super) fn advance_by_frame(world: &mut World) -> Result {
    advance(world, &sheets(world))
}

fn sheets(world: &World) -> Sheets {
    let (mut sheets, mut last) = (Sheets::new(), None);
    for sprite in world.read_filtered::<&Sprite, (With<Flipbook>, Without<Inactive>)>().iter() {
        let source = &sprite.source;
        if last.replace(source) != Some(source) && !sheets.contains_key(source) {
            sheets.insert(source.clone(), resource_of(world, source));
        }
    }
    sheets
}

/// Each shows its frame and then moves on, so that the first frame lasts as long as the others.
fn advance(world: &mut World, sheets: &Sheets) -> Result {
    if sheets.is_empty() {
        return Ok(());
    }
    let dt = world.singleton::<Time>().map_or(0.0, |time| time.dt);
    let (mut finished, mut fault) = (Vec::new(), None);
    let mut all = world.query_filtered::<(Entity, Mut<Flipbook>, Mut<Sprite>), Without<Inactive>>();
    all.for_each(|(node, mut book, mut sprite)| {
        let Some(Some(sheet)) = sheets.get(&sprite.source).filter(|_| !book.clip.is_empty()) else {
            return;
        };
        let Some(clip) = sheet.as_ref().ok().and_then(|sheet| sheet.clip(&book.clip)) else {
            if fault.is_none() {
                let cause = match sheet {
                    Ok(sheet) => sheet
                        .lacks_clip(&book.clip)
                        .or(sheet.faults().first().map(ToString::to_string)),
                    Err(error) => Some(error.to_string()),
                };
                fault = cause.map(|cause| (node, cause));
            }
            // Whoever draws it then looks again, and finds the clip wanting.
            _ = &mut *sprite;
            return;
        };
        if let Some(frame) = book.frame(clip).filter(|&frame| *frame != sprite.frame) {
            sprite.frame.clone_from(frame);
        }
        let next = book.after(clip, dt);
        if next != (book.position, book.finished) {
            finished.extend((next.1 && !book.finished).then(|| (node, book.clip.clone())));
            (book.position, book.finished) = next;
        }
    });
    for (node, clip) in finished {
        announce(world, node, FLIPBOOK_FINISHED, clip);
    }
    fault.map_or(Ok(()), |(node, cause)| {
        Err(Error::msg(format_args!("{}: Flipbook: {cause}", world.path_of(node))))
    })
}
