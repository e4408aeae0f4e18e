// The camera. Positions in shaders are relative to the eye, along the world's axes, so that they
// keep their precision far from the origin.

struct View {
    clip_from_relative: mat4x4f,
    eye: vec3f,
    // Light is multiplied by this before it is stored, so that sunlight fits in 16-bit floats.
    exposure: f32,
    forward: vec3f,
    // 1 for a perspective camera, 0 for an orthographic one.
    perspective: f32,
    // From the centre of the picture to its right edge; in perspective, at a depth of 1 m.
    right: vec3f,
    // 2.2 over the camera's gamma.
    gamma_power: f32,
    // From the centre of the picture to its top edge, likewise.
    up: vec3f,
    // In metres.
    near: f32,
    // In pixels.
    size: vec2f,
    inverse_size: vec2f,
    // In seconds.
    time: f32,
}

@group(1) @binding(0) var<uniform> view: View;
@group(1) @binding(7) var nearest_sampler: sampler;

// The largest value that the light buffer is given, with room for a stage to add to it.
const MAX_LIGHT: f32 = 30000.0;
const PI: f32 = 3.14159265;

// The texel at `uv`, clamped to the edge. A software rasteriser does this faster than
// `textureLoad`, for which it looks up a mip level in every lane.
fn texel_at(source: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(source, nearest_sampler, uv, 0.0);
}

fn offset_across_view(pixel: vec2f) -> vec3f {
    let ndc = pixel * view.inverse_size * 2.0 - 1.0;
    return view.right * ndc.x - view.up * ndc.y;
}

// The point that `pixel` shows at `depth` metres along the camera's axis.
fn position_at(pixel: vec2f, depth: f32) -> vec3f {
    return view.forward * depth + offset_across_view(pixel) * (view.perspective * depth + (1.0 - view.perspective));
}

// The unit direction in which `pixel` looks.
fn ray_through(pixel: vec2f) -> vec3f {
    return normalize(view.forward + offset_across_view(pixel) * view.perspective);
}
