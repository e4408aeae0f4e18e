// The standard material. A map is bound only under its flag.

struct Material {
    color: vec4f,
    // In cd/m².
    emissive: vec3f,
    roughness: f32,
    metallic: f32,
    alpha_cutoff: f32,
    normal_scale: f32,
    specular: f32,
    occlusion_strength: f32,
    transmission: f32,
    ior: f32,
    thickness: f32,
    // Between a toon's tones.
    toon_steps: f32,
    // Two for each map: the rows of its affine transform, and in w whether it takes the second UVs.
    uv_rows: array<vec4f, 10>,
}

@group(2) @binding(0) var<uniform> material: Material;
#if COLOR_MAP
@group(2) @binding(1) var color_map: texture_2d<f32>;
@group(2) @binding(2) var color_sampler: sampler;
#end
#if NORMAL_MAP
@group(2) @binding(3) var normal_map: texture_2d<f32>;
@group(2) @binding(4) var normal_sampler: sampler;
#end
#if EMISSIVE_MAP
@group(2) @binding(5) var emissive_map: texture_2d<f32>;
@group(2) @binding(6) var emissive_sampler: sampler;
#end
#if METAL_ROUGH_MAP
@group(2) @binding(7) var metal_rough_map: texture_2d<f32>;
@group(2) @binding(8) var metal_rough_sampler: sampler;
#end
#if OCCLUSION_MAP
@group(2) @binding(9) var occlusion_map: texture_2d<f32>;
@group(2) @binding(10) var occlusion_sampler: sampler;
#end

// Where the map of this number, in the order of the bindings, is read.
fn map_uv(map: u32, first: vec2f, second: vec2f) -> vec2f {
    let across = material.uv_rows[map * 2u];
    let down = material.uv_rows[map * 2u + 1u];
    var uv = vec3f(first, 1.0);
#if SECOND_UVS
    uv = select(uv, vec3f(second, 1.0), across.w > 0.0);
#end
    return vec2f(dot(across.xyz, uv), dot(down.xyz, uv));
}
