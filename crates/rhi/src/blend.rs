//! How a shader's output (the source) is mixed with a target (the destination).

/// What a colour is multiplied by before it is mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendFactor {
    /// 0.
    Zero,
    /// 1.
    One,
    /// The source.
    Src,
    /// 1 - the source.
    OneMinusSrc,
    /// The source's alpha.
    SrcAlpha,
    /// 1 - the source's alpha.
    OneMinusSrcAlpha,
    /// The destination.
    Dst,
    /// 1 - the destination.
    OneMinusDst,
    /// The destination's alpha.
    DstAlpha,
    /// 1 - the destination's alpha.
    OneMinusDstAlpha,
}

/// How source and destination are combined. Factors are given source first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendOp {
    /// Source + destination.
    Add(BlendFactor, BlendFactor),
    /// Source - destination.
    Subtract(BlendFactor, BlendFactor),
    /// Destination - source.
    ReverseSubtract(BlendFactor, BlendFactor),
    /// The lesser.
    Min,
    /// The greater.
    Max,
}

/// A blend equation for colour and one for alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blend {
    /// For red, green and blue.
    pub color: BlendOp,
    /// For alpha.
    pub alpha: BlendOp,
}

use BlendFactor::{Dst, One, OneMinusSrcAlpha, SrcAlpha, Zero};

impl Blend {
    /// Lays a source with straight alpha over the destination.
    pub const ALPHA: Self =
        Self::new(BlendOp::Add(SrcAlpha, OneMinusSrcAlpha), BlendOp::Add(One, OneMinusSrcAlpha));
    /// Lays a source that is already multiplied by its alpha over the destination.
    pub const PREMULTIPLIED: Self =
        Self::new(BlendOp::Add(One, OneMinusSrcAlpha), BlendOp::Add(One, OneMinusSrcAlpha));
    /// Adds, as light does.
    pub const ADD: Self = Self::new(BlendOp::Add(One, One), BlendOp::Add(One, One));
    /// Multiplies the colour, as a filter does, and keeps the destination's alpha.
    pub const MULTIPLY: Self = Self::new(BlendOp::Add(Dst, Zero), BlendOp::Add(Zero, One));

    /// Any other blend.
    pub const fn new(color: BlendOp, alpha: BlendOp) -> Self {
        Self { color, alpha }
    }
}
