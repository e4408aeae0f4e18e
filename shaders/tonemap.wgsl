// From exposed light to display colours.

#include "fullscreen.wgsl"
#include "view.wgsl"

@group(3) @binding(0) var light: texture_2d<f32>;

// Colours whose brightest channel is below this are shown as they are.
const KNEE: f32 = 0.6;

// Leaves the knee at a slope of 1, and bends toward 1.
fn shoulder(x: vec4f) -> vec4f {
    let room = 1.0 - KNEE;
    return min(x, 1.0 - room * room / (max(x - KNEE, vec4f(0.0)) + room));
}

// Bending each channel alone turns every bright colour to yellow, cyan or magenta, and keeping the
// hue exactly turns fire pink. This goes half way, and pales what is very bright.
fn neutral(color: vec3f) -> vec3f {
    let peak = max(max(color.r, color.g), max(color.b, KNEE));
    let bent = shoulder(vec4f(color, peak));
    let mixed = 0.5 * (bent.rgb + color * (bent.a / peak));
    return mix(vec3f(bent.a), mixed, 1.0 / (1.0 + 0.04 * (peak - bent.a)));
}

// Adds up to half a step of 8-bit sRGB either way, in a pattern too fine to see, to hide banding.
fn dither(color: vec3f, pixel: vec2f) -> vec3f {
    let root = sqrt(color);
    // The slope of the sRGB decoding curve, to within a tenth.
    let slope = max(root * (1.6 + 0.7 * root), vec3f(1.0 / 12.92));
    return color + slope * ((fract(dot(pixel, vec2f(0.7548777, 0.5698403))) - 0.5) * (0.96 / 255.0));
}

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    var color = max(texel_at(light, clip.xy * view.inverse_size).rgb, vec3f(0.0));
#if NEUTRAL
    color = neutral(color);
#end
#if REINHARD
    color /= 1.0 + color;
#end
    color = min(color, vec3f(1.0));
#if GAMMA
    color = pow(max(color, vec3f(1e-20)), vec3f(view.gamma_power));
#end
    return vec4f(dither(color, clip.xy), 1.0);
}
