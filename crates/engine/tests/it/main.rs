//! The standard plugins, from scene text to motion and pictures.

#[cfg(feature = "audio")]
mod audio;
mod characters;
mod colliders;
mod collision2d;
mod collision2d_games;
mod fades;
mod fixture;
mod joints;
mod lines;
mod loading;
mod materials;
mod models;
mod motion;
mod picking;
mod pictures;
mod prefabs;
mod rewind;
mod saves;
#[cfg(feature = "window")]
mod settings;
mod spatial;
mod sprites;
#[cfg(feature = "ui")]
mod statistics;
mod testing;
#[cfg(feature = "ui")]
mod text;
#[cfg(feature = "ui")]
mod ui;
mod viewports;
