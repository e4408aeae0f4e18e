// Fog that thins with height. Its result is the light that it adds, and in alpha the share of what
// is behind that gets through.

#include "sky.wgsl"
#include "view.wgsl"

fn fog_along(origin: vec3f, direction: vec3f, metres: f32) -> vec4f {
    let span = max(metres - sky.fog_start, 0.0);
    // The mean density is that at the denser end, times a share that cannot overflow.
    let near = sky.fog_log_density - sky.fog_falloff * (origin.y + direction.y * sky.fog_start);
    let drop = sky.fog_falloff * direction.y * span;
    let share = select((1.0 - exp(-abs(drop))) / max(abs(drop), 0.01), 1.0 - 0.5 * abs(drop), abs(drop) < 0.01);
    let clear = exp(-exp(min(near + max(-drop, 0.0), 30.0)) * share * span);
    return vec4f((sky.fog_color.rgb + sky.horizon * sky.fog_color.w) * (1.0 - clear), clear);
}

// Between the camera and what `pixel` shows at `depth` metres along the camera's axis.
fn fog_before(pixel: vec2f, depth: f32) -> vec4f {
#if FOG
    let direction = ray_through(pixel);
    return fog_along(position_at(pixel, 0.0), direction, depth / dot(direction, view.forward));
#else
    return vec4f(0.0, 0.0, 0.0, 1.0);
#end
}
