//! Mixing, buses and 3D sound.
