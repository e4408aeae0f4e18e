//! The fill-container demo on Rapier. It takes the flags of any game, and has a window with the
//! feature `picture`.

fn main() -> windback::prelude::Result {
    peers_swap::on_rapier(fill_container::app()).run()
}
