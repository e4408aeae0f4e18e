//! Real windows on an X server of the test's own, driven by xdotool. They need `xvfb` and `xdotool`.

#[cfg(target_os = "linux")]
mod input;
#[cfg(target_os = "linux")]
mod lifecycle;
#[cfg(target_os = "linux")]
mod probe;
#[cfg(target_os = "linux")]
mod process;
#[cfg(target_os = "linux")]
mod shape;
#[cfg(target_os = "linux")]
mod typing;
