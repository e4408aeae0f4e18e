// How a surface answers light, under the flags PBR, BLINN_PHONG or both, or TOON.

#include "surface.wgsl"
#include "view.wgsl"

// What is the same for every light at one point.
struct Shading {
    normal: vec3f,
    // The same before any normal map, for shadows to lift the point along.
    true_normal: vec3f,
    to_eye: vec3f,
    // The cosine from the normal to the eye, and the same kept above 0: a mapped normal may face away.
    true_facing: f32,
    facing: f32,
    // The share of light that is scattered.
    diffuse: vec3f,
    // The share that a facet mirrors face on, and how much more it does edge on.
    specular: vec3f,
    grazing: vec3f,
    // The share of an even sky that all the facets together mirror.
    mirrored: vec3f,
    // The square of roughness.
    alpha: f32,
    // `smith` toward the eye.
    masking: f32,
    blinn_phong: bool,
    toon_steps: f32,
}

// What facets that mirror everything send back in one bounce, and the part of it that is weighted by
// Schlick's (1 - cos)⁵. These are least-squares fits to the integrals of `microfacets`, within 4% and
// 0.025 out to 75° from the normal.
fn facet_albedo(roughness: f32, facing: f32) -> vec2f {
    let t = 1.0 - facing;
    let angle = vec4f(1.0, t, t * t * t, (t * t * t) * (t * t));
    let finish = vec4f(1.0, roughness, roughness * roughness, roughness * roughness * roughness);
    let inverse = angle * mat4x4f(
        0.997, 0.0109, -0.0256, 0.0181,
        0.5587, -1.5889, 1.2821, 0.833,
        -3.209, 7.75, -2.2677, -5.2075,
        4.7924, -7.9094, 0.3013, 4.7919,
    );
    let edge = angle * mat4x4f(
        -0.0001, 0.0013, -0.018, 1.0437,
        0.0095, -0.165, 2.0908, -4.1763,
        -0.0242, 0.4378, -4.6545, 5.6006,
        0.015, -0.2765, 2.6129, -2.4486,
    );
    let all = 1.0 / max(dot(inverse, finish), 1.0);
    return vec2f(all, clamp(dot(edge, finish), 0.0, all));
}

fn smith(alpha2: f32, cosine: f32) -> f32 {
    return sqrt(cosine * cosine * (1.0 - alpha2) + alpha2);
}

fn shading_of(surface: Surface, blinn_phong: bool, to_eye: vec3f) -> Shading {
    let facing = clamp(dot(surface.normal, to_eye), 1e-3, 1.0);
    let albedo = facet_albedo(surface.roughness, facing);
    // A reflectance too low for any real matter means that the surface is to have no highlight.
    let plain = vec2f(0.08 * surface.specular, saturate(4.0 * surface.specular));
    let plain_mirrored = plain.x * albedo.x + (plain.y - plain.x) * albedo.y;
    // Light that bounces between a rough metal's facets comes out too, tinted once more.
    let gain = surface.metallic * (1.0 + surface.color * (1.0 / albedo.x - 1.0));
    let specular = plain.x * (1.0 - surface.metallic) + surface.color * gain;
    let grazing = plain.y * (1.0 - surface.metallic) + gain - specular;
    // Lights have no size, so a perfect mirror would not show them.
    let roughness = max(surface.roughness, select(0.06, 0.1, blinn_phong));
    let alpha = roughness * roughness;

    var out = Shading(
        surface.normal,
        surface.normal,
        to_eye,
        dot(surface.normal, to_eye),
        facing,
        surface.color * ((1.0 - surface.metallic) * (1.0 - plain_mirrored)),
        specular,
        grazing,
        specular * albedo.x + grazing * albedo.y,
        alpha,
        smith(alpha * alpha, facing),
        blinn_phong,
        1.0,
    );
#if BLINN_PHONG
    if blinn_phong {
        out.diffuse = surface.color * (1.0 - surface.metallic);
        out.specular = mix(vec3f(plain.x), surface.color, surface.metallic);
        out.grazing = vec3f(0.0);
    }
#end
    return out;
}

// The GGX distribution times Smith's height-correlated visibility, times π. `height2` is the
// squared cosine from the normal to the halfway vector.
fn microfacets(shading: Shading, lit: f32, height2: f32) -> f32 {
    let alpha2 = shading.alpha * shading.alpha;
    let spread = (1.0 - height2) + height2 * alpha2;
    let hidden = lit * shading.masking + shading.facing * smith(alpha2, lit);
    return 0.5 * alpha2 / (spread * spread * hidden);
}

// The exponent is that whose highlight is as wide as a microfacet one of the same roughness.
fn blinn_phong_highlight(shading: Shading, height2: f32) -> f32 {
    let half_exponent = 1.0 / (shading.alpha * shading.alpha) - 1.0;
    return exp2(log2(max(height2, 1e-20)) * half_exponent) * (half_exponent + 1.0) * 0.25;
}

// 0 below zero and 1 above, with an edge just soft enough not to crawl.
fn toon_edge(x: f32) -> f32 {
    return saturate(x * 50.0 + 0.5);
}

// π times the luminance that leaves toward the eye, for each lux that a surface facing the light
// would receive.
fn answer(shading: Shading, to_light: vec3f) -> vec3f {
    let lit = max(dot(shading.normal, to_light), 0.0);
    // The halfway vector is never needed, only its cosines.
    let span = max(1.0 + dot(to_light, shading.to_eye), 1e-6);
    let inverse_length = inverseSqrt(span + span);
    let height = saturate((lit + shading.true_facing) * inverse_length);
#if TOON
    // The first tone starts short of the terminator, where a shadow map is ragged.
    let tones = lit * shading.toon_steps + 0.7;
    let tone = (round(tones) - 1.0 + toon_edge(tones - round(tones))) / shading.toon_steps;
    // The highlight widens with roughness, and is gone at 0.7.
    let spot = toon_edge((height - 1.0) / shading.alpha * 4.0 + 0.4) * saturate(1.0 - shading.alpha * 2.0);
    return saturate(tone) * (shading.diffuse + min(shading.specular * 12.0, vec3f(1.0)) * spot);
#else
    var highlight = 0.0;
#if PBR
    highlight = microfacets(shading, lit, height * height);
#end
#if BLINN_PHONG
    highlight = select(highlight, blinn_phong_highlight(shading, height * height), shading.blinn_phong);
#end
    let edge = 1.0 - span * inverse_length;
    let fresnel = shading.specular + shading.grazing * ((edge * edge) * (edge * edge) * edge);
    return (shading.diffuse + fresnel * highlight) * lit;
#end
}
