//! How game code shakes a gamepad.

use windback_input::Rumble;

use crate::Game;

/// The rumbles that a world has asked for in this frame; a singleton of each world.
///
/// It is no part of the state and cannot be read, so a tick that is simulated again for a rewind
/// shakes nothing and goes the same way.
#[derive(Debug, Default)]
pub struct Rumbles(Vec<(usize, Rumble)>);

impl Rumbles {
    /// Shakes a player's gamepad, if they have one.
    pub fn play(&mut self, player: usize, rumble: Rumble) {
        self.0.push((player, rumble));
    }
}

impl Game {
    pub(super) fn collect_rumbles(&mut self) {
        let Self { worlds, presentation, devices, .. } = self;
        for world in worlds.iter_mut().map(|it| &mut it.world).chain([presentation]) {
            let Some(Rumbles(asked)) = world.singleton_mut() else { continue };
            for (player, rumble) in asked.drain(..) {
                devices.rumbles.extend(devices.for_frames.pads(player).map(|pad| (pad, rumble)));
            }
        }
    }
}
