// The sky, and the light that it gives. All values are already exposed.

struct Sky {
    zenith: vec3f,
    // How much of the sky's light reaches surfaces.
    ambient: f32,
    // A panorama has one too, for fog.
    horizon: vec3f,
    // What a panorama's texels are multiplied by.
    brightness: f32,
    ground: vec3f,
    // The mip level at which a panorama's texels are the size of pixels.
    level: f32,
    // The cosine and sine of the sky's turn about Y.
    turn: vec2f,
    // The sun disc's brightness: 0 hides it.
    sun: f32,
    // How far away the sky counts as, for fog.
    fog_horizon: f32,
    // The gradient's cosine-weighted mean, as coefficients of 1, y and y².
    irradiance: array<vec4f, 3>,
    // w is the share of the sky's own colour that is added to it.
    fog_color: vec4f,
    // The natural logarithm of the density at the eye, and what a metre upward takes from it.
    fog_log_density: f32,
    fog_falloff: f32,
    // In metres.
    fog_start: f32,
}

@group(1) @binding(1) var<uniform> sky: Sky;
@group(1) @binding(5) var panorama: texture_cube<f32>;
@group(1) @binding(6) var sky_sampler: sampler;
// The panorama as ever rougher mirrors show it. The last mip is what a matte surface shows.
@group(1) @binding(8) var reflections: texture_cube<f32>;

const ROUGHEST_LEVEL: f32 = 5.0;

// The crate's `Sky::luminance` is the same curve.
fn sky_gradient(height: f32) -> vec3f {
    let rest = 1.0 - abs(height);
    let rest4 = (rest * rest) * (rest * rest);
    let above = mix(sky.zenith, sky.horizon, rest4);
    let below = mix(sky.ground, sky.horizon, rest4 * rest4);
    return select(below, above, height >= 0.0);
}

// From the world's axes to those of a cube map, which are left-handed.
fn cube_direction(direction: vec3f) -> vec3f {
    let x = direction.x * sky.turn.x - direction.z * sky.turn.y;
    return vec3f(x, direction.y, -direction.x * sky.turn.y - direction.z * sky.turn.x);
}

// The luminance of a white matte surface that faces along `normal`.
fn sky_irradiance(normal: vec3f) -> vec3f {
#if PANORAMA
    return textureSampleLevel(reflections, sky_sampler, cube_direction(normal), ROUGHEST_LEVEL).rgb * sky.brightness;
#else
    let y = normal.y;
    return max(sky.irradiance[0].rgb + (sky.irradiance[1].rgb + sky.irradiance[2].rgb * y) * y, vec3f(0.0));
#end
}

// The sky round a direction, as a mirror of some roughness shows it.
fn sky_reflection(toward: vec3f, roughness: f32) -> vec3f {
#if PANORAMA
    // The crate's `roughness_of_level` is the inverse.
    let level = ROUGHEST_LEVEL * roughness * (1.6 - 0.6 * roughness);
    return textureSampleLevel(reflections, sky_sampler, cube_direction(toward), level).rgb * sky.brightness;
#else
    return mix(sky_irradiance(toward), sky_gradient(toward.y), (1.0 - roughness) * (1.0 - roughness));
#end
}
