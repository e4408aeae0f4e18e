//! Shows how a generation tells a stale id from the next user of its slot.

use std::num::NonZeroU32;

use windback_ids::{Entity, Ref};

struct Texture;

fn main() {
    let first = Entity::new(7, NonZeroU32::MIN);
    let second = Entity::new(first.index(), first.generation().saturating_add(1));
    println!("{first} and {second} share a slot; equal: {}", first == second);

    let bark = Ref::<Texture>::new("bark");
    let watcher = bark.downgrade();
    println!("{bark} is in use: {}", watcher.is_alive());
    drop(bark);
    println!("and once dropped: {}", watcher.is_alive());
}
