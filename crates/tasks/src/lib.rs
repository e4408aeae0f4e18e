#![doc = include_str!("../README.md")]

mod pool;
#[cfg_attr(target_family = "wasm", path = "workers_web.rs")]
mod workers;

pub use pool::TaskPool;
