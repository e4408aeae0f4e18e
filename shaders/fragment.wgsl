// From a fragment of a mesh to the surface that its material gives it, in every pass alike.

#include "material.wgsl"
#include "material_point.wgsl"
#include "mesh.wgsl"
#include "srgb.wgsl"
#include "surface.wgsl"

fn unit_or_zero(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-30));
}

fn point_of(in: Varyings, front: bool) -> Point {
    var point: Point;
    point.color = vec4f(1.0);
    point.front = front;
    point.time = view.time;
#if POSITIONS
    point.position = in.relative + view.eye;
    point.local = in.local;
    point.scale = in.stretch;
    point.to_eye = -unit_or_zero(mix(view.forward, in.relative, view.perspective));
#end
#if NORMALS
    point.normal = unit_or_zero(in.normal_depth.xyz);
#end
#if TANGENTS
    let tangent = in.tangent.xyz - point.normal * dot(point.normal, in.tangent.xyz);
    point.tangent = vec4f(unit_or_zero(tangent), in.tangent.w);
#end
#if UVS
    point.uv = in.uv;
    point.second_uv = in.uv;
#end
#if SECOND_UVS
    point.second_uv = in.second_uv;
#end
#if TINTED
    point.color = in.color;
#end
    return point;
}

fn straight(premultiplied: vec4f) -> vec4f {
    return vec4f(saturate(premultiplied.rgb / max(premultiplied.a, 1e-4)), premultiplied.a);
}

// A map of data that was loaded as colours has been decoded by the sampler, which `*_IS_SRGB` undoes.
fn standard_surface(point: Point) -> Surface {
    var color = material.color * point.color;
#if COLOR_MAP
    var paint = textureSample(color_map, color_sampler, map_uv(0u, point.uv, point.second_uv));
#if COLOR_MAP_IS_PREMULTIPLIED
    paint = straight(paint);
#end
    color *= paint;
#end
    var out = Surface(
        color.rgb,
        color.a,
        point.normal,
        material.roughness,
        material.metallic,
        material.specular,
        1.0,
        material.emissive,
        material.transmission,
    );
#if NORMAL_MAP
    var bump = textureSample(normal_map, normal_sampler, map_uv(1u, point.uv, point.second_uv)).xyz;
#if NORMAL_MAP_IS_SRGB
    bump = encode_srgb(bump);
#end
    bump = bump * 2.0 - 1.0;
    let bitangent = cross(point.normal, point.tangent.xyz) * point.tangent.w;
    let lean = (point.tangent.xyz * bump.x + bitangent * bump.y) * material.normal_scale;
    out.normal = unit_or_zero(lean + point.normal * bump.z);
#end
    out.normal = select(-out.normal, out.normal, point.front);
#if EMISSIVE_MAP
    var glow = textureSample(emissive_map, emissive_sampler, map_uv(2u, point.uv, point.second_uv));
#if EMISSIVE_MAP_IS_PREMULTIPLIED
    glow = straight(glow);
#end
    out.emissive *= glow.rgb;
#end
#if METAL_ROUGH_MAP
    var finish = textureSample(metal_rough_map, metal_rough_sampler, map_uv(3u, point.uv, point.second_uv)).rgb;
#if METAL_ROUGH_MAP_IS_SRGB
    finish = encode_srgb(finish);
#end
    out.roughness *= saturate(finish.g);
    out.metallic *= saturate(finish.b);
#end
#if OCCLUSION_MAP
    var open = textureSample(occlusion_map, occlusion_sampler, map_uv(4u, point.uv, point.second_uv)).rgb;
#if OCCLUSION_MAP_IS_SRGB
    open = encode_srgb(open);
#end
    out.occlusion = mix(1.0, saturate(open.r), material.occlusion_strength);
#end
    return out;
}

fn surface_of(in: Varyings, front: bool) -> Surface {
    let point = point_of(in, front);
    var out = standard_surface(point);
#if CUSTOM
    out = custom_surface(point, out);
    out.color = saturate(out.color);
    out.alpha = saturate(out.alpha);
    out.normal = unit_or_zero(out.normal);
    out.roughness = saturate(out.roughness);
    out.metallic = saturate(out.metallic);
    out.specular = saturate(out.specular);
    out.occlusion = saturate(out.occlusion);
    out.emissive = max(out.emissive, vec3f(0.0));
    out.transmission = saturate(out.transmission);
#end
#if NORMALS
    // A pixel over which the normal turns sees all those normals, as if the surface were rougher.
    // This keeps highlights and reflections on small or curved things from sparkling.
    let across = dpdx(point.normal);
    let down = dpdy(point.normal);
    let alpha = out.roughness * out.roughness;
    let spread = min(0.15 * (dot(across, across) + dot(down, down)), 0.1);
    out.roughness = sqrt(sqrt(min(alpha * alpha + spread, 1.0)));
#end
    return out;
}

fn is_hole(alpha: f32) -> bool {
#if IGNORES_ALPHA
    return false;
#else
    return alpha < material.alpha_cutoff;
#end
}
