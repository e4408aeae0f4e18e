// How much of the first directional light reaches a point.

#include "lights.wgsl"

@group(3) @binding(3) var shadow_map: texture_depth_2d;
@group(3) @binding(4) var shadow_sampler: sampler_comparison;

fn shadow_tap(uv: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_map, shadow_sampler, uv, depth);
}

fn sun_visibility(position: vec3f, normal: vec3f, to_sun: vec3f) -> f32 {
    // Lifting the point off its surface by the filter's reach keeps a surface from shading itself.
    let facing = saturate(dot(normal, to_sun));
    let lift = lights.shadow_texel_metres * (0.3 + 2.0 * sqrt(1.0 - facing * facing));
    let map = (lights.shadow_from_relative * vec4f(position + normal * lift, 1.0)).xyz;
    let depth = max(map.z + 0.5 * lights.shadow_texel_metres * lights.shadow_depth_per_metre, 0.0);

    // Four bilinear taps, placed and weighted to make one tent three texels wide.
    let texels = map.xy / lights.shadow_texel;
    let corner = floor(texels + 0.5);
    let f = texels + 0.5 - corner;
    let low_weight = 3.0 - 2.0 * f;
    let high_weight = 1.0 + 2.0 * f;
    let low = (corner - 1.5 + (2.0 - f) / low_weight) * lights.shadow_texel;
    let high = (corner + 0.5 + f / high_weight) * lights.shadow_texel;
    let lit = low_weight.x * low_weight.y * shadow_tap(low, depth)
        + high_weight.x * low_weight.y * shadow_tap(vec2f(high.x, low.y), depth)
        + low_weight.x * high_weight.y * shadow_tap(vec2f(low.x, high.y), depth)
        + high_weight.x * high_weight.y * shadow_tap(high, depth);

    // Shadows fade out toward the map's edge.
    let from_centre = abs(map.xy * 2.0 - 1.0);
    return mix(lit / 16.0, 1.0, saturate(max(from_centre.x, from_centre.y) * 10.0 - 9.0));
}
