// The sky, and the ambient light that it gives. All values are already exposed.

struct Sky {
    zenith: vec3f,
    // How much of the sky's light reaches surfaces.
    ambient: f32,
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
    // Cosine-weighted mean luminance, as coefficients of the terms in `sky_irradiance`.
    harmonics: array<vec4f, 9>,
}

@group(1) @binding(1) var<uniform> sky: Sky;
@group(1) @binding(5) var panorama: texture_2d<f32>;
@group(1) @binding(6) var panorama_sampler: sampler;

// The crate's `Sky::luminance` is the same curve.
fn sky_gradient(height: f32) -> vec3f {
    let rest = 1.0 - abs(height);
    let rest4 = (rest * rest) * (rest * rest);
    let above = mix(sky.zenith, sky.horizon, rest4);
    let below = mix(sky.ground, sky.horizon, rest4 * rest4);
    return select(below, above, height >= 0.0);
}

// From the world's axes to the sky's own.
fn sky_direction(direction: vec3f) -> vec3f {
    let x = direction.x * sky.turn.x - direction.z * sky.turn.y;
    return vec3f(x, direction.y, direction.x * sky.turn.y + direction.z * sky.turn.x);
}

// The luminance of a white matt surface that faces along `normal`.
fn sky_irradiance(normal: vec3f) -> vec3f {
    let y = normal.y;
    var sum = sky.harmonics[0].rgb + sky.harmonics[2].rgb * y + sky.harmonics[7].rgb * (3.0 * y * y - 1.0);
#if PANORAMA
    // A gradient is the same all round, so it has none of these.
    let n = sky_direction(normal);
    sum += sky.harmonics[1].rgb * n.x
        + sky.harmonics[3].rgb * n.z
        + sky.harmonics[4].rgb * (n.x * y)
        + sky.harmonics[5].rgb * (y * n.z)
        + sky.harmonics[6].rgb * (n.z * n.x)
        + sky.harmonics[8].rgb * (n.x * n.x - n.z * n.z);
#end
    return max(sum, vec3f(0.0));
}
