use super::*;

/// A machine on which every command but the failing one succeeds.
#[derive(Default)]
struct Fake {
    signs: Vec<Sign>,
    is_root: bool,
    is_ci: bool,
    answer: bool,
    failing: &'static str,
    /// What was said, asked and run, in order.
    log: Vec<String>,
}

impl Fake {
    fn with(programs: &[&'static str]) -> Self {
        Self { signs: programs.iter().copied().map(Sign::Program).collect(), ..Self::default() }
    }

    fn ran(&self) -> Vec<&str> {
        self.log.iter().filter_map(|entry| entry.strip_prefix("$ ")).collect()
    }

    fn was_asked(&self) -> bool {
        self.log.iter().any(|entry| entry == "?")
    }
}

impl Machine for Fake {
    fn has(&self, sign: Sign) -> bool {
        self.signs.contains(&sign)
    }

    fn is_root(&self) -> bool {
        self.is_root
    }

    fn is_ci(&self) -> bool {
        self.is_ci
    }

    fn say(&mut self, text: &str) {
        self.log.push(text.trim().to_owned());
    }

    fn agrees(&mut self) -> bool {
        self.log.push("?".to_owned());
        self.answer
    }

    fn run(&mut self, command: &str) -> bool {
        self.log.push(format!("$ {command}"));
        !command.split(' ').any(|word| word == self.failing)
    }
}

#[test]
fn root_installs_at_once_with_each_package_manager() {
    for (program, expected) in [
        ("apt-get", "apt-get update; apt-get install -y --no-install-recommends xdotool xvfb"),
        ("dnf", "dnf install -y xdotool xorg-x11-server-Xvfb"),
        ("pacman", "pacman -S --needed --noconfirm xdotool xorg-server-xvfb"),
        ("zypper", "zypper --non-interactive install xdotool xorg-x11-server-Xvfb"),
    ] {
        let mut machine = Fake { is_root: true, ..Fake::with(&[program, "sudo"]) };
        install(&mut machine, &[Purpose::Testing]).unwrap();
        assert_eq!((machine.ran().join("; ").as_str(), machine.was_asked()), (expected, false));
    }
}

#[test]
fn ci_installs_at_once_and_never_waits_for_a_password() {
    let mut machine = Fake { is_ci: true, ..Fake::with(&["dnf", "sudo", "Xvfb"]) };
    install(&mut machine, &[Purpose::Testing]).unwrap();
    assert_eq!(
        (machine.ran(), machine.was_asked()),
        (vec!["sudo -n dnf install -y xdotool"], false)
    );
}

#[test]
fn a_user_sees_the_command_and_is_asked_before_it_runs() {
    let mut machine = Fake { answer: true, ..Fake::with(&["dnf", "doas", "Xvfb"]) };
    install(&mut machine, &[Purpose::Testing]).unwrap();
    let command = "doas dnf install -y xdotool";
    assert_eq!(
        machine.log[..4],
        ["These are missing: xdotool.", command, "?", &format!("$ {command}")]
    );
}

#[test]
fn nothing_runs_when_the_user_declines_or_cannot_become_root() {
    for (programs, cause) in
        [(&["dnf", "sudo"][..], "nothing was installed"), (&["dnf"], "as root")]
    {
        let mut machine = Fake::with(programs);
        assert!(install(&mut machine, &[Purpose::Testing]).unwrap_err().contains(cause));
        assert!(machine.ran().is_empty() && machine.log[1].contains("dnf install"));
    }
}

#[test]
fn with_an_unknown_package_manager_what_is_missing_is_named() {
    let mut machine = Fake { is_root: true, ..Fake::default() };
    let cause = install(&mut machine, &[Purpose::Drawing]).unwrap_err();
    assert!(cause.contains("libEGL.so.1") && !cause.contains("Xvfb"), "{cause}");
    assert!(machine.ran().is_empty());
}

#[test]
fn nothing_is_said_or_done_when_nothing_is_missing() {
    let nvidia = ["libEGL.so.1", "libEGL_", "libEGL_nvidia"].map(Sign::Library);
    let mut machine = Fake { signs: nvidia.into(), ..Fake::default() };
    install(&mut machine, &[Purpose::Drawing]).unwrap();
    assert!(machine.log.is_empty());
}

#[test]
fn the_build_needs_development_files_and_not_only_the_libraries() {
    let mut machine = Fake { is_root: true, ..Fake::with(&["apt-get"]) };
    machine.signs.extend(["libudev.so.1", "libasound.so.2"].map(Sign::Library));
    install(&mut machine, &[Purpose::Building]).unwrap();
    assert!(
        machine.ran()[1].ends_with(" libasound2-dev libudev-dev pkg-config"),
        "{:?}",
        machine.ran()
    );
}

#[test]
fn a_failed_install_is_an_error_but_a_failed_refresh_is_not() {
    let attempt = |failing| {
        let mut machine = Fake { is_root: true, failing, ..Fake::with(&["apt-get"]) };
        install(&mut machine, &[Purpose::WebAssembly])
    };
    assert_eq!(attempt("update"), Ok(()));
    assert!(attempt("install").unwrap_err().contains("nodejs` failed"));
}
