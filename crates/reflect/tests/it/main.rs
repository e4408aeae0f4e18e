//! Reflection, reading and writing, on one type that has a field of every kind.

mod errors;
mod files;
mod reading;
mod sample;
mod schemas;
mod tables;
mod writing;
