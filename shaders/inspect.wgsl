// Shows an intermediate texture in place of the picture.

#include "fullscreen.wgsl"
#include "srgb.wgsl"
#include "surface.wgsl"
#include "view.wgsl"

#if WHOLE_NUMBERS
@group(3) @binding(0) var shown: texture_2d<u32>;
#else
@group(3) @binding(0) var shown: texture_2d<f32>;
#end

// White at the eye, half way at 10 m, black where there is nothing.
fn shade_distance(metres: f32) -> vec3f {
    return vec3f(select(0.0, 10.0 / (10.0 + metres), metres > 0.0));
}

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let stored = textureLoad(shown, vec2i(clip.xy * view.inverse_size * vec2f(textureDimensions(shown))), 0);
    let texel = vec4f(stored);
    var encoded = texel.rgb;
#if LABEL
    encoded = fract(dot(texel.rgb, vec3f(1.0, 7.0, 31.0)) * vec3f(0.618, 0.7549, 0.5698));
#end
#if COLOR
    encoded = encode_srgb(texel.rgb);
#end
#if LIGHT
    encoded = encode_srgb(texel.rgb / (1.0 + texel.rgb));
#end
#if NORMAL
    encoded = select(decode_normal(texel.xy) * 0.5 + 0.5, vec3f(0.0), all(texel == vec4f(0.0)));
#end
#if DISTANCE
    encoded = shade_distance(bitcast<f32>(stored.x));
#end
#if DEPTH
    encoded = vec3f(sqrt(sqrt(texel.x)));
#end
#if GREY
    encoded = texel.rrr;
#end
    return vec4f(decode_srgb(saturate(encoded)), 1.0);
}
