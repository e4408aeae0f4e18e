//! Reads and shakes gamepads through gilrs.

use std::collections::VecDeque;
use std::time::Duration;

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{EventType, GamepadId, Gilrs, GilrsBuilder};
use web_time::Instant;
use windback_input::{PadId, RawEvent, Rumble};

use super::translate;
use crate::Error;

const LONGEST_RUMBLE: f32 = 60.0;
/// gilrs drives the motors in steps of 50 ms, and an effect that is dropped stops at once.
const RUMBLE_GRACE: Duration = Duration::from_millis(150);

pub(super) struct Reader {
    gilrs: Gilrs,
    /// The pads that were there from the start, for which gilrs has no event.
    unannounced: VecDeque<PadId>,
    /// Each with the time at which it will have ended.
    rumbles: Vec<(Effect, Instant)>,
}

impl Reader {
    pub(super) fn open() -> Result<Self, Error> {
        // Dead zones belong to the bindings, so gilrs must not apply its own first.
        let gilrs = GilrsBuilder::new().with_default_filters(false).set_update_state(false).build();
        let gilrs = gilrs.map_err(|error| Error::NoGamepads(error.to_string()))?;
        let unannounced = gilrs.gamepads().map(|(id, _)| pad_id(id)).collect();
        Ok(Self { gilrs, unannounced, rumbles: Vec::new() })
    }

    /// The next event, and when it happened. With `patience`, it waits up to that long for one.
    pub(super) fn next(&mut self, patience: Option<Duration>) -> Option<(RawEvent, Instant)> {
        if let Some(pad) = self.unannounced.pop_front() {
            return Some((RawEvent::PadConnected { pad }, Instant::now()));
        }
        self.rumbles.retain(|&(_, end)| Instant::now() < end);
        let mut event = match patience {
            Some(_) => self.gilrs.next_event_blocking(patience),
            None => self.gilrs.next_event(),
        };
        loop {
            let found = event.filter_ev(&axis_dpad_to_button, &mut self.gilrs)?;
            self.gilrs.update(&found);
            if let Some(raw) = translate::event(pad_id(found.id), found.event) {
                // On the web, only gilrs can tell the time on its clock.
                let its_now = gilrs::Event::new(found.id, EventType::Dropped).time;
                let (age, now) = (its_now.duration_since(found.time), Instant::now());
                return Some((raw, now.checked_sub(age.unwrap_or_default()).unwrap_or(now)));
            }
            event = self.gilrs.next_event();
        }
    }

    pub(super) fn rumble(&mut self, pad: PadId, rumble: Rumble) {
        let millis = (rumble.seconds.clamp(0.0, LONGEST_RUMBLE) * 1000.0).ceil() as u32;
        let found = self.gilrs.gamepads().map(|(id, _)| id).find(|&id| pad_id(id) == pad);
        let Some(id) = found.filter(|_| millis > 0) else { return };
        let length = Ticks::from_ms(millis);
        let magnitude = |strength: f32| (strength * f32::from(u16::MAX)) as u16;
        let motor = |kind| BaseEffect {
            kind,
            scheduling: Replay { play_for: length, ..Replay::default() },
            ..BaseEffect::default()
        };
        let effect = EffectBuilder::new()
            .add_effect(motor(BaseEffectType::Strong { magnitude: magnitude(rumble.strong) }))
            .add_effect(motor(BaseEffectType::Weak { magnitude: magnitude(rumble.weak) }))
            .repeat(Repeat::For(length))
            .gamepads(&[id])
            .finish(&mut self.gilrs);
        let end = Instant::now() + Duration::from_millis(millis.into()) + RUMBLE_GRACE;
        match effect.and_then(|effect| effect.play().map(|()| effect)) {
            Ok(effect) => self.rumbles.push((effect, end)),
            Err(error) => tracing::debug!("a gamepad does not rumble: {error}"),
        }
    }
}

fn pad_id(id: GamepadId) -> PadId {
    PadId(usize::from(id) as u32)
}
