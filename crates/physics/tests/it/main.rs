//! The crate as its users see it. Expected values come from mechanics.

mod bad_input;
mod bench;
mod bodies;
mod bouncing;
mod character;
mod debug_lines;
mod determinism;
mod editing;
mod events;
mod flat;
mod free_motion;
mod friction;
mod joint_editing;
mod joint_motion;
mod joint_quality;
mod queries;
mod sensors;
mod shapes;
mod stacking;
