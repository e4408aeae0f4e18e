use windback_signals::{CascadeLimit, Signal, Signals};

const HIT: Signal<u32> = Signal::new("hit");
const DIED: Signal<u32> = Signal::new("died");

fn drain(signals: &mut Signals<char>) -> Vec<(char, u32)> {
    std::iter::from_fn(|| signals.pop())
        .map(Result::unwrap)
        .map(|delivery| (*delivery.to(), *delivery.payload().get().unwrap()))
        .collect()
}

fn wired(pairs: &[(char, char)]) -> Signals<char> {
    let mut signals = Signals::new();
    for &(from, to) in pairs {
        assert!(signals.connect(from, "hit", to, "on_hit"));
    }
    signals
}

#[test]
fn deliveries_follow_emission_order_then_connection_order() {
    let mut signals = wired(&[('b', 'z'), ('a', 'z'), ('b', 'x'), ('a', 'y')]);
    assert_eq!(signals.emit('b', HIT, 1), 2);
    signals.emit('a', HIT, 2);
    assert_eq!(signals.emit('a', DIED, 3), 0);
    assert_eq!(drain(&mut signals), [('z', 1), ('x', 1), ('z', 2), ('y', 2)]);
    let listed: Vec<_> = signals.connections().map(|c| (c.from, c.to)).collect();
    assert_eq!(listed, [('b', 'z'), ('a', 'z'), ('b', 'x'), ('a', 'y')]);
}

#[test]
fn a_connection_exists_once_for_each_handler() {
    let mut signals = wired(&[('a', 'b')]);
    assert!(!signals.connect('a', "hit", 'b', "on_hit"));
    assert!(signals.connect('a', "hit", 'b', "other"));
    assert_eq!(signals.emit('a', HIT, 0), 2);
}

#[test]
fn a_handlers_signal_waits_behind_those_already_queued() {
    let mut signals = wired(&[('a', 'b'), ('a', 'c'), ('b', 'd')]);
    signals.emit('a', HIT, 1);
    assert_eq!(*signals.pop().unwrap().unwrap().to(), 'b');
    signals.emit('b', HIT, 2);
    assert_eq!(drain(&mut signals), [('c', 1), ('d', 2)]);
}

#[test]
fn a_removed_endpoint_hears_nothing_but_its_last_words_arrive() {
    let mut signals = wired(&[('a', 'b'), ('b', 'a'), ('a', 'a'), ('b', 'c')]);
    signals.emit('a', HIT, 1);
    signals.emit('b', HIT, 2);
    signals.remove('a');
    assert!(!signals.is_connected('a', "hit"));
    assert_eq!(signals.connections().len(), 1);
    assert_eq!(signals.pending().count(), 2);
    assert_eq!(drain(&mut signals), [('b', 1), ('c', 2)]);
}

#[test]
fn a_key_used_again_gets_only_the_new_signals() {
    let mut signals = wired(&[('a', 'b')]);
    signals.emit('a', HIT, 1);
    signals.remove('b');
    signals.connect('a', "hit", 'b', "on_hit");
    signals.emit('a', HIT, 2);
    assert_eq!(drain(&mut signals), [('b', 2)]);
}

#[test]
fn disconnecting_cancels_what_is_queued_and_connecting_is_not_retroactive() {
    let mut signals = wired(&[('a', 'b'), ('a', 'c')]);
    signals.emit('a', HIT, 1);
    let mut copy = signals.clone();
    assert!(copy.disconnect('a', "hit", 'b', "on_hit"));
    assert!(!copy.disconnect('a', "hit", 'b', "on_hit"));
    copy.connect('a', "hit", 'd', "on_hit");
    assert_eq!(drain(&mut copy), [('c', 1)]);
    assert_eq!(drain(&mut signals), [('b', 1), ('c', 1)]);
    assert_eq!(signals.connections().map(|c| c.to).collect::<String>(), "bc");
}

#[test]
fn a_payload_is_not_made_for_nobody() {
    let mut signals = Signals::<u8, String>::default();
    assert_eq!(signals.emit_with(0, "hit", || unreachable!()), 0);
}

#[test]
fn a_payload_of_the_wrong_type_names_both_types() {
    let mut signals = wired(&[('a', 'b')]);
    signals.emit('a', HIT, 1);
    let error = signals.pop().unwrap().unwrap().payload().get::<f32>().unwrap_err();
    assert_eq!(error.to_string(), "the handler takes f32, but the signal carries u32");
}

/// Every receiver passes the signal on. Returns the deliveries made and the errors met.
fn echo(signals: &mut Signals<char>) -> (usize, Vec<String>) {
    let (mut calls, mut errors) = (0, Vec::new());
    while let Some(next) = signals.pop() {
        match next {
            Ok(delivery) => {
                calls += 1;
                signals.emit(*delivery.to(), HIT, 0);
            }
            Err(error) => errors.push(error.to_string()),
        }
    }
    (calls, errors)
}

#[test]
fn a_loop_is_cut_at_the_depth_limit_in_each_round() {
    let mut signals = wired(&[('a', 'b'), ('b', 'a')]);
    signals.set_cascade_limit(CascadeLimit::default().with_depth(10));
    for _ in 0..2 {
        signals.emit('a', HIT, 0);
        let (calls, errors) = echo(&mut signals);
        assert_eq!((calls, errors.len()), (11, 1));
        assert!(errors[0].starts_with("signal \"hit\" was dropped at depth 11"), "{errors:?}");
    }
}

#[test]
fn a_branching_loop_is_cut_by_its_size() {
    let mut signals = wired(&[('a', 'a'), ('a', 'b'), ('b', 'a'), ('b', 'b')]);
    signals.set_cascade_limit(CascadeLimit::default().with_deliveries(100));
    signals.emit('a', HIT, 0);
    let (calls, errors) = echo(&mut signals);
    assert_eq!((calls, errors.len()), (102, 1));
}

#[test]
fn signals_from_outside_handlers_are_no_cascade() {
    let mut signals = wired(&[('a', 'b')]);
    signals.set_cascade_limit(CascadeLimit::default().with_depth(0).with_deliveries(0));
    for value in 0..1000 {
        signals.emit('a', HIT, value);
    }
    let signals = std::thread::spawn(move || drain(&mut signals));
    assert_eq!(signals.join().unwrap().len(), 1000);
}
