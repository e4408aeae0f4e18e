//! The gamepads: what each is doing, and whose it is.

use super::AT_REST;
use crate::{PadButton, PadId};

#[derive(Clone, Debug)]
struct Pad {
    id: PadId,
    connected: bool,
    /// Its player, remembered while it is unplugged. A spare pad has none.
    seat: Option<usize>,
    levels: [f32; PadButton::ALL.len()],
    /// A bit for each button that something else has taken, until it comes to rest.
    taken: u32,
}

impl Pad {
    fn release(&mut self) {
        (self.levels, self.taken) = ([0.0; _], 0);
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pads {
    pads: Vec<Pad>,
    players: usize,
}

impl Pads {
    pub(super) fn set_players(&mut self, players: usize) {
        if std::mem::replace(&mut self.players, players) != players {
            (0..self.pads.len()).rev().for_each(|place| self.keep_seat_if_free(place));
            (0..self.pads.len()).for_each(|place| self.seat(place));
        }
    }

    /// Returns its place in the list.
    pub(super) fn connect(&mut self, id: PadId) -> usize {
        let place = self.pads.iter().position(|pad| pad.id == id).unwrap_or_else(|| {
            self.pads.push(Pad { id, connected: false, seat: None, levels: [0.0; _], taken: 0 });
            self.pads.len() - 1
        });
        if !std::mem::replace(&mut self.pads[place].connected, true) {
            self.keep_seat_if_free(place);
            self.seat(place);
        }
        place
    }

    pub(super) fn disconnect(&mut self, id: PadId) {
        for pad in self.pads.iter_mut().filter(|pad| pad.id == id) {
            pad.connected = false;
            pad.release();
        }
    }

    pub(super) fn release_all(&mut self) {
        self.pads.iter_mut().for_each(Pad::release);
    }

    pub(super) fn set(&mut self, id: PadId, button: PadButton, level: f32, taken: bool) {
        if level == 0.0 && self.pads.iter().any(|pad| pad.id == id && !pad.connected) {
            return;
        }
        let place = self.connect(id);
        // A spare stands in for a pad that is gone only when somebody picks it up.
        if self.pads[place].seat.is_none() && level > 0.0 && !button.is_analog() {
            self.pads[place].seat = (0..self.players).find(|&seat| self.of(seat).next().is_none());
        }
        let (pad, bit) = (&mut self.pads[place], 1 << button as u32);
        pad.levels[button as usize] = level;
        if level < AT_REST {
            pad.taken &= !bit;
        } else if taken {
            pad.taken |= bit;
        }
    }

    pub(super) fn level(&self, player: usize, button: PadButton) -> f32 {
        let free = self.seated(player).filter(|pad| pad.taken >> button as u32 & 1 == 0);
        free.map(|pad| pad.levels[button as usize]).fold(0.0, f32::max)
    }

    pub(super) fn of(&self, player: usize) -> impl Iterator<Item = PadId> {
        self.seated(player).map(|pad| pad.id)
    }

    /// A bit for each player who has a pad.
    pub(super) fn present(&self) -> u8 {
        let seats = self.pads.iter().filter(|pad| pad.connected).filter_map(|pad| pad.seat);
        seats.fold(0, |present, seat| present | 1 << seat)
    }

    fn seated(&self, player: usize) -> impl Iterator<Item = &Pad> {
        self.pads.iter().filter(move |pad| pad.connected && pad.seat == Some(player))
    }

    fn keep_seat_if_free(&mut self, place: usize) {
        let Pad { id, seat, .. } = self.pads[place];
        let is_free = |&seat: &usize| seat < self.players && self.of(seat).all(|other| other == id);
        self.pads[place].seat = seat.filter(is_free);
    }

    /// One player has every pad. Of several, a new pad goes to the first who has never had one.
    fn seat(&mut self, place: usize) {
        let is_new = |&seat: &usize| self.pads.iter().all(|pad| pad.seat != Some(seat));
        let offered = if self.players == 1 { Some(0) } else { (0..self.players).find(is_new) };
        let pad = &mut self.pads[place];
        pad.seat = pad.seat.or(offered.filter(|_| pad.connected));
    }
}
