// Noise in three dimensions, so that a shape of any form needs no texture coordinates.

// Three numbers from 0 to 1 for a cell. Whole-number arithmetic gives the same on every driver.
fn scatter(cell: vec3f) -> vec3f {
    let whole = bitcast<vec3u>(vec3i(cell));
    var bits = (whole.x * 0x9e3779b1u) ^ (whole.y * 0x85ebca77u) ^ (whole.z * 0xc2b2ae3du);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return vec3f((vec3u(bits) >> vec3u(2u, 12u, 22u)) & vec3u(1023u)) / 1023.0;
}

// Three smooth fields from -1 to 1, which change over about one unit.
fn drift(at: vec3f) -> vec3f {
    let cell = floor(at);
    let ease = smoothstep(vec3f(0.0), vec3f(1.0), at - cell);
    var sum = vec3f(0.0);
    for (var index = 0u; index < 8u; index++) {
        let corner = vec3f((vec3u(index) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
        let weight = mix(1.0 - ease, ease, corner);
        sum += scatter(cell + corner) * (weight.x * weight.y * weight.z);
    }
    return sum * 2.0 - 1.0;
}

// Space cut into plates about one unit wide.
struct Plate {
    // How far the plate's edge is, and the unit direction to it.
    to_edge: f32,
    outward: vec3f,
    // The same all over one plate, from 0 to 1.
    mark: vec3f,
}

fn plate_at(at: vec3f) -> Plate {
    var nearest = vec3f(9.0);
    var second = vec3f(9.0);
    var mark = vec3f(0.0);
    for (var index = 0u; index < 27u; index++) {
        let cell = floor(at) + vec3f(vec3u(index, index / 3u, index / 9u) % 3u) - 1.0;
        let random = scatter(cell);
        let to_seed = cell + random - at;
        if dot(to_seed, to_seed) < dot(nearest, nearest) {
            second = nearest;
            nearest = to_seed;
            mark = random;
        } else if dot(to_seed, to_seed) < dot(second, second) {
            second = to_seed;
        }
    }
    let outward = normalize(second - nearest);
    return Plate(dot(nearest + second, outward) * 0.5, outward, mark);
}
