// Marks silhouettes and creases, one pixel wide, by Sobel's operators on depth and on normals.

#include "camera_space.wgsl"
#include "fullscreen.wgsl"
#include "surface.wgsl"

// The least step in depth, as a share of the picture's height; the least distance between normals.
@group(3) @binding(0) var<uniform> settings: vec4f;
@group(3) @binding(1) var linear_depth: texture_2d<u32>;
@group(3) @binding(2) var normals: texture_2d<f32>;

// The normal at `pixel`, and how far it lies behind `middle`, in a measure that is linear across any
// plane: by depth in an orthographic view, and by its inverse in perspective.
fn look_at(pixel: vec2f, middle: f32) -> vec4f {
    let depth = bitcast<f32>(textureLoad(linear_depth, vec2i(clamp(pixel, vec2f(0.5), view.size - 0.5)), 0).x);
    let behind = (depth - middle) * select(1.0, middle / depth, view.perspective > 0.5);
    return vec4f(decode_normal(texel_at(normals, pixel * view.inverse_size).xy), select(1e25, behind, depth > 0.0));
}

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) f32 {
    let depth = bitcast<f32>(textureLoad(linear_depth, vec2i(clip.xy), 0).x);
    if depth == 0.0 {
        return 0.0;
    }
    let up_left = look_at(clip.xy + vec2f(-1.0, -1.0), depth);
    let up = look_at(clip.xy + vec2f(0.0, -1.0), depth);
    let up_right = look_at(clip.xy + vec2f(1.0, -1.0), depth);
    let left = look_at(clip.xy + vec2f(-1.0, 0.0), depth);
    let middle = vec4f(decode_normal(texel_at(normals, clip.xy * view.inverse_size).xy), 0.0);
    let right = look_at(clip.xy + vec2f(1.0, 0.0), depth);
    let down_left = look_at(clip.xy + vec2f(-1.0, 1.0), depth);
    let down = look_at(clip.xy + vec2f(0.0, 1.0), depth);
    let down_right = look_at(clip.xy + vec2f(1.0, 1.0), depth);

    let across = 0.25 * (up_right - up_left + 2.0 * (right - left) + down_right - down_left);
    let downward = 0.25 * (down_left - up_left + 2.0 * (down - up) + down_right - up_right);

    // The gradient of depth is large on any floor that is seen at a glance, so it is only the bar
    // that the second difference must clear. That is 0 on a plane, less than the gradient on the
    // facets of rolling ground, positive on the near side of a step, and negative on the far side.
    let slope = 0.4 * abs(vec2f(across.w, downward.w));
    let is_inside = (clip.xy > vec2f(1.0)) & (clip.xy < view.size - 1.0);
    let bend = select(vec2f(0.0), vec2f(left.w + right.w, up.w + down.w), is_inside);
    let least = max(pixel_size_at(depth).y * max(settings.x * view.size.y, 3.0), depth * 1e-5);
    if any(bend > least + slope) || max(max(left.w, right.w), max(up.w, down.w)) > 1e24 {
        return 1.0;
    }
    // A higher bar, so that where a step dwindles into a crease the line has no gap.
    if any(-bend > 2.5 * (least + slope)) {
        return 0.0;
    }

    // Both sides of a crease have its gradient. The line goes to the one that faces some fixed way
    // more. A tight curve has a gradient too, but its middle is like the mean of its sides.
    let gradient = max(length(across.xyz), length(downward.xyz));
    let odd = 4.0 * middle.xyz - left.xyz - right.xyz - up.xyz - down.xyz;
    let is_crease = gradient > settings.y && length(odd) > 0.5 * settings.y;
    return f32(is_crease && dot(odd, vec3f(0.31, 0.83, 0.47)) > 0.0);
}
