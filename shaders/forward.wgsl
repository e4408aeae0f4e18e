// Lights a material's surface as it is drawn. Under SOLID it also fills what later stages read of
// the G-buffer; otherwise it is blended, premultiplied.

#include "fog.wgsl"
#include "fragment.wgsl"
#include "shade.wgsl"

#if GLASS
@group(3) @binding(0) var backdrop: texture_2d<f32>;
@group(3) @binding(1) var backdrop_sampler: sampler;

fn backdrop_depth(uv: vec2f) -> f32 {
    return textureLoad(backdrop, vec2i(clamp(uv * view.size, vec2f(0.0), view.size - 1.0)), 0).a;
}

// What shows through a surface, and its coverage: the picture so far, where the bent ray leaves the
// material. If something in front of the glass is there, the ray goes straight instead.
fn seen_through(found: Surface, in: Varyings, to_eye: vec3f) -> vec4f {
    let inward = refract(-to_eye, found.normal, 1.0 / material.ior);
    let exit = position_at(in.clip.xy, in.normal_depth.w) + inward * (material.thickness * in.scale);
    let clip = view.clip_from_relative * vec4f(exit, 1.0);
    let bent = clip.xy / max(clip.w, 1e-6) * vec2f(0.5, -0.5) + 0.5;
    // Filtering reaches a pixel to each side.
    let step = view.inverse_size;
    let flipped = vec2f(step.x, -step.y);
    let depths = vec4f(backdrop_depth(bent + step), backdrop_depth(bent - step), backdrop_depth(bent + flipped), backdrop_depth(bent - flipped));
    let is_blocked = any((depths > vec4f(0.0)) & (depths < vec4f(min(in.normal_depth.w, 50000.0) * 0.98)));
    let uv = select(bent, in.clip.xy * view.inverse_size, is_blocked);
    let blur = found.roughness * found.roughness * saturate(material.ior * 2.0 - 2.0) * view.size.y * 0.15;
    // Four taps round the centre hide the texels of a small mip.
    let level = log2(max(blur, 1.0));
    let a = vec2f(0.5, 0.2) * blur * view.inverse_size;
    let b = vec2f(-0.2, 0.5) * blur * view.inverse_size;
    let sum = textureSampleLevel(backdrop, backdrop_sampler, uv + a, level)
        + textureSampleLevel(backdrop, backdrop_sampler, uv - a, level)
        + textureSampleLevel(backdrop, backdrop_sampler, uv + b, level)
        + textureSampleLevel(backdrop, backdrop_sampler, uv - b, level);
    return vec4f(sum.rgb * 0.25, sign(backdrop_depth(uv)));
}
#end

struct Lit {
    @location(0) light: vec4f,
#if SOLID
    @location(1) normal: vec4f,
    @location(2) linear_depth: u32,
#end
#if OWN_DEPTH
    @builtin(frag_depth) depth: f32,
#end
}

@fragment
fn fs_main(
    in: Varyings,
#if DOUBLE_SIDED
    @builtin(front_facing) front: bool,
#end
) -> Lit {
#if DOUBLE_SIDED
#else
    let front = true;
#end
    let found = surface_of(in, front);
#if CUTOUT
    if is_hole(found.alpha) {
        discard;
    }
#end
    var blinn_phong = false;
#if BLINN_PHONG
    blinn_phong = true;
#end
    let depth = in.normal_depth.w;
    var light = found.emissive * view.exposure;
    var passed = vec3f(0.0);
    var behind = vec4f(0.0);
#if UNLIT
    light += found.color;
#else
    var shading = shading_of(found, blinn_phong, -ray_through(in.clip.xy));
    shading.true_normal = unit_or_zero(in.normal_depth.xyz) * select(-1.0, 1.0, front);
    shading.toon_steps = material.toon_steps;
#if GLASS
    passed = shading.diffuse * found.transmission;
    shading.diffuse -= passed;
    behind = seen_through(found, in, shading.to_eye);
#end
    light += shade(found, shading, in.clip.xy, depth);
#end

    // What is behind has been through the fog already.
    let fog = fog_before(in.clip.xy, depth);
    var haze = fog.rgb * (1.0 - passed);
#if ADDITIVE
    haze = vec3f(0.0);
#end
    var out: Lit;
    out.light = vec4f(
        min(light * fog.a + haze + behind.rgb * passed, vec3f(MAX_LIGHT)),
        1.0 - dot(passed, vec3f(1.0 / 3.0)) * (1.0 - behind.a),
    );
#if BLENDED
    out.light *= found.alpha;
#end
#if ADDITIVE
    out.light.a = 0.0;
#end
#if OWN_DEPTH
    out.depth = saturate((view.clip_from_relative * vec4f(view.forward * depth, 1.0)).z / depth);
#end
#if SOLID
    let packed = pack_surface(found, blinn_phong, depth, light);
    out.normal = packed.normal;
    out.linear_depth = packed.linear_depth;
#end
    return out;
}
