// What a custom material's `fn surface` is given.

#include "material_surface.wgsl"

// A point of a mesh. Directions are along the world's axes.
struct Point {
    // In the world.
    position: vec3f,
    // In the mesh's own space.
    local: vec3f,
    // Metres for each of the mesh's units, along each of its axes.
    scale: vec3f,
    to_eye: vec3f,
    // Of the triangle's front.
    normal: vec3f,
    // Where u grows; `cross(normal, tangent.xyz) * tangent.w` points up the picture.
    tangent: vec4f,
    uv: vec2f,
    second_uv: vec2f,
    // The vertices' colour, or white.
    color: vec4f,
    front: bool,
    // In seconds.
    time: f32,
}
