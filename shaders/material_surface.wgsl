// What a material makes of a point, which a custom one's `fn surface` may change.

struct Surface {
    // Linear.
    color: vec3f,
    alpha: f32,
    // Along the world's axes.
    normal: vec3f,
    roughness: f32,
    metallic: f32,
    // A non-metal mirrors 0.08 times this, face on.
    specular: f32,
    // The share of ambient light that arrives.
    occlusion: f32,
    // In cd/m².
    emissive: vec3f,
    // The share of diffuse light that passes through instead.
    transmission: f32,
}
