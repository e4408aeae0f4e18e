// The camera's own space, in metres: X runs right and Y down, as pixels do, and Z ahead.

#include "view.wgsl"

// The width and height that a pixel covers at `depth`.
fn pixel_size_at(depth: f32) -> vec2f {
    let half_size = vec2f(length(view.right), length(view.up));
    return 2.0 * half_size * view.inverse_size * (view.perspective * depth + (1.0 - view.perspective));
}

fn camera_position_at(pixel: vec2f, depth: f32) -> vec3f {
    return vec3f((pixel - 0.5 * view.size) * pixel_size_at(depth), depth);
}

// From a direction along the world's axes.
fn camera_direction(world: vec3f) -> vec3f {
    return world * mat3x3f(normalize(view.right), -normalize(view.up), view.forward);
}
