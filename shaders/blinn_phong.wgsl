// Lambert diffuse with a Blinn-Phong highlight that keeps its energy as roughness changes.

#include "surface.wgsl"
#include "view.wgsl"

// What is the same for every light at one point.
struct Shading {
    normal: vec3f,
    to_eye: vec3f,
    // The share of light that is scattered.
    diffuse: vec3f,
    // The share that is mirrored, face on.
    specular: vec3f,
    exponent: f32,
}

// Light gathered from many lamps, before the surface's colours are applied.
struct Gathered {
    diffuse: vec3f,
    specular: vec3f,
}

fn shading_of(surface: Surface, to_eye: vec3f) -> Shading {
    // The exponent whose highlight is as wide as a microfacet one of the same roughness.
    let roughness = clamp(surface.roughness, 0.1, 1.0);
    let alpha = roughness * roughness;
    return Shading(
        surface.normal,
        to_eye,
        surface.color * (1.0 - surface.metallic),
        mix(vec3f(0.08 * surface.specular), surface.color, surface.metallic),
        2.0 / (alpha * alpha) - 2.0,
    );
}

// cos(θ) to the power `exponent`, where θ is the angle from the normal to the halfway vector.
//
// ln cos θ is -atanh(y) for y = sin²θ / (1 + cos²θ), and three terms of that series are within 1%
// out to 60°. One division so stands for a square root, a division and a logarithm.
fn highlight(shading: Shading, to_light: vec3f) -> f32 {
    let halfway = to_light + shading.to_eye;
    let height = max(dot(shading.normal, halfway), 0.0);
    let length2 = dot(halfway, halfway) + 1e-12;
    let y = (length2 - height * height) / (length2 + height * height);
    let y2 = y * y;
    return exp2(y * (shading.exponent * -1.442695) * (1.0 + y2 * (1.0 / 3.0 + y2 * 0.2)));
}

// `illuminance` is what a surface facing the light would receive.
fn gather(sum: Gathered, shading: Shading, to_light: vec3f, illuminance: vec3f) -> Gathered {
    let received = illuminance * max(dot(shading.normal, to_light), 0.0);
    return Gathered(sum.diffuse + received, sum.specular + received * highlight(shading, to_light));
}

// The luminance that leaves toward the eye.
fn reflected(sum: Gathered, shading: Shading) -> vec3f {
    let normalisation = (shading.exponent + 2.0) / 8.0;
    return (sum.diffuse * shading.diffuse + sum.specular * shading.specular * normalisation) / PI;
}
