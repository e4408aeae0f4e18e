//! The renderer from outside: its work on the recording device, and its pictures on real drivers.

mod bad_input;
mod canvas;
mod cost;
mod custom;
mod custom_errors;
mod forward;
mod lighting;
mod lines;
mod materials;
mod objects;
mod picture;
mod post;
mod post_bloom;
mod post_film;
mod post_occlusion;
mod post_outline;
#[cfg(feature = "reflect")]
mod reflect;
mod rig;
mod shadows;
mod sky;
mod stages;
