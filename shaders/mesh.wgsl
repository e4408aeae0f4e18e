// The vertex stage of every pass over objects. Flags choose the streams, so that a plain mesh
// carries no attribute that it does not use.

#include "objects.wgsl"

struct Vertex {
    @location(0) object: u32,
    @location(1) position: vec3f,
#if NORMALS
    @location(2) normal: vec3f,
#end
#if UVS
    @location(3) uv: vec2f,
#end
#if TANGENTS
    @location(4) tangent: vec4f,
#end
#if COLORS
    @location(5) color: vec4f,
#end
#if SECOND_UVS
    @location(6) second_uv: vec2f,
#end
}

struct Varyings {
    @builtin(position) clip: vec4f,
#if NORMALS
    // The normal, then the depth in metres along the camera's axis.
    @location(0) normal_depth: vec4f,
#end
#if UVS
    @location(1) uv: vec2f,
#end
#if TANGENTS
    @location(2) tangent: vec4f,
#end
#if TINTED
    @location(3) color: vec4f,
#end
#if SECOND_UVS
    @location(4) second_uv: vec2f,
#end
#if POSITIONS
    // To the eye.
    @location(5) relative: vec3f,
    @location(6) local: vec3f,
    @location(8) stretch: vec3f,
#end
#if GLASS
    // Metres for each of the mesh's units.
    @location(7) scale: f32,
#end
}

@vertex
fn vs_main(given: Vertex) -> Varyings {
    var in = given;
    let object = load_object(in.object);
    var color = vec4f(1.0);
#if COLORS
    color = in.color;
#end
#if CUSTOM_VERTEX
    let world = object_position(object, in.position) + view.eye;
    let moved = custom_vertex(CustomVertex(in.position, in.normal, in.uv, color, world, object_scale(object), view.time));
    in.position = moved.position;
    in.normal = moved.normal;
    in.uv = moved.uv;
    color = moved.color;
#end
    let position = object_position(object, in.position);
    var out: Varyings;
    out.clip = view.clip_from_relative * vec4f(position, 1.0);
#if NORMALS
    out.normal_depth = vec4f(object_normal(object, in.normal), dot(position, view.forward));
#end
#if UVS
    out.uv = in.uv;
#end
#if TANGENTS
    out.tangent = vec4f(in.tangent.xyz * object.rows, in.tangent.w * object_handedness(object));
#end
#if TINTED
    out.color = color;
#end
#if SECOND_UVS
    out.second_uv = in.second_uv;
#end
#if POSITIONS
    out.relative = position;
    out.local = in.position;
    out.stretch = object_scale(object);
#end
#if GLASS
    out.scale = (length(object.rows[0]) + length(object.rows[1]) + length(object.rows[2])) / 3.0;
#end
    return out;
}
