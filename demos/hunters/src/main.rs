//! Runs the demo; the game itself is in the library, where its tests can reach it.

fn main() -> windback::prelude::Result {
    hunters::app().run()
}
