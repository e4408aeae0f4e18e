//! Keeps the music as the nodes' [`Soundtrack`]s say.

use std::sync::Arc;

use super::buses::Board;
use super::frame::{Frame, is_winding};
use super::{Play, Sound, Soundtrack, Voice};
use crate::ecs::{Without, World};
use crate::runtime::simulations;
use crate::scene::Inactive;

/// A track is known by its sound and not by its node, so it outlasts a switch, a load or a rewind
/// that replaces the node.
#[derive(Default)]
pub(super) struct Soundtracks {
    tracks: Vec<Track>,
    reloads: u64,
}

struct Track {
    wish: Soundtrack,
    sound: Arc<Sound>,
    voice: Voice,
}

fn wishes(world: &World) -> impl Iterator<Item = &Soundtrack> {
    world.read_filtered::<&Soundtrack, Without<Inactive>>().iter()
}

impl Soundtracks {
    pub(super) fn follow(&mut self, board: &mut Board, frame: &Frame<'_>) {
        if is_winding(frame.presentation, frame.shown) {
            return;
        }
        let mut wanted: Vec<(&Soundtrack, Arc<Sound>)> = Vec::new();
        for wish in frame.worlds().into_iter().flat_map(wishes) {
            // The old music goes on until the new has loaded.
            let Some(sound) = board.sound(frame, frame.resources, &wish.sound) else { return };
            let is_new = |sound: &Arc<Sound>| wanted.iter().all(|(_, other)| other != sound);
            wanted.extend(sound.filter(is_new).map(|sound| (wish, sound)));
        }
        let has_reloaded =
            std::mem::replace(&mut self.reloads, frame.flow.reloads()) != self.reloads;

        let mut old = std::mem::take(&mut self.tracks);
        old.retain(|track| board.mixer.is_playing(track.voice));
        let is_quiet = wanted.is_empty();
        for (wish, sound) in wanted {
            let same = old.iter().position(|it| it.sound == sound && it.wish.bus == wish.bus);
            let voice = if let Some(track) = same.map(|index| old.remove(index)) {
                if track.wish.volume != wish.volume {
                    board.mixer.set_volume(track.voice, wish.volume, 0.05);
                }
                Some(track.voice)
            } else {
                // Whoever is working on the music wants to hear the change where it has come to.
                let earlier = old.iter().find(|it| has_reloaded && it.wish.sound == wish.sound);
                let start = earlier.and_then(|it| board.mixer.position(it.voice)).unwrap_or(0.0);
                let play = Play::music().with_volume(wish.volume).with_fade_in(wish.fade);
                board.play(frame, frame.resources, (&sound, &wish.bus), play.with_start(start))
            };
            self.tracks.extend(voice.map(|voice| Track { wish: wish.clone(), sound, voice }));
        }
        for track in old {
            // A menu with no music of its own leaves on that of the game behind it.
            let mut hidden = simulations(frame.presentation).skip(1).flat_map(|it| wishes(it.1));
            if is_quiet && hidden.any(|it| it.sound == track.wish.sound) {
                self.tracks.push(track);
            } else {
                board.mixer.stop(track.voice, track.wish.fade);
            }
        }
    }
}
