//! A small game, driven frame by frame.

mod app;
mod devices;
mod exactness;
mod fixture;
mod flow;
mod frames;
mod killed;
mod replays;
mod rewind;
mod saves;
