//! Records a few ticks of input as bytes, then plays them back with no map and no devices.

use windback_input::{
    ActionFrame, ActionNames, Actions, Binding, Collector, DecodeError, InputMap, Key, RawEvent,
};

const DT: f32 = 1.0 / 60.0;

fn main() -> Result<(), DecodeError> {
    let map = InputMap::new()
        .with("jump", Key::Space)
        .with("walk", Binding::axis2([Key::A, Key::D, Key::S, Key::W]));
    let ticks: [&[(Key, bool)]; 5] = [
        &[(Key::W, true)],
        &[(Key::D, true), (Key::Space, true), (Key::Space, false)],
        &[],
        &[(Key::W, false), (Key::D, false)],
        &[],
    ];

    let mut recording = Vec::new();
    map.names().encode(&mut recording);
    let mut collector = Collector::new(map);
    for events in ticks {
        for &(key, pressed) in events {
            collector.push(&RawEvent::Key { key, pressed });
        }
        collector.drain(DT).encode(&mut recording);
    }
    println!("{} ticks in {} bytes", ticks.len(), recording.len());

    let mut rest = recording.as_slice();
    let names = ActionNames::decode(&mut rest)?;
    let mut actions = Actions::new();
    while !rest.is_empty() {
        actions.advance(&ActionFrame::decode(&names, &mut rest)?, DT);
        println!("walk {}, jump {}", actions.get("walk").vec2(), actions.get("jump").pressed());
    }
    Ok(())
}
