//! Tests of the public API.

mod changes;
mod cursor;
mod determinism;
mod entities;
mod fixture;
mod history;
mod model;
mod outlines;
mod queries;
mod schedule;
mod singletons;
mod snapshots;
mod soundness;
