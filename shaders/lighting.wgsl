// Lights the G-buffer: sky, suns and lamps in one pass.

#include "fog.wgsl"
#include "fullscreen.wgsl"
#include "shade.wgsl"

@group(3) @binding(0) var albedo: texture_2d<f32>;
@group(3) @binding(1) var normal: texture_2d<f32>;
@group(3) @binding(2) var linear_depth: texture_2d<u32>;
#if OCCLUSION
@group(3) @binding(3) var occlusion: texture_2d<f32>;
#end

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let uv = clip.xy * view.inverse_size;
    let packed = texel_at(normal, uv);
    var surface = unpack_surface(texel_at(albedo, uv), packed);
#if OCCLUSION
    surface.occlusion *= texel_at(occlusion, uv).x;
#end
    let depth = bitcast<f32>(textureLoad(linear_depth, vec2i(clip.xy), 0).x);
    var blinn_phong = false;
#if BLINN_PHONG
    blinn_phong = is_blinn_phong(packed);
#end
    let light = shade(surface, shading_of(surface, blinn_phong, -ray_through(clip.xy)), clip.xy, depth);
    let fog = fog_before(clip.xy, depth);
    var alpha = 1.0;
#if OVER_EMISSION
    // The blend multiplies what the surface gives off by this.
    alpha = fog.a;
#end
    return vec4f(min(light * fog.a + fog.rgb, vec3f(MAX_LIGHT)), alpha);
}
