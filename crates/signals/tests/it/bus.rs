use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use windback_signals::{Bus, CascadeLimit, Emitter, Receiver};

type Log = Vec<(char, u32)>;

fn logger(bus: &Bus<Log>, tag: char) -> Receiver<u32, Log> {
    bus.receiver(move |log, value| log.push((tag, *value)))
}

fn deliver(bus: &mut Bus<Log>) -> Log {
    let mut log = Log::new();
    bus.deliver(&mut log).unwrap();
    log
}

#[test]
fn many_emitters_reach_many_receivers_in_order() {
    let mut bus = Bus::new();
    let (a, b) = (bus.emitter("a"), bus.emitter("b"));
    let (x, y) = (logger(&bus, 'x'), logger(&bus, 'y'));
    for (emitter, receiver) in [(&a, &x), (&a, &y), (&b, &y), (&b, &x), (&b, &x)] {
        emitter.connect(receiver).unwrap();
    }
    b.emit(1);
    a.emit(2);
    assert_eq!(deliver(&mut bus), [('y', 1), ('x', 1), ('x', 2), ('y', 2)]);
    assert!(a.disconnect(&x));
    a.emit(3);
    assert_eq!(deliver(&mut bus), [('y', 3)]);
}

#[test]
fn dropping_a_receiver_disconnects_it_and_frees_its_handler() {
    let mut bus = Bus::<Log>::new();
    let captured = Arc::new(());
    let held = captured.clone();
    let receiver =
        bus.receiver(move |log, _: &u32| log.push(('x', Arc::strong_count(&held) as u32)));
    let emitter = bus.emitter("a");
    emitter.connect(&receiver).unwrap();
    emitter.emit(1);
    drop(receiver);
    assert_eq!(Arc::strong_count(&captured), 1);
    assert!(!emitter.is_connected());
    assert_eq!(deliver(&mut bus), []);
}

#[test]
fn a_dropped_emitters_last_signal_arrives() {
    let mut bus = Bus::new();
    let (emitter, receiver) = (bus.emitter("a"), logger(&bus, 'x'));
    emitter.connect(&receiver).unwrap();
    emitter.emit(1);
    drop(emitter);
    assert_eq!(deliver(&mut bus), [('x', 1)]);
}

#[test]
fn a_handler_can_drop_its_own_receiver() {
    struct Once(Option<Receiver<(), Once>>);
    let mut bus = Bus::<Once>::new();
    let (emitter, receiver) = (bus.emitter("a"), bus.receiver(|once, (): &()| once.0 = None));
    emitter.connect(&receiver).unwrap();
    emitter.emit(());
    emitter.emit(());
    assert_eq!(bus.deliver(&mut Once(Some(receiver))), Ok(1));
}

#[test]
fn an_end_can_travel_in_a_payload_that_is_dropped() {
    let mut bus = Bus::<()>::new();
    let carrier = bus.emitter::<Emitter<u32>>("carrier");
    carrier.emit(bus.emitter("unheard"));
    let receiver = bus.receiver(|(), _| {});
    carrier.connect(&receiver).unwrap();
    carrier.emit(bus.emitter("cancelled"));
    drop(receiver);
    assert_eq!(bus.deliver(&mut ()), Ok(0));
}

#[test]
fn a_loop_gives_an_error_that_names_the_signal() {
    let mut bus = Bus::<u32>::new();
    let ping = Arc::new(bus.emitter("ping"));
    let again = ping.clone();
    let receiver = bus.receiver(move |calls, (): &()| {
        *calls += 1;
        again.emit(());
    });
    ping.connect(&receiver).unwrap();
    ping.emit(());
    let mut calls = 0;
    assert_eq!(bus.deliver(&mut calls).unwrap_err().signal, "ping");
    assert_eq!(calls, 1001);
    assert_eq!(bus.deliver(&mut calls), Ok(0));
}

#[test]
fn another_threads_signals_are_no_cascade() {
    let mut bus = Bus::<Log>::new();
    bus.set_cascade_limit(CascadeLimit::default().with_depth(0));
    let (start, worker, log) = (bus.emitter("start"), bus.emitter("done"), logger(&bus, 'x'));
    worker.connect(&log).unwrap();
    let waits = bus.receiver(move |_, (): &()| {
        std::thread::scope(|scope| drop(scope.spawn(|| worker.emit(7))));
    });
    start.connect(&waits).unwrap();
    start.emit(());
    assert_eq!(deliver(&mut bus), [('x', 7)]);
}

#[test]
fn the_rest_is_delivered_after_a_handler_panics() {
    let mut bus = Bus::<Log>::new();
    let receiver = bus.receiver(|log, value: &u32| log.push(('x', 6 / value)));
    let emitter = bus.emitter("a");
    emitter.connect(&receiver).unwrap();
    emitter.emit(0);
    emitter.emit(2);
    assert!(catch_unwind(AssertUnwindSafe(|| deliver(&mut bus))).is_err());
    assert_eq!(deliver(&mut bus), [('x', 3)]);
}

#[test]
fn ends_of_different_buses_do_not_connect() {
    let (one, other) = (Bus::new(), Bus::new());
    let (emitter, receiver) = (one.emitter("a"), logger(&other, 'x'));
    assert_eq!(emitter.connect(&receiver).unwrap_err().signal, "a");
    assert!(!emitter.is_connected());
}
