//! The presentation: it reads the game, and reaches it only by a command.

use windback::prelude::*;

use crate::leader::{Lead, Leader};
use crate::night::Tally;

/// Tells the leader where the pointer is, whenever that moves.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Pointer {
    /// Where it was in the window, so that one which lies still leaves the leader to the keys.
    last: Option<Vec2>,
}

impl Aspect for Pointer {
    fn update(&mut self, cx: &mut Context) -> Result {
        let pointer = cx.singleton::<Screen>()?.pointer;
        if std::mem::replace(&mut self.last, pointer) != pointer
            && let Some(place) = Viewports::of(cx.world()).pointer_2d()
        {
            cx.send(&Lead(place))?;
        }
        Ok(())
    }
}

/// Shows the score, the leader's breath, and what to do next.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Hud {
    leader: Entity,
    /// Labels.
    safe: Entity,
    lost: Entity,
    hint: Entity,
    verdict: Entity,
    /// A progress bar.
    breath: Entity,
    /// The panel that is shown at the end.
    dawn: Entity,
}

impl Aspect for Hud {
    fn update(&mut self, cx: &mut Context) -> Result {
        let tally = *cx.singleton::<Tally>()?;
        let all = tally.wandering + tally.following + tally.safe + tally.lost;
        let hint = match tally {
            _ if cx.singleton::<Rewind>()?.is_rewinding() => "Winding back…",
            _ if tally.is_over() => "The meadow is quiet",
            Tally { following: 0, .. } => "Walk up to a sheep, and it follows your lantern",
            _ => "Lead them to the pen, and shout at the wolves",
        };
        let verdict = match tally.lost {
            0 => "The whole flock is safe!".to_owned(),
            _ => format!("{} of {all} are safe", tally.safe),
        };
        for (label, text) in [
            (self.safe, format!("Safe {} / {all}", tally.safe)),
            (self.lost, format!("Lost {}", tally.lost)),
            (self.hint, hint.to_owned()),
            (self.verdict, verdict),
        ] {
            // A label that is not written is not looked at again.
            if cx.get_at::<Label>(label)?.text != text {
                cx.get_mut_at::<Label>(label)?.text = text;
            }
        }
        let breath = cx.simulation().aspect::<Leader>(self.leader)?.breath();
        if cx.get_at::<ProgressBar>(self.breath)?.value != breath {
            cx.get_mut_at::<ProgressBar>(self.breath)?.value = breath;
        }
        Ok(cx.world_mut().set_active(self.dawn, tally.is_over())?)
    }
}
