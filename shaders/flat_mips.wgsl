// Makes a level of a flat image. A texel of level n is the mean of a square of 2^n pixels and of
// nothing else, so that a sprite can keep to the texels within its region.

#include "fullscreen.wgsl"

@group(3) @binding(0) var source: texture_2d<f32>;

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
#if FIRST
    let color = textureLoad(source, vec2i(clip.xy), 0);
    return vec4f(color.rgb * color.a, color.a);
#else
    let a = vec2i(clip.xy) * 2;
    let b = min(a + 1, vec2i(textureDimensions(source)) - 1);
    return 0.25 * (textureLoad(source, a, 0) + textureLoad(source, b, 0)
        + textureLoad(source, vec2i(a.x, b.y), 0) + textureLoad(source, vec2i(b.x, a.y), 0));
#end
}
