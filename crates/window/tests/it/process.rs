//! A process can run one window loop, and finds its display in its environment. So each test runs
//! its body in a copy of the test program.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

const INSIDE: &str = "WINDBACK_TEST_INSIDE";

/// Runs `body` with no display but what `variables` name. `test` is the calling test's path.
pub(crate) fn isolated(test: &str, variables: &[(&str, &str)], body: impl FnOnce()) {
    if std::env::var_os(INSIDE).is_some() {
        return body();
    }
    let mut copy = Command::new(std::env::current_exe().unwrap());
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "WINIT_X11_SCALE_FACTOR"] {
        copy.env_remove(name);
    }
    let output = copy
        .args(["--exact", test])
        .env(INSIDE, "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && text.contains("1 passed"), "{text}");
}

/// Runs `body` on a new 800x600 X server, with no window manager.
pub(crate) fn on_xvfb(test: &str, variables: &[(&str, &str)], body: impl FnOnce()) {
    if std::env::var_os(INSIDE).is_some() {
        return body();
    }
    let server = Command::new("Xvfb")
        .args(["-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut server = Server(server.expect("Xvfb is installed (Debian: xvfb)"));
    let mut number = String::new();
    BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
    assert!(!number.is_empty(), "Xvfb did not start");
    let display = format!(":{}", number.trim());
    isolated(test, &[variables, &[("DISPLAY", &display)]].concat(), body);
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        // Asked politely, it removes its socket.
        let asked = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
        if !asked.is_ok_and(|status| status.success()) {
            self.0.kill().ok();
        }
        self.0.wait().ok();
    }
}
