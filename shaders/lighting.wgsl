// Lights the G-buffer: sky, suns and lamps in one pass.

#include "blinn_phong.wgsl"
#include "fullscreen.wgsl"
#include "lights.wgsl"
#include "sky.wgsl"
#if SUN_SHADOW
#include "sun_shadow.wgsl"
#end

@group(3) @binding(0) var albedo: texture_2d<f32>;
@group(3) @binding(1) var normal: texture_2d<f32>;
@group(3) @binding(2) var linear_depth: texture_2d<u32>;

fn ambient(surface: Surface, shading: Shading) -> vec3f {
    let smoothness = 1.0 - surface.roughness;
    let mirrored = reflect(-shading.to_eye, shading.normal);
#if PANORAMA
    let mirrored_sky = sky_irradiance(mirrored);
#else
    let mirrored_sky = mix(sky_irradiance(mirrored), sky_gradient(mirrored.y), smoothness * smoothness);
#end
    // Smooth surfaces mirror more at a glancing angle.
    let glancing = 1.0 - saturate(dot(shading.normal, shading.to_eye));
    let glancing5 = (glancing * glancing) * (glancing * glancing) * glancing;
    let fresnel = mix(shading.specular, saturate(shading.specular * 50.0), glancing5 * smoothness * smoothness);
    let light = mix(sky_irradiance(shading.normal) * shading.diffuse, mirrored_sky, fresnel);
    return light * (sky.ambient * surface.occlusion);
}

fn gather_lamps(before: Gathered, shading: Shading, pixel: vec2u, position: vec3f, depth: f32) -> Gathered {
    var sum = before;
    let bins = bins_at(pixel, depth);
    var word = bins.first_word;
    // Both loops test at their ends: a software rasteriser runs a loop's whole body once more to
    // leave it from the top.
    loop {
        var mask = bin_word(bins.tile + word) & bin_word(bins.slice + word);
        if mask != 0u {
            loop {
                let lamp = lamp_at(word, lowest_bit(mask), position);
                sum = gather(sum, shading, lamp.to_light, lamp.illuminance);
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

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let pixel = vec2u(vec2i(clip.xy));
    let uv = clip.xy * view.inverse_size;
    let surface = unpack_surface(texel_at(albedo, uv), texel_at(normal, uv));
    let depth = bitcast<f32>(textureLoad(linear_depth, pixel, 0).x);
    let position = position_at(clip.xy, depth);
    let shading = shading_of(surface, -ray_through(clip.xy));

    var sum = Gathered(vec3f(0.0), vec3f(0.0));
#if SUN
    var sunlight = lights.sun_color[0].rgb;
#if SUN_SHADOW
    sunlight *= sun_visibility(position, surface.normal, lights.to_sun[0].xyz);
#end
    sum = gather(sum, shading, lights.to_sun[0].xyz, sunlight);
#end
#if MORE_SUNS
    for (var sun = 1u; sun < lights.sun_count; sun += 1u) {
        sum = gather(sum, shading, lights.to_sun[sun].xyz, lights.sun_color[sun].rgb);
    }
#end
#if LAMPS
    sum = gather_lamps(sum, shading, pixel, position, depth);
#end

    var light = reflected(sum, shading);
#if AMBIENT
    light += ambient(surface, shading);
#end
    return vec4f(min(light, vec3f(MAX_LIGHT)), 1.0);
}
