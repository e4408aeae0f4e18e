// What a custom material's `fn vertex` is given, and gives back.

struct Vertex {
    // In the mesh's own space, as the normal is. These two and `uv` and `color` may be changed.
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    color: vec4f,
    // Where the vertex would be in the world if it were not moved.
    world: vec3f,
    // Metres for each of the mesh's units, along each of its axes.
    scale: vec3f,
    // In seconds.
    time: f32,
}
