// Ambient occlusion by horizons, after Jimenez, Wu, Pesce and Jarabo's method (GTAO): cut the sky
// above a point into slices through the line of sight, find the horizon on both sides in each, and
// integrate the cosine between the two.
//
// It runs at half size, where texel (x, y) stands for pixel (2x, 2y). The texels of a 4 x 4 tile
// look in different directions and at different distances, and the blur weighs them all alike.

#include "camera_space.wgsl"
#include "fullscreen.wgsl"
#include "surface.wgsl"

// The radius in metres comes first.
@group(3) @binding(0) var<uniform> settings: vec4f;
@group(3) @binding(1) var half_depth: texture_2d<u32>;
@group(3) @binding(2) var normals: texture_2d<f32>;

const SLICES: i32 = 3;
// On each side of a slice.
const STEPS: i32 = 6;
// As a share of the picture's height. Wider, the steps would miss too much, and so would the cache.
const MAX_RADIUS: f32 = 0.3;

struct Point {
    texel: vec2f,
    position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    radius: f32,
}

// The cosine of the angle from the eye to the horizon, if what lies `offset` texels away were all
// that stood on the tangent plane, whose own horizon is `level`.
fn horizon_at(point: Point, offset: vec2f, level: f32) -> f32 {
    let texel = clamp(floor(point.texel + offset + 0.5), vec2f(0.0), ceil(view.size * 0.5) - 1.0);
    let depth = bitcast<f32>(textureLoad(half_depth, vec2i(texel), 0).x);
    let toward = camera_position_at(texel * 2.0 + 0.5, depth) - point.position;
    let square = max(dot(toward, toward), 1e-20);
    let inverse = inverseSqrt(square);
    // What is out of reach casts nothing, so a thing in the foreground has no dark halo.
    let near = saturate(2.0 - 2.0 * square / (point.radius * point.radius));
    // A texel's middle lies off the slice, which on a slope looks like a rise. Its height above the
    // tangent plane has no such error, and is 0 all over a flat surface.
    let raised = saturate(dot(toward, point.normal) * inverse * 8.0 - 0.5);
    return mix(level, dot(toward, point.to_eye) * inverse, select(0.0, near * raised, depth > 0.0));
}

// Four times the cosine-weighted sky from the line of sight to each of two horizons, which are given
// as cosines. `tilt` is the cosine and sine of the normal's angle toward the first.
fn sky_between(horizons: vec2f, tilt: vec2f) -> f32 {
    let cosine = clamp(horizons, vec2f(-1.0), vec2f(1.0));
    let square_sine = 1.0 - cosine * cosine;
    let sides = tilt.x * square_sine + vec2f(tilt.y, -tilt.y) * (acos(cosine) - cosine * sqrt(square_sine));
    return 2.0 * (sides.x + sides.y);
}

// Where in a 4 x 4 tile's order a texel comes, from 0 to 15, with neighbours far apart.
fn bayer(texel: vec2u) -> u32 {
    let mixed = texel.x ^ texel.y;
    return ((mixed & 1u) << 3u) | ((texel.y & 1u) << 2u) | (mixed & 2u) | ((texel.y & 2u) >> 1u);
}

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) u32 {
    let texel = floor(clip.xy);
    let bits = textureLoad(half_depth, vec2i(texel), 0).x;
    if bits == 0u {
        return 255u;
    }
    let depth = bitcast<f32>(bits);
    let pixel = texel * 2.0 + 0.5;
    let pixel_size = pixel_size_at(depth);
    let position = camera_position_at(pixel, depth);
    let sight = vec3f(position.xy * (view.perspective / depth), 1.0);
    let to_eye = -normalize(sight);
    let stored = camera_direction(decode_normal(texel_at(normals, pixel * view.inverse_size).xy));
    // Smoothed and mapped normals can face away from the eye, which no visible surface does.
    let normal = normalize(stored + to_eye * max(0.001 - dot(stored, to_eye), 0.0));
    let radius = min(settings.x, MAX_RADIUS * view.size.y * pixel_size.y);
    let point = Point(texel, position, normal, to_eye, radius);

    let rank = bayer(vec2u(texel));
    let turn = (f32(rank) + 0.5) / 16.0;
    let first_axis = normalize(vec3f(1.0, 0.0, -sight.x));
    let second_axis = cross(to_eye, first_axis);
    // The sky that is seen, and the sky that would be with nothing in the way.
    var sky = vec2f(0.0);
    for (var slice = 0; slice < SLICES; slice += 1) {
        let angle = (f32(slice) + turn) * (PI / f32(SLICES));
        let across = first_axis * cos(angle) + second_axis * sin(angle);
        let reach = (across.xy - sight.xy * across.z) * radius / (2.0 * pixel_size);
        let one_texel = 1.0 / max(max(abs(reach.x), abs(reach.y)), 1.0);
        let tilt = vec2f(dot(normal, to_eye), dot(normal, across));
        let level = vec2f(-tilt.y, tilt.y) * inverseSqrt(dot(tilt, tilt));
        let stagger = fract(f32(rank + u32(slice) * 16u) * 0.618034);
        var horizons = level;
        for (var step = 0; step < STEPS; step += 1) {
            // The steps crowd near the point, where a thing of one size hides more of the sky.
            let share = (f32(step) + stagger) / f32(STEPS);
            let offset = reach * mix(one_texel, 1.0, share * share);
            horizons = max(horizons, vec2f(horizon_at(point, offset, level.x), horizon_at(point, -offset, level.y)));
        }
        sky += vec2f(sky_between(horizons, tilt), sky_between(level, tilt));
    }
    return (bits & 0xffffff00u) | u32(saturate(sky.x / sky.y) * 255.0 + 0.5);
}
