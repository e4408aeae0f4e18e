// Fills the pixels that no object covers.

#include "fog.wgsl"
#include "fullscreen.wgsl"
#include "lights.wgsl"
#include "sky.wgsl"
#include "view.wgsl"

// A disc with a halo, drawn larger and far dimmer than the real sun, which would be a hard white dot.
fn sun_glow(direction: vec3f) -> vec3f {
    let offset = direction - lights.to_sun[0].xyz;
    let angle2 = dot(offset, offset);
    let disc = 4.0 * saturate((0.00045 - angle2) * 8000.0);
    let halo = 0.0005 / (angle2 + 0.0015) + 0.006 / (angle2 + 0.12);
    let above_ground = saturate(direction.y * 40.0 + 1.0);
    return lights.sun_color[0].rgb * ((disc + halo) * above_ground * sky.sun);
}

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    // An orthographic camera's rays are parallel; it is shown the sky that a 53° lens would see.
    let spread = mix(0.5 * inverseSqrt(dot(view.up, view.up)), 1.0, view.perspective);
    let direction = normalize(view.forward + offset_across_view(clip.xy) * spread);
#if PANORAMA
    var light = textureSampleLevel(panorama, sky_sampler, cube_direction(direction), sky.level).rgb * sky.brightness;
#else
    var light = sky_gradient(direction.y) + sun_glow(direction);
#end
#if FOG
    let fog = fog_along(vec3f(0.0), direction, sky.fog_horizon);
    light = light * fog.a + fog.rgb;
#end
    return vec4f(min(light, vec3f(MAX_LIGHT)), 1.0);
}
