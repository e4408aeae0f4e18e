//! Which bodies sleep, and with which others.

use windback_math::Vec3;

use super::{Activity, Bodies};

/// A body's part in a sleeping island.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rest {
    /// While it sleeps: the first slot of its island, and the next in a ring of them all.
    ring: Option<[u32; 2]>,
    /// It is in `Bodies::moving`.
    is_listed: bool,
}

impl Bodies {
    #[inline]
    pub(crate) fn is_asleep(&self, slot: usize) -> bool {
        self.rests[slot].ring.is_some()
    }

    /// Whether two bodies sleep in one island, and so will wake together.
    pub(crate) fn sleep_together(&self, a: u32, b: u32) -> bool {
        let [a, b] = [a, b].map(|slot| self.rests[slot as usize].ring.map(|[first, _]| first));
        a.is_some() && a == b
    }

    /// Wakes a body's island if it sleeps, and has the body wait afresh before it may sleep again.
    pub(crate) fn wake(&mut self, mut slot: usize) {
        self.activity[slot].calm = 0.0;
        while let Some([_, next]) = self.rests[slot].ring.take() {
            self.set_awake(slot, true);
            self.woken.push(slot as u32);
            slot = next as usize;
        }
    }

    /// Stops some bodies, until any of them is woken.
    pub(crate) fn put_to_sleep(&mut self, island: &[u32]) {
        for (&slot, &next) in island.iter().zip(island.iter().cycle().skip(1)) {
            let rigid = &mut self.rigids[slot as usize];
            (rigid.velocity, rigid.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
            self.rests[slot as usize].ring = Some([island[0], next]);
            self.set_awake(slot as usize, false);
        }
    }

    /// Makes `moving` the bodies that are awake, ascending.
    pub(crate) fn tidy(&mut self) {
        if std::mem::take(&mut self.is_untidy) {
            self.moving.retain(|&slot| {
                let is_awake = self.activity[slot as usize].is_awake;
                self.rests[slot as usize].is_listed = is_awake;
                is_awake
            });
            // It is a few sorted runs, which this sort merges.
            self.moving.sort();
        }
    }

    pub(super) fn set_awake(&mut self, slot: usize, is_awake: bool) {
        let Activity { change, room, is_awake: was_awake, .. } = self.activity[slot];
        if is_awake == was_awake {
            return;
        }
        let room = room - std::mem::take(&mut self.rigids[slot].travel);
        self.activity[slot] = Activity { change, room, is_awake, ..Activity::default() };
        self.is_untidy = true;
        if is_awake && !std::mem::replace(&mut self.rests[slot].is_listed, true) {
            self.moving.push(slot as u32);
        }
    }
}
