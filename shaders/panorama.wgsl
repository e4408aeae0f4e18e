// Draws one face of one mip of a sky's cube: from an EQUIRECTANGULAR picture, from a CELL of a
// picture of six faces, or from another cube, either as it is or as a ROUGH mirror shows it.

#include "fullscreen.wgsl"

struct Face {
    // The direction through its middle, and from there to its right and its bottom edge.
    ahead: vec3f,
    // In texels.
    size: f32,
    right: vec3f,
    // The square of roughness.
    alpha: f32,
    down: vec3f,
    samples: f32,
    // Where the cell starts in the picture, and its size.
    cell: vec4f,
    // The side of the source cube's first mip, and the mip to read as it is.
    source_size: f32,
    source_level: f32,
}

@group(3) @binding(0) var<uniform> face: Face;
#if CUBE
@group(3) @binding(1) var source: texture_cube<f32>;
#else
@group(3) @binding(1) var source: texture_2d<f32>;
#end
@group(3) @binding(2) var source_sampler: sampler;

const PI: f32 = 3.14159265;

#if ROUGH
// Follows rays off GGX facets round `normal`, seen from straight above. Each reads the mip whose
// texels are as large as its share of the lobe, so that a sun leaves no spots.
fn blurred(normal: vec3f) -> vec3f {
    let tangent = normalize(face.right - normal * dot(normal, face.right));
    let bitangent = cross(normal, tangent);
    let alpha2 = face.alpha * face.alpha;
    // Facets steeper than 45° mirror nothing of the sky.
    let useful = 1.0 / (1.0 + alpha2);
    let texels_a_steradian = 6.0 * face.source_size * face.source_size / (4.0 * PI);
    var sum = vec4f(0.0);
    for (var index = 0.5; index < face.samples; index += 1.0) {
        let share = index / face.samples * useful;
        let cos2 = (1.0 - share) / (1.0 + (alpha2 - 1.0) * share);
        let lit = 2.0 * cos2 - 1.0;
        let turn = fract(index * 0.618034) * 2.0 * PI;
        let direction = (tangent * cos(turn) + bitangent * sin(turn)) * sqrt(max(1.0 - lit * lit, 0.0)) + normal * lit;
        let spread = 1.0 + cos2 * (alpha2 - 1.0);
        let steradians = 4.0 * PI * spread * spread / alpha2 * useful / face.samples;
        let level = max(0.5 * log2(steradians * texels_a_steradian) + 1.0, face.source_level);
        sum += vec4f(textureSampleLevel(source, source_sampler, direction, level).rgb, 1.0) * lit;
    }
    return sum.rgb / sum.a;
}
#end

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let across = clip.xy / face.size;
    let d = normalize(face.ahead + face.right * (across.x * 2.0 - 1.0) + face.down * (across.y * 2.0 - 1.0));
#if EQUIRECTANGULAR
    let uv = vec2f(atan2(d.x, d.z) / (2.0 * PI) + 0.5, atan2(length(d.xz), d.y) / PI);
    return textureSampleLevel(source, source_sampler, uv, 0.0);
#end
#if CELL
    return textureSampleLevel(source, source_sampler, face.cell.xy + across * face.cell.zw, 0.0);
#end
#if CUBE
#if ROUGH
    return vec4f(blurred(d), 1.0);
#else
    return textureSampleLevel(source, source_sampler, d, face.source_level);
#end
#end
}
