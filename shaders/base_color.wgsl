// The standard material's colour and alpha at a fragment.

#include "mesh.wgsl"
#include "material.wgsl"

fn base_color(in: Varyings) -> vec4f {
    var color = material.color;
#if COLOR_MAP
    color *= textureSample(color_map, material_sampler, material_uv(in.uv));
#end
#if COLORS
    color *= in.color;
#end
    return color;
}
