// How much of a light reaches a point, by the tiles of the two shadow maps.

const MAX_SHADOWED_LAMPS: u32 = 32u;

// A lamp has three by two cells: one for each face of a cube, or four for a narrow spot.
struct LampShadow {
    // The axes of a spot's tile. The first two w are the texel at which the cells start.
    right: vec4f,
    up: vec4f,
    // w is 1 for a cube.
    forward: vec4f,
    // Half a tile's width a metre from the lamp; a tile's side in texels; and stored depth, which
    // is z + w / metres.
    lens: vec4f,
}

struct Shadows {
    // The sun's axes, which all cascades share. The last gives stored depth.
    sun_right: vec4f,
    sun_up: vec4f,
    sun_depth: vec4f,
    // For each cascade: its middle along the first two axes, and half its width.
    middle_x: vec4f,
    middle_y: vec4f,
    radius: vec4f,
    inverse_radius: vec4f,
    // One texel as a share of each map.
    sun_texel: vec2f,
    lamp_texel: vec2f,
    // In texels.
    cascade_size: f32,
    lamps: array<LampShadow, MAX_SHADOWED_LAMPS>,
}

@group(1) @binding(9) var<uniform> shadows: Shadows;
@group(1) @binding(10) var sun_shadow_map: texture_depth_2d;
@group(1) @binding(11) var lamp_shadow_map: texture_depth_2d;
@group(1) @binding(12) var shadow_sampler: sampler_comparison;

// Four bilinear taps, placed and weighted to make one tent three texels wide.
fn filtered_shadow(map: texture_depth_2d, texel: vec2f, at: vec2f, depth: f32) -> f32 {
    let corner = floor(at + 0.5);
    let f = at + 0.5 - corner;
    let low_weight = 3.0 - 2.0 * f;
    let high_weight = 1.0 + 2.0 * f;
    let low = (corner - 1.5 + (2.0 - f) / low_weight) * texel;
    let high = (corner + 0.5 + f / high_weight) * texel;
    let above = low_weight.x * textureSampleCompareLevel(map, shadow_sampler, low, depth)
        + high_weight.x * textureSampleCompareLevel(map, shadow_sampler, vec2f(high.x, low.y), depth);
    let below = low_weight.x * textureSampleCompareLevel(map, shadow_sampler, vec2f(low.x, high.y), depth)
        + high_weight.x * textureSampleCompareLevel(map, shadow_sampler, high, depth);
    return (low_weight.y * above + high_weight.y * below) / 16.0;
}

// In texels: lifting a point off its surface by the filter's reach keeps the surface from shading itself.
fn shadow_lift(normal: vec3f, to_light: vec3f) -> vec3f {
    let facing = saturate(dot(normal, to_light));
    return normal * (0.3 + 2.0 * sqrt(1.0 - facing * facing)) + to_light * 0.5;
}

// The finest cascade that holds the point is used. Each fades at its edge into the next, or into light.
fn sun_visibility(position: vec3f, normal: vec3f, to_sun: vec3f) -> f32 {
    let x = dot(position, shadows.sun_right.xyz) - shadows.middle_x;
    let y = dot(position, shadows.sun_up.xyz) - shadows.middle_y;
    var holds = saturate((0.98 - max(abs(x), abs(y)) * shadows.inverse_radius) * 12.5);
    let lift = shadow_lift(normal, to_sun);
    let lift_across = vec2f(dot(lift, shadows.sun_right.xyz), -dot(lift, shadows.sun_up.xyz));
    var lit = 0.0;
    var left = 1.0;
    loop {
        let has = sign(holds);
        let lacks = 1.0 - has;
        let pick = has * vec4f(1.0, lacks.x, lacks.x * lacks.y, lacks.x * lacks.y * lacks.z);
        let across = vec2f(dot(pick, x), -dot(pick, y)) * dot(pick, shadows.inverse_radius);
        let tile = vec2f(pick.y + pick.w, pick.z + pick.w);
        let at = (across * 0.5 + 0.5 + tile) * shadows.cascade_size + lift_across;
        let texel = dot(pick, shadows.radius) * 2.0 / shadows.cascade_size;
        let depth = saturate(dot(shadows.sun_depth, vec4f(position + lift * texel, 1.0)));
        let share = dot(pick, holds) * left;
        lit += share * filtered_shadow(sun_shadow_map, shadows.sun_texel, at, depth);
        left -= share;
        holds -= holds * pick;
        if left * dot(holds, vec4f(1.0)) <= 0.0 {
            break;
        }
    }
    return lit + left;
}

// `offset` leads from the lamp to the point.
fn lamp_visibility(number: i32, offset: vec3f, normal: vec3f, to_light: vec3f) -> f32 {
    let lamp = shadows.lamps[number];
    let is_cube = lamp.forward.w > 0.0;
    let reach = abs(offset);
    let ahead = select(dot(offset, lamp.forward.xyz), max(reach.x, max(reach.y, reach.z)), is_cube);
    let p = offset + shadow_lift(normal, to_light) * (ahead * lamp.lens.x * 2.0 / lamp.lens.y);

    // Right, up and ahead in the tile. The crate's `CUBE_FACES` are the same.
    var local = vec3f(dot(p, lamp.right.xyz), dot(p, lamp.up.xyz), dot(p, lamp.forward.xyz));
    var cell = vec2f(0.0);
    if is_cube {
        let size = abs(p);
        local = vec3f(-p.x, p.y, p.z);
        cell.x = 2.0;
        if size.x >= max(size.y, size.z) {
            local = p.zyx;
            cell.x = 0.0;
        } else if size.y >= size.z {
            local = p.xzy;
            cell.x = 1.0;
        }
        cell.y = select(0.0, 1.0, local.z < 0.0);
        local = select(local, local * vec3f(-1.0, 1.0, -1.0), local.z < 0.0);
    }
    let inverse_depth = 1.0 / max(local.z, 1e-6);
    let across = local.xy * vec2f(0.5, -0.5) * (inverse_depth / lamp.lens.x) + 0.5;
    let within = clamp(across * lamp.lens.y, vec2f(2.0), vec2f(lamp.lens.y - 2.0));
    let at = within + cell * lamp.lens.y + vec2f(lamp.right.w, lamp.up.w);
    return filtered_shadow(lamp_shadow_map, shadows.lamp_texel, at, saturate(lamp.lens.z + lamp.lens.w * inverse_depth));
}
