// Copies the light buffer for glass to show. Alpha becomes the depth in metres, which for the sky
// is nearly the most that a half float holds, and is 0 where nothing has been drawn.

#include "fullscreen.wgsl"
#include "view.wgsl"

@group(3) @binding(0) var light: texture_2d<f32>;
@group(3) @binding(1) var linear_depth: texture_2d<u32>;

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let color = texel_at(light, clip.xy * view.inverse_size);
    let depth = bitcast<f32>(textureLoad(linear_depth, vec2i(clip.xy), 0).x);
    return vec4f(color.rgb, select(60000.0, clamp(depth, 0.001, 60000.0), depth > 0.0) * color.a);
}
