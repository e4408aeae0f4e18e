// The lights of a view. Lamps (point and spot lights) are sorted by depth and binned twice, as
// one bit a lamp: by screen tile and by depth slice. A point is lit by the lamps in both its bins.

#include "view.wgsl"
#if LAMP_SHADOWS
#include "shadows.wgsl"
#end

const MAX_SUNS: u32 = 4u;

struct Lights {
    // Unit vectors toward the directional lights.
    to_sun: array<vec4f, MAX_SUNS>,
    // Exposed illuminance.
    sun_color: array<vec4f, MAX_SUNS>,
    sun_count: u32,
    // Words in one bin.
    words: u32,
    // A tile is 2 to this power pixels wide.
    tile_shift: u32,
    tile_columns: u32,
    // The slice of a depth is sqrt(depth) * slice_scale + slice_bias, up to last_slice.
    slice_scale: f32,
    slice_bias: f32,
    last_slice: f32,
    // The word at which the slices start. Each has one more word in front: its range of words in use.
    slices_start: u32,
    // One row of `lamps`, as a share of its height.
    lamp_row: f32,
}

@group(1) @binding(2) var<uniform> lights: Lights;
// A row for each 32 lamps, three texels a lamp: position and 1 / range²; exposed intensity in
// candela and the cone's offset; the cone's axis times its scale, and its number among the
// lamps with shadows, from 1.
@group(1) @binding(3) var lamps: texture_2d<f32>;
@group(1) @binding(4) var lamp_bins: texture_2d<u32>;

const BIN_WORDS_PER_ROW: u32 = 1024u;

fn bin_word(index: u32) -> u32 {
    return textureLoad(lamp_bins, vec2u(index % BIN_WORDS_PER_ROW, index / BIN_WORDS_PER_ROW), 0).x;
}

struct Bins {
    tile: u32,
    slice: u32,
    first_word: u32,
    last_word: u32,
}

fn bins_at(pixel: vec2u, depth: f32) -> Bins {
    let tile = (pixel.y >> lights.tile_shift) * lights.tile_columns + (pixel.x >> lights.tile_shift);
    let slice = clamp(sqrt(depth) * lights.slice_scale + lights.slice_bias, 0.0, lights.last_slice);
    let start = lights.slices_start + u32(i32(slice)) * (lights.words + 1u);
    let range = bin_word(start);
    return Bins(tile * lights.words, start + 1u, range & 0xffffu, range >> 16u);
}

// OpenGL 3.3 cannot count bits, but the exponent of a power of two is its bit's index.
fn lowest_bit(mask: u32) -> u32 {
    let power = bitcast<i32>(mask & (~mask + 1u));
    return ((bitcast<u32>(f32(power)) >> 23u) - 127u) & 31u;
}

struct Incoming {
    to_light: vec3f,
    illuminance: vec3f,
}

fn lamp_at(word: u32, bit: u32, position: vec3f, normal: vec3f) -> Incoming {
    let uv = vec2f(f32(i32(bit)) / 32.0, (f32(i32(word)) + 0.5) * lights.lamp_row);
    let place = texel_at(lamps, uv + vec2f(0.5 / 96.0, 0.0));
    let color = texel_at(lamps, uv + vec2f(1.5 / 96.0, 0.0));
    let offset = place.xyz - position;
    // A lamp is 1 cm across, so that what touches it is not infinitely bright.
    let distance2 = max(dot(offset, offset), 1e-4);
    let inverse_distance = inverseSqrt(distance2);
    let to_light = offset * inverse_distance;
    let reach2 = distance2 * place.w;
    var fade = max(1.0 - reach2 * reach2, 0.0) * inverse_distance;
#if SPOTS
    let cone = texel_at(lamps, uv + vec2f(2.5 / 96.0, 0.0));
    fade *= saturate(color.w - dot(cone.xyz, to_light));
#end
    var share = fade * fade;
#if LAMP_SHADOWS
    if cone.w > 0.0 && share > 0.0 {
        share *= lamp_visibility(i32(cone.w) - 1, -offset, normal, to_light);
    }
#end
    return Incoming(to_light, color.rgb * share);
}
