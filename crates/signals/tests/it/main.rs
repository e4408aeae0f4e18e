//! The public behaviour of both forms of signals.

mod bus;
mod data;
