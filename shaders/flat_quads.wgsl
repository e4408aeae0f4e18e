// Sprites and tiles (under IMAGE), and rectangles and circles (under SHAPES), each one instance.

#include "flat.wgsl"

const SHAPE: u32 = 1u;
const IN_PIXELS: u32 = 2u;
const ROUND: u32 = 4u;
const BEVEL: u32 = 8u;
const FLIP_X: u32 = 16u;
const FLIP_Y: u32 = 32u;
const TRANSPOSE: u32 = 64u;
const PIXELATED: u32 = 128u;
const HARD: u32 = 256u;

// `Quad` in quad.rs says what the fields hold.
struct Quad {
    @location(0) axes: vec4f,
    @location(1) origin: vec2f,
    @location(2) form: vec4u,
    @location(3) color: vec4f,
    @location(4) flags: u32,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    // Pixels from its middle along its two axes; and for a picture, the place in the texture in texels.
    @location(0) place: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
    // Its half size in pixels. Then for a shape the radii of its corners in pixels, and for a
    // picture the texels in a pixel.
    @location(2) @interpolate(flat, either) size: vec4f,
    // For a shape, half its stroke's width in pixels each way. For a picture, its region in texels.
    @location(3) @interpolate(flat, either) detail: vec4f,
    @location(4) @interpolate(flat, either) level: f32,
    @location(5) @interpolate(flat, either) flags: u32,
}

fn has(flags: u32, flag: u32) -> bool {
    return (flags & flag) != 0u;
}

#if IMAGE
// The middles of the first and last texels of a level that lie wholly within a region.
fn whole_texels(region: vec4f, side: f32) -> vec4f {
    return vec4f(ceil(region.xy / side - 1e-3) + 0.5, floor(region.zw / side + 1e-3) - 0.5);
}

// The level to read: a little sharper than is due, and never one with no texel within the region.
fn level_for(region: vec4f, texels_a_pixel: vec2f) -> f32 {
    let wanted = log2(max(max(texels_a_pixel.x, texels_a_pixel.y), 1.0)) - 0.5;
    var level = 0u;
    while f32(level) < wanted && level < 15u {
        let next = whole_texels(region, f32(2u << level));
        if any(next.xy > next.zw) {
            break;
        }
        level++;
    }
    return clamp(wanted, 0.0, f32(level));
}

fn read_level(texel: vec2f, region: vec4f, level: u32) -> vec4f {
    let side = f32(1u << level);
    let limits = whole_texels(region, side);
    let size = max(floor(sizes.texels / side), vec2f(1.0));
    return textureSampleLevel(image, image_sampler, clamp(texel / side, limits.xy, limits.zw) / size, f32(level));
}

fn read(in: Varyings) -> vec4f {
    let texel = select(in.place.zw, sharpened(in.place.zw, in.size.zw), has(in.flags, PIXELATED));
    let level = u32(in.level);
    let color = read_level(texel, in.detail, level);
    if in.level == f32(level) {
        return color;
    }
    return mix(color, read_level(texel, in.detail, level + 1u), fract(in.level));
}
#end

@vertex
fn vs_main(quad: Quad, @builtin(vertex_index) index: u32) -> Varyings {
    let axes = mat2x2f(quad.axes.xy, quad.axes.zw);
    let pixels = mat2x2f(placement.axes.xy, placement.axes.zw) * axes;
    // Pixels for each of its units, measured square to its edges.
    let area = abs(pixels[0].x * pixels[1].y - pixels[0].y * pixels[1].x);
    let scale = area / max(vec2f(length(pixels[1]), length(pixels[0])), vec2f(1e-20));
    let corner = vec2f(f32(index & 1u), f32(index >> 1u));
    let flags = quad.flags | placement.flags;

    var out: Varyings;
    out.clip = vec4f(2.0, 2.0, 0.5, 1.0);
    if !(min(scale.x, scale.y) > 1e-12) {
        return out;
    }
    out.color = quad.color * placement.tint;
    out.flags = flags;
    var local = vec2f(0.0);
#if SHAPES
    if has(flags, SHAPE) {
        let form = bitcast<vec4f>(quad.form);
        let stroke = 0.5 * form.w * select(scale, vec2f(placement.pixel), has(flags, IN_PIXELS));
        let place = (corner * 2.0 - 1.0) * (form.xy * scale + stroke + 0.5);
        local = place / scale;
        out.place = vec4f(place, 0.0, 0.0);
        out.size = vec4f(form.xy * scale, form.z * scale);
        out.detail = vec4f(stroke, 0.0, 0.0);
    }
#end
#if IMAGE
    if !has(flags, SHAPE) {
        let corners = vec4u(quad.form.z & 0xffffu, quad.form.z >> 16u, quad.form.w & 0xffffu, quad.form.w >> 16u);
        let region = min(vec4f(corners) * sizes.scale.xyxy, sizes.texels.xyxy);
        if any(region.xy >= region.zw) {
            return out;
        }
        // An upright picture has hard edges, so that it meets its neighbours with no seam.
        let skew = abs(pixels[0].x * pixels[0].y) + abs(pixels[1].x * pixels[1].y);
        let is_soft = !has(flags, HARD) && (skew > 1e-4 * area || min(scale.x, scale.y) < 0.999);
        let share = corner + select(vec2f(0.0), (corner - 0.5) / scale, is_soft);
        local = share - bitcast<vec2f>(quad.form.xy);

        var uv = select(vec2f(share.x, 1.0 - share.y), vec2f(1.0 - share.x, share.y), vec2(has(flags, FLIP_X), has(flags, FLIP_Y)));
        uv = select(uv, uv.yx, has(flags, TRANSPOSE));
        let texels_a_pixel = (region.zw - region.xy) / select(scale, scale.yx, has(flags, TRANSPOSE));
        out.place = vec4f(select(vec2f(0.0), (share - 0.5) * scale, is_soft), region.xy + (region.zw - region.xy) * uv);
        out.size = vec4f(select(vec2f(1.0), 0.5 * scale, is_soft), texels_a_pixel);
        out.detail = region;
        out.level = level_for(region, texels_a_pixel);
    }
#end
    out.clip = placement.clip_from_local * vec4f((quad.origin - placement.eye) + axes * local, 0.0, 1.0);
    return out;
}

// How much of the pixel at `place`, which is not negative, a box covers.
fn box_coverage(place: vec2f, half: vec2f) -> f32 {
    let each_way = saturate(min(place + 0.5, half) - max(place - 0.5, -half));
    return each_way.x * each_way.y;
}

#if SHAPES
// The same with corners that are cut by an ellipse, or straight across.
fn coverage(place: vec2f, half: vec2f, radii: vec2f, is_bevelled: bool) -> f32 {
    let safe = max(radii, vec2f(1e-6));
    let beyond = place - half + radii;
    let share = max(beyond / safe, vec2f(1e-6));
    let to_arc = length(share) * (length(share) - 1.0) / length(share / safe);
    let to_bevel = (dot(beyond / safe, vec2f(1.0)) - 1.0) / length(1.0 / safe);
    let is_at_corner = all(radii > vec2f(0.0)) && (is_bevelled || all(beyond >= vec2f(0.0)));
    let cut = select(1.0, saturate(0.5 - select(to_arc, to_bevel, is_bevelled)), is_at_corner);
    return min(box_coverage(place, half), cut);
}

fn shape_coverage(in: Varyings) -> f32 {
    let place = abs(in.place.xy);
    let stroke = in.detail.xy;
    let radii = in.size.zw;
    let is_sharp = radii.x == 0.0;
    let outer_radii = select(radii + stroke, vec2f(0.0), is_sharp && !has(in.flags, ROUND | BEVEL));
    let outer = coverage(place, in.size.xy + stroke, outer_radii, is_sharp && has(in.flags, BEVEL));
    if stroke.x == 0.0 {
        return outer;
    }
    return saturate(outer - coverage(place, in.size.xy - stroke, radii - stroke, false));
}
#end

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4f {
#if IMAGE
#if SHAPES
    if has(in.flags, SHAPE) {
        return in.color * shape_coverage(in);
    }
#end
    return in.color * read(in) * box_coverage(abs(in.place.xy), in.size.xy);
#else
    return in.color * shape_coverage(in);
#end
}
