// What lighting needs to know of a point, and how the G-buffer holds it.

struct Surface {
    // Linear.
    color: vec3f,
    // Along the world's axes.
    normal: vec3f,
    roughness: f32,
    metallic: f32,
    // A non-metal mirrors 0.08 times this, face on.
    specular: f32,
    // The share of ambient light that arrives.
    occlusion: f32,
}

struct GBuffer {
    @location(0) albedo: vec4f,
    @location(1) normal: vec4f,
    // The bits of a float: not every OpenGL driver can draw into 32-bit floats.
    @location(2) linear_depth: u32,
    @location(3) light: vec4f,
}

fn fold_octahedron(square: vec2f) -> vec2f {
    return (1.0 - abs(square.yx)) * select(vec2f(-1.0), vec2f(1.0), square >= vec2f(0.0));
}

// Up lands in the middle of the square, where half floats are finest: floors show banding most.
fn encode_normal(normal: vec3f) -> vec2f {
    let square = normal.xz / max(abs(normal.x) + abs(normal.y) + abs(normal.z), 1e-20);
    return select(fold_octahedron(square), square, normal.y >= 0.0);
}

fn decode_normal(square: vec2f) -> vec3f {
    let y = 1.0 - abs(square.x) - abs(square.y);
    let xz = select(fold_octahedron(square), square, y >= 0.0);
    return normalize(vec3f(xz.x, y, xz.y));
}

// `depth` is in metres along the camera's axis. `emitted` is already exposed.
fn pack_surface(surface: Surface, depth: f32, emitted: vec3f) -> GBuffer {
    // A half float holds whole numbers up to 2048: five bits for one value and six for the other.
    let reflectance = round(surface.metallic * 31.0) * 64.0 + round(surface.specular * 62.0);
    return GBuffer(
        vec4f(surface.color, surface.occlusion),
        vec4f(encode_normal(surface.normal), surface.roughness, reflectance),
        bitcast<u32>(depth),
        vec4f(emitted, 0.0),
    );
}

fn unpack_surface(albedo: vec4f, normal: vec4f) -> Surface {
    let metallic = floor(normal.w / 64.0);
    let specular = normal.w - metallic * 64.0;
    return Surface(albedo.rgb, decode_normal(normal.xy), normal.z, metallic / 31.0, specular / 62.0, albedo.a);
}
