//! Finding the display, and connecting to it.

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;

use crate::error::{Error, cause};

/// Whether there seems to be a display, so that a program can draw off-screen instead.
///
/// It opens nothing. On Linux and the BSDs it looks for the server that `WAYLAND_DISPLAY` or
/// `DISPLAY` names, and elsewhere it is always true. [`run`](crate::run) can still fail, as when
/// the server refuses the connection.
pub fn display_available() -> bool {
    platform::available()
}

pub(crate) fn connect() -> Result<EventLoop<()>, Error> {
    let mut builder = EventLoop::builder();
    platform::prepare(&mut builder)?;
    builder.build().map_err(|error| match error {
        EventLoopError::RecreationAttempt => Error::AlreadyRun,
        other => Error::NoDisplay(format!("{}{}", cause(&other), platform::ADVICE)),
    })
}

#[cfg(all(unix, not(any(target_vendor = "apple", target_os = "android", target_family = "wasm"))))]
mod platform {
    use std::path::{Path, PathBuf};

    use winit::event_loop::EventLoopBuilder;

    use crate::Error;

    pub(super) const ADVICE: &str = " (X11 needs a running server and the Debian packages \
        libx11-xcb1, libxcursor1 and libxi6; Wayland needs libwayland-client0)";

    enum Server {
        #[cfg(feature = "wayland")]
        Wayland,
        X11,
    }

    pub(super) fn available() -> bool {
        find_server().is_ok()
    }

    /// Chooses the server, lets the loop run on any thread, and looks for the libraries without
    /// which winit would panic.
    pub(super) fn prepare(builder: &mut EventLoopBuilder<()>) -> Result<(), Error> {
        use winit::platform::x11::EventLoopBuilderExtX11;
        let server = find_server()?;
        if xkbcommon_dl::xkbcommon_option().is_none() {
            return Err(Error::MissingLibrary {
                library: "libxkbcommon",
                package: "libxkbcommon0",
            });
        }
        match server {
            #[cfg(feature = "wayland")]
            Server::Wayland => {
                winit::platform::wayland::EventLoopBuilderExtWayland::with_wayland(builder)
            }
            Server::X11 if xkbcommon_dl::x11::xkbcommon_x11_option().is_none() => {
                return Err(Error::MissingLibrary {
                    library: "libxkbcommon-x11",
                    package: "libxkbcommon-x11-0",
                });
            }
            Server::X11 => builder.with_x11(),
        };
        builder.with_any_thread(true);
        Ok(())
    }

    fn find_server() -> Result<Server, Error> {
        let wayland = match variable("WAYLAND_DISPLAY") {
            #[cfg(feature = "wayland")]
            _ if variable("WAYLAND_SOCKET").is_some() => return Ok(Server::Wayland),
            None => "WAYLAND_DISPLAY is not set".to_owned(),
            Some(name) => match wayland_socket(&name).exists() {
                #[cfg(feature = "wayland")]
                true => return Ok(Server::Wayland),
                #[cfg(not(feature = "wayland"))]
                true => "this program was built without the `wayland` feature".to_owned(),
                false => format!("no Wayland server is at WAYLAND_DISPLAY={name}"),
            },
        };
        let x11 = match variable("DISPLAY") {
            None => "DISPLAY is not set".to_owned(),
            Some(name) if x11_seems_to_run(&name) => return Ok(Server::X11),
            Some(name) => format!("no X server is at DISPLAY={name}"),
        };
        Err(Error::NoDisplay(format!("{x11}, and {wayland}")))
    }

    fn variable(name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| !value.is_empty())
    }

    /// An absolute name replaces the folder, as the protocol asks.
    fn wayland_socket(name: &str) -> PathBuf {
        PathBuf::from(variable("XDG_RUNTIME_DIR").unwrap_or_default()).join(name)
    }

    /// It does not connect: an X server with no other client resets when one leaves, and drops
    /// whoever comes next.
    fn x11_seems_to_run(name: &str) -> bool {
        let Some((host, display)) = name.rsplit_once(':') else { return false };
        if !matches!(host, "" | "unix") {
            return true;
        }
        let socket = format!("/tmp/.X11-unix/X{}", display.split('.').next().unwrap_or_default());
        // A sandbox may hide the file and leave the abstract socket of the same name.
        let listed = |table: String| table.lines().any(|line| line.ends_with(&socket));
        Path::new(&socket).exists() || std::fs::read_to_string("/proc/net/unix").is_ok_and(listed)
    }
}

#[cfg(not(all(
    unix,
    not(any(target_vendor = "apple", target_os = "android", target_family = "wasm"))
)))]
mod platform {
    use winit::event_loop::EventLoopBuilder;

    pub(super) const ADVICE: &str = "";

    pub(super) fn available() -> bool {
        true
    }

    pub(super) fn prepare(_builder: &mut EventLoopBuilder<()>) -> Result<(), crate::Error> {
        #[cfg(windows)]
        winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(_builder, true);
        Ok(())
    }
}
