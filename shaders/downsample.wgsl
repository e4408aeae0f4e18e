// Draws a texture into one of half the size, smoothly.

#include "fullscreen.wgsl"

@group(3) @binding(0) var source: texture_2d<f32>;
@group(3) @binding(1) var source_sampler: sampler;

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(source));
    let uv = clip.xy / max(floor(size * 0.5), vec2f(1.0));
    let a = 0.75 / size;
    let b = vec2f(a.x, -a.y);
    return 0.25 * (textureSampleLevel(source, source_sampler, uv + a, 0.0)
        + textureSampleLevel(source, source_sampler, uv - a, 0.0)
        + textureSampleLevel(source, source_sampler, uv + b, 0.0)
        + textureSampleLevel(source, source_sampler, uv - b, 0.0));
}
