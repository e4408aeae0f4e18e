// The scene's world transforms: three texels an object, each one row of its affine matrix.

#include "view.wgsl"

@group(0) @binding(0) var objects: texture_2d<f32>;

const OBJECTS_PER_ROW: u32 = 512u;

struct Object {
    // The rows of the linear part, so a vector is multiplied from the left.
    rows: mat3x3f,
    // Relative to the eye.
    origin: vec3f,
}

fn load_object(index: u32) -> Object {
    let texel = vec2u((index % OBJECTS_PER_ROW) * 3u, index / OBJECTS_PER_ROW);
    let x = textureLoad(objects, texel, 0);
    let y = textureLoad(objects, texel + vec2u(1u, 0u), 0);
    let z = textureLoad(objects, texel + vec2u(2u, 0u), 0);
    return Object(mat3x3f(x.xyz, y.xyz, z.xyz), vec3f(x.w, y.w, z.w) - view.eye);
}

fn object_position(object: Object, position: vec3f) -> vec3f {
    return position * object.rows + object.origin;
}

// Metres for each of the mesh's units, along each of its axes.
fn object_scale(object: Object) -> vec3f {
    let m = object.rows;
    return sqrt(m[0] * m[0] + m[1] * m[1] + m[2] * m[2]);
}

// -1 for a mirrored object, else 1.
fn object_handedness(object: Object) -> f32 {
    return select(1.0, -1.0, dot(object.rows[0], cross(object.rows[1], object.rows[2])) < 0.0);
}

// Cofactors turn normals as the inverse transpose does, and also exist for a flattened object.
fn object_normal(object: Object, normal: vec3f) -> vec3f {
    let m = object.rows;
    let turned = normal * mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return turned * (object_handedness(object) * inverseSqrt(max(dot(turned, turned), 1e-36)));
}
