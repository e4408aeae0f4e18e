//! Reflection, reading and writing, on one type that has a field of every kind.

mod errors;
mod reading;
mod sample;
mod tables;
mod writing;
