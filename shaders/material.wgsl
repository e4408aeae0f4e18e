// The standard material. Each map is bound, but is read only under its flag.

struct Material {
    color: vec4f,
    // In cd/m².
    emissive: vec3f,
    roughness: f32,
    metallic: f32,
    alpha_cutoff: f32,
    normal_scale: f32,
    specular: f32,
    uv_scale: vec2f,
    uv_offset: vec2f,
}

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var material_sampler: sampler;
@group(2) @binding(2) var color_map: texture_2d<f32>;
@group(2) @binding(3) var normal_map: texture_2d<f32>;
@group(2) @binding(4) var emissive_map: texture_2d<f32>;

fn material_uv(uv: vec2f) -> vec2f {
    return uv * material.uv_scale + material.uv_offset;
}
