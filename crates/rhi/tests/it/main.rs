//! The device's behaviour and each of its errors, on the recording back end.

mod bind_groups;
mod fixture;
mod objects;
mod passes;
mod pipelines;
mod shaders;
mod statistics;
mod surface;
mod transfers;
