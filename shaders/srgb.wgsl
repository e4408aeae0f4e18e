// The sRGB transfer curve.

fn encode_srgb(linear: vec3f) -> vec3f {
    let curve = 1.055 * pow(max(linear, vec3f(0.001)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, linear * 12.92, linear < vec3f(0.0031308));
}

fn decode_srgb(encoded: vec3f) -> vec3f {
    let curve = pow((max(encoded, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4));
    return select(curve, encoded / 12.92, encoded < vec3f(0.04045));
}
