// Writes the standard material into the G-buffer.

#include "base_color.wgsl"
#include "srgb.wgsl"
#include "surface.wgsl"

fn unit_or_zero(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-30));
}

@fragment
fn fs_main(
    in: Varyings,
#if DOUBLE_SIDED
    @builtin(front_facing) front: bool,
#end
) -> GBuffer {
    let color = base_color(in);

    var normal = in.normal_depth.xyz;
#if NORMAL_MAP
    normal = unit_or_zero(normal);
    let tangent = unit_or_zero(in.tangent.xyz - normal * dot(normal, in.tangent.xyz));
    let bitangent = cross(normal, tangent) * in.tangent.w;
    var stored = textureSample(normal_map, material_sampler, material_uv(in.uv)).xyz;
#if NORMAL_MAP_IS_SRGB
    // The picture was loaded as colours, so the sampler has decoded what are really directions.
    stored = encode_srgb(stored);
#end
    let bump = stored * 2.0 - 1.0;
    normal = (tangent * bump.x + bitangent * bump.y) * material.normal_scale + normal * bump.z;
#end
#if DOUBLE_SIDED
    normal = select(-normal, normal, front);
#end

    var emitted = material.emissive * view.exposure;
#if EMISSIVE_MAP
    emitted *= textureSample(emissive_map, material_sampler, material_uv(in.uv)).rgb;
#end

#if CUTOUT
    if color.a < material.alpha_cutoff {
        discard;
    }
#end
    let surface = Surface(color.rgb, normal, material.roughness, material.metallic, material.specular, 1.0);
    return pack_surface(surface, in.normal_depth.w, min(emitted, vec3f(MAX_LIGHT)));
}
