// Automatic exposure, in four small passes: METER the picture, average that into ZONES, ADAPT
// toward their mean, and KEEP the result for the next frame. Logarithms are to base 2: stops.

#include "fullscreen.wgsl"

struct Settings {
    // The least and the most that the exposure may be, in stops.
    limits: vec2f,
    // How much of the way this frame goes, when darkening and when brightening.
    shares: vec2f,
    // The log of the luminance that the mean is brought to.
    aim: f32,
    padding: f32,
    more_padding: vec2f,
}

@group(3) @binding(0) var<uniform> settings: Settings;

#if METER
@group(3) @binding(1) var light: texture_2d<f32>;
@group(3) @binding(2) var linear_sampler: sampler;

// The log of the luminance at `uv` times its weight, and the weight.
fn reading(uv: vec2f) -> vec2f {
    let texel = textureSampleLevel(light, linear_sampler, uv, 0.0);
    let seen = dot(texel.rgb, vec3f(0.2126, 0.7152, 0.0722));
    // The comparison drops a NaN, which would stay in the exposure for ever.
    let luminance = select(0.0, min(seen, 65000.0), seen > 0.0);
    // What would be black at any allowed exposure, such as outer space, has no say.
    let darkest = exp2(settings.aim - settings.limits.y - 4.0);
    let from_middle = uv - 0.5;
    let weight = saturate(luminance / darkest) * (1.0 - 1.8 * dot(from_middle, from_middle));
    return vec2f(log2(max(luminance, darkest)), 1.0) * weight;
}

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec2f {
    let sum = reading((clip.xy + vec2f(-0.375, -0.125)) / 64.0) + reading((clip.xy + vec2f(0.125, -0.375)) / 64.0)
        + reading((clip.xy + vec2f(0.375, 0.125)) / 64.0) + reading((clip.xy + vec2f(-0.125, 0.375)) / 64.0);
    return vec2f(sum.x / max(sum.y, 1e-20), sum.y);
}
#else
#if KEEP
@group(3) @binding(1) var next: texture_2d<u32>;

struct Kept {
    @location(0) exposure: f32,
    @location(1) last: u32,
}

@fragment
fn fs_main() -> Kept {
    let bits = textureLoad(next, vec2i(0), 0).x;
    return Kept(bitcast<f32>(bits), bits);
}
#else
@group(3) @binding(1) var readings: texture_2d<f32>;

// The weighted mean of 8 x 8 readings, and their whole weight.
fn mean_from(corner: vec2i) -> vec2f {
    var sum = vec2f(0.0);
    for (var index = 0; index < 64; index += 1) {
        let texel = textureLoad(readings, corner + vec2i(index & 7, index >> 3u), 0);
        sum += vec2f(texel.x, 1.0) * texel.y;
    }
    return vec2f(sum.x / max(sum.y, 1e-20), sum.y);
}
#end
#end

#if ZONES
@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec2f {
    return mean_from(vec2i(clip.xy) * 8);
}
#end

#if ADAPT
// The bits of the last frame's factor; 0 if there was no such frame.
@group(3) @binding(2) var last: texture_2d<u32>;

@fragment
fn fs_main() -> @location(0) u32 {
    let bits = textureLoad(last, vec2i(0), 0).x;
    let before = log2(select(bitcast<f32>(bits), 1.0, bits == 0u));
    let mean = mean_from(vec2i(0));
    // A picture that is all black leaves the exposure where it is.
    let wanted = clamp(select(before, settings.aim - mean.x, mean.y > 0.0), settings.limits.x, settings.limits.y);
    let share = select(settings.shares.x, settings.shares.y, wanted > before);
    return bitcast<u32>(exp2(mix(before, wanted, select(share, 1.0, bits == 0u))));
}
#end
