// All the light that a point sends toward the eye: from the suns, the lamps and the sky.

#include "brdf.wgsl"
#include "lights.wgsl"
#include "sky.wgsl"
#if SUN_SHADOW
#include "shadows.wgsl"
#end

fn ambient_light(shading: Shading, roughness: f32) -> vec3f {
#if TOON
    return sky_irradiance(vec3f(0.0, 1.0, 0.0)) * (shading.diffuse + shading.specular);
#else
    // A rough surface's reflection leans from the mirror direction toward its normal.
    let mirror = 2.0 * dot(shading.normal, shading.to_eye) * shading.normal - shading.to_eye;
    let toward = mix(mirror, shading.normal, shading.alpha * shading.alpha);
    return sky_irradiance(shading.normal) * shading.diffuse + sky_reflection(toward, roughness) * shading.mirrored;
#end
}

fn lamp_light(shading: Shading, pixel: vec2u, position: vec3f, depth: f32) -> vec3f {
    var sum = vec3f(0.0);
    let bins = bins_at(pixel, depth);
    var word = bins.first_word;
    // Both loops test at their ends: a software rasteriser runs a loop's whole body once more to
    // leave it from the top.
    loop {
        var mask = bin_word(bins.tile + word) & bin_word(bins.slice + word);
        if mask != 0u {
            loop {
                let lamp = lamp_at(word, lowest_bit(mask), position, shading.true_normal);
                sum += answer(shading, lamp.to_light) * lamp.illuminance;
                mask &= mask - 1u;
                if mask == 0u {
                    break;
                }
            }
        }
        word += 1u;
        if word > bins.last_word {
            break;
        }
    }
    return sum;
}

// Exposed. `depth` is in metres along the camera's axis.
fn shade(surface: Surface, shading: Shading, pixel: vec2f, depth: f32) -> vec3f {
    let position = position_at(pixel, depth);
    var sum = vec3f(0.0);
#if SUN
    var sunlight = lights.sun_color[0].rgb;
#if SUN_SHADOW
    sunlight *= sun_visibility(position, shading.true_normal, lights.to_sun[0].xyz);
#end
    sum = answer(shading, lights.to_sun[0].xyz) * sunlight;
#end
#if MORE_SUNS
    for (var sun = 1u; sun < lights.sun_count; sun += 1u) {
        sum += answer(shading, lights.to_sun[sun].xyz) * lights.sun_color[sun].rgb;
    }
#end
#if LAMPS
    sum += lamp_light(shading, vec2u(vec2i(pixel)), position, depth);
#end
    sum *= 1.0 / PI;
#if AMBIENT
    sum += ambient_light(shading, surface.roughness) * (sky.ambient * surface.occlusion);
#end
    return sum;
}
