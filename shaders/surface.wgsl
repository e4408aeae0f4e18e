// What lighting needs to know of a point, and how the G-buffer holds it in sixteen bytes.

#include "material_surface.wgsl"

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

// `depth` is in metres along the camera's axis. `light` is already exposed.
fn pack_surface(surface: Surface, blinn_phong: bool, depth: f32, light: vec3f) -> GBuffer {
    // A half float holds the whole numbers from -2048 to 2048: six bits for each of two values.
    let reflectance = round(surface.metallic * 62.0) * 64.0 + round(surface.specular * 62.0) - 2048.0;
    let roughness = select(surface.roughness, -1.0 - surface.roughness, blinn_phong);
    return GBuffer(
        vec4f(surface.color, surface.occlusion),
        vec4f(encode_normal(surface.normal), roughness, reflectance),
        bitcast<u32>(depth),
        vec4f(light, 1.0),
    );
}

fn is_blinn_phong(normal: vec4f) -> bool {
    return normal.z < 0.0;
}

fn unpack_surface(albedo: vec4f, normal: vec4f) -> Surface {
    let sixty_fourths = floor(normal.w / 64.0);
    var surface: Surface;
    surface.color = albedo.rgb;
    surface.alpha = 1.0;
    surface.normal = decode_normal(normal.xy);
    surface.roughness = max(normal.z, -1.0 - normal.z);
    surface.metallic = (sixty_fourths + 32.0) / 62.0;
    surface.specular = (normal.w - sixty_fourths * 64.0) / 62.0;
    surface.occlusion = albedo.a;
    return surface;
}
