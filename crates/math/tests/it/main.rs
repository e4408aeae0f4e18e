//! Each type against geometry worked by hand, a published sequence or a brute-force twin.

mod color;
mod geometry;
mod random;
mod shape2d;
