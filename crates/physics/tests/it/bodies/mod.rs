//! What a body can be asked to do, beyond moving and colliding.

mod continuous;
mod gravity;
mod layers;
mod locks;
mod mass_frames;
mod origin;
mod sleep;
