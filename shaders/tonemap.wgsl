// From exposed light to display colours.
//
// Alpha is coverage, and passes through. The colours are those that the picture has over black, so
// a glint on clear glass, or a glow beyond an object's edge, adds to whatever lies behind it.

#include "fullscreen.wgsl"
#include "view.wgsl"

@group(3) @binding(0) var light: texture_2d<f32>;
#if BLOOM
@group(3) @binding(1) var bloom: texture_2d<f32>;
@group(3) @binding(2) var linear_sampler: sampler;
// From a pixel to the bloom's coordinates, and the share of the light that is scattered.
@group(3) @binding(3) var<uniform> scatter: vec4f;
@group(3) @binding(4) var exposure: texture_2d<f32>;
#else
@group(3) @binding(1) var exposure: texture_2d<f32>;
#end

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

// The response of film, and of the eye's cones: an S on a scale of stops. It is x^1.5 / (x^1.5 + k),
// with the k that leaves middle grey, 0.18, as it is.
fn film_response(x: vec3f) -> vec3f {
    let power = x * sqrt(x);
    return power / (power + 0.3478969);
}

// A little of each channel leaks into the others, as between the layers of a film, so the purest
// light too ends at white. The curve then drags the middle channel toward the brightest, which
// turns orange to yellow; most of that is undone by putting it back where it lay between the others.
fn filmic(color: vec3f) -> vec3f {
    let leaked = mix(color, vec3f(dot(color, vec3f(1.0 / 3.0))), 0.06);
    let bent = film_response(leaked);
    let low = vec2f(min(min(leaked.r, leaked.g), leaked.b), min(min(bent.r, bent.g), bent.b));
    let span = vec2f(max(max(leaked.r, leaked.g), leaked.b), max(max(bent.r, bent.g), bent.b)) - low;
    let same_hue = low.y + (leaked - low.x) * (span.y / max(span.x, 1e-10));
    return mix(same_hue, bent, 0.25);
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
    let texel = texel_at(light, clip.xy * view.inverse_size);
    // Blending can take a half float to infinity.
    var color = clamp(texel.rgb, vec3f(0.0), vec3f(65504.0));
#if BLOOM
    color = mix(color, textureSampleLevel(bloom, linear_sampler, clip.xy * scatter.xy, 0.0).rgb, scatter.z);
#end
#if AUTO_EXPOSURE
    color *= texel_at(exposure, vec2f(0.5)).x;
#end
#if FILMIC
    color = filmic(color);
#end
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
    return vec4f(dither(color, clip.xy), saturate(texel.a));
}
