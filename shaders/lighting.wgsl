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

#if BUMPS
// From the point at `pixel` to the one beside it, on whichever side is nearer to it in depth.
fn along_surface(pixel: vec2f, depth: f32, step: vec2f) -> vec3f {
    let ahead = textureLoad(linear_depth, vec2i(min(pixel + step, view.size - 0.5)), 0).x;
    let behind = textureLoad(linear_depth, vec2i(max(pixel - step, vec2f(0.5))), 0).x;
    let depths = vec2f(bitcast<f32>(ahead), bitcast<f32>(behind));
    let is_inside = vec2(all(pixel + step < view.size), all(pixel - step > vec2f(0.0)));
    let gaps = select(vec2f(1e30), abs(depths - depth), is_inside);
    let side = select(vec2f(-1.0, depths.y), vec2f(1.0, depths.x), gaps.x < gaps.y);
    return (position_at(pixel + step * side.x, side.y) - position_at(pixel, depth)) * side.x;
}

// The G-buffer has only the mapped normal. On something a pixel wide, that is the better guess.
fn triangle_normal(pixel: vec2f, depth: f32, mapped: vec3f) -> vec3f {
    let area = cross(along_surface(pixel, depth, vec2f(0.0, 1.0)), along_surface(pixel, depth, vec2f(1.0, 0.0)));
    let found = area * inverseSqrt(max(dot(area, area), 1e-36));
    return select(mapped, found, dot(found, mapped) > 0.3);
}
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
    var shading = shading_of(surface, blinn_phong, -ray_through(clip.xy));
#if BUMPS
    shading.true_normal = triangle_normal(clip.xy, depth, surface.normal);
#end
    let light = shade(surface, shading, clip.xy, depth);
    let fog = fog_before(clip.xy, depth);
    var alpha = 1.0;
#if OVER_EMISSION
    // The blend multiplies what the surface gives off by this.
    alpha = fog.a;
#end
    return vec4f(min(light * fog.a + fog.rgb, vec3f(MAX_LIGHT)), alpha);
}
