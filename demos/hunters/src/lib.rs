//! A game seen from above: gather sheep with a lantern, and lead them past the wolves to their pen.

mod gait;
mod hud;
mod hunter;
mod leader;
mod night;
mod sheep;

pub use night::Tally;
use windback::prelude::*;

/// The layers of `Collider2d`, as the scene uses them. It also has 8 for the leader and 16 for zones.
mod layer {
    pub(crate) const WALLS: u32 = 1;
    pub(crate) const SHEEP: u32 = 2;
    pub(crate) const HUNTERS: u32 = 4;
    /// The pen's gate, which stops hunters coming in and sheep going out.
    pub(crate) const GATE: u32 = 32;
    pub(crate) const PENNED: u32 = 64;
}

/// The game, ready to run or to test.
pub fn app() -> App {
    use Key::{A, ArrowDown, ArrowLeft, ArrowRight, ArrowUp, D, S, W};

    let mut app = App::standard();
    app.assets(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))
        .singleton(Tally::default())
        .component::<gait::Mud>()
        .aspect::<night::Night>()
        .aspect::<night::Puff>()
        .aspect::<leader::Leader>()
        .aspect::<sheep::Sheep>()
        .aspect::<hunter::Hunter>()
        .aspect::<hud::Hud>()
        .aspect::<hud::Pointer>()
        .command(leader::lead)
        .bind("walk", Binding::axis2([A, D, S, W]))
        .bind("walk", Binding::axis2([ArrowLeft, ArrowRight, ArrowDown, ArrowUp]))
        .bind("shout", Key::Space)
        .bind("shout", MouseButton::Left)
        .bind("again", Key::R)
        .scene("hunters.scene.ron");
    app
}
