//! Functions of `f32` that give the same bits on every platform, unlike the standard library's.
//!
//! Arithmetic and `sqrt` are exact everywhere and need no stand-in.

macro_rules! portable {
    ($($(#[$docs:meta])* $name:ident($($argument:ident),+) = $libm:ident;)+) => {$(
        $(#[$docs])*
        #[inline]
        pub fn $name($($argument: f32),+) -> f32 {
            libm::$libm($($argument),+)
        }
    )+};
}

portable! {
    /// The sine of an angle in radians.
    sin(angle) = sinf;
    /// The cosine of an angle in radians.
    cos(angle) = cosf;
    /// The tangent of an angle in radians.
    tan(angle) = tanf;
    /// The angle in `-π/2..=π/2` with this sine.
    asin(sine) = asinf;
    /// The angle in `0..=π` with this cosine.
    acos(cosine) = acosf;
    /// The angle in `-π/2..=π/2` with this tangent.
    atan(tangent) = atanf;
    /// The angle in `-π..=π` from the X axis to the point `(x, y)`.
    atan2(y, x) = atan2f;
    /// The hyperbolic tangent.
    tanh(x) = tanhf;
    /// `e` to the power `x`.
    exp(x) = expf;
    /// Two to the power `x`.
    exp2(x) = exp2f;
    /// The natural logarithm.
    ln(x) = logf;
    /// The logarithm to base two.
    log2(x) = log2f;
    /// The logarithm to base ten.
    log10(x) = log10f;
    /// `base` to the power `exponent`.
    powf(base, exponent) = powf;
    /// The cube root.
    cbrt(x) = cbrtf;
    /// The length of `(x, y)`, without overflow on the way.
    hypot(x, y) = hypotf;
}

/// The sine and cosine of an angle in radians.
#[inline]
pub fn sin_cos(angle: f32) -> (f32, f32) {
    libm::sincosf(angle)
}
