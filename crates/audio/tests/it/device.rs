//! The device, as ALSA configurations of our own stand in for it. ALSA reads those once for a
//! process, so each test runs itself again in another.

use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};
use windback_audio::{Mixer, Play};

use crate::fixture::*;

const CONFIGURATION: &str = "ALSA_CONFIG_PATH";
const IS_CHILD: &str = "WINDBACK_TEST_CHILD";

/// In the test's own process this runs the child, which must pass and print nothing to standard error.
fn is_child(test: &str, folder: &Path, configuration: &str) -> bool {
    if std::env::var_os(IS_CHILD).is_some() {
        return true;
    }
    let file = folder.join("alsa.conf");
    std::fs::write(&file, configuration).unwrap();
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.arg(test).env(IS_CHILD, "1").env(CONFIGURATION, file).output().unwrap();
    let [said, complained] =
        [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(said.contains("ok. 1 passed") && complained.is_empty(), "{said}{complained}");
    false
}

#[derive(Default)]
struct Counter(AtomicUsize);

impl Subscriber for Counter {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }
    fn event(&self, _: &Event<'_>) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }
    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn with_no_device_there_is_one_warning_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    if is_child("with_no_device", folder.path(), "pcm.default { type no_such_plugin }") {
        let counter = std::sync::Arc::new(Counter::default());
        tracing::subscriber::set_global_default(counter.clone()).unwrap();
        let mut mixer = Mixer::open();
        assert!(mixer.is_silent());
        assert_eq!(mixer.play(&steady(0.5), Play::default()), Ok(None));
        assert_eq!(counter.0.load(Ordering::Relaxed), 1);
    }
}

#[test]
fn a_device_is_given_the_mix() {
    let folder = tempfile::tempdir().unwrap();
    // It takes samples as fast as they come, so only those that are not silent are kept.
    let heard = folder.path().join("heard");
    let sink = format!("|tr -d '\\\\000' >{}", heard.display());
    let device =
        format!(r#"pcm.default {{ type file; slave.pcm {{ type null }}; file "{sink}" }}"#);
    if is_child("a_device_is_given", folder.path(), &device) {
        let mut mixer = Mixer::open();
        let voice = play(&mut mixer, &steady(0.5), Play::default());
        assert!((0..10_000).any(|_| {
            std::thread::sleep(Duration::from_millis(2));
            !mixer.is_playing(voice)
        }));
    } else {
        // Of the four bytes of 0.5, one is not zero. The child's pipes close when `tr` has ended.
        let halves = std::fs::read(heard).unwrap().iter().filter(|&&byte| byte == 0x3f).count();
        assert!(halves > 44_100, "{halves}");
    }
}
