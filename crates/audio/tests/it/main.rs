//! Each test renders the mix, and compares it with what the documented formulas give.

mod buses;
#[cfg(all(feature = "device", target_os = "linux"))]
mod device;
mod files;
mod fixture;
mod music;
mod voices;
