// Fast approximate anti-aliasing, after Timothy Lottes's method: find the edge that a pixel lies
// on, walk along it to the step at either end, and blend across it by the distance to the nearer.
//
// A software rasteriser runs both sides of every branch, and skips only a loop's later rounds. So
// all the work is rounds of one loop that looks at four pixels, and a flat area takes one round.

#include "fullscreen.wgsl"
#include "view.wgsl"

@group(3) @binding(0) var picture: texture_2d<f32>;

// In pixels, each way.
const LONGEST_WALK: f32 = 20.0;

fn color_at(pixel: vec2f) -> vec4f {
    return texel_at(picture, pixel * view.inverse_size);
}

// What is clear counts as brighter than white, so that a thing of any colour has an edge against it.
fn luma(color: vec4f) -> f32 {
    return dot(color.rgb, vec3f(0.2126, 0.7152, 0.0722)) + 2.0 * (1.0 - color.a);
}

fn lumas_at(x: vec4f, y: vec4f) -> vec4f {
    return vec4f(
        luma(color_at(vec2f(x.x, y.x))),
        luma(color_at(vec2f(x.y, y.y))),
        luma(color_at(vec2f(x.z, y.z))),
        luma(color_at(vec2f(x.w, y.w))),
    );
}

// The darkest and the brightest of a pixel and its four neighbours.
fn luma_range(centre: f32, sides: vec4f) -> vec2f {
    let low = min(sides.xy, sides.zw);
    let high = max(sides.xy, sides.zw);
    return vec2f(min(min(low.x, low.y), centre), max(max(high.x, high.y), centre));
}

// Square roots are near enough to how bright a luma looks.
fn is_flat(range: vec2f) -> bool {
    let seen = sqrt(range);
    return seen.y - seen.x < max(0.03, seen.y * 0.08);
}

struct Edge {
    // One pixel toward the other side.
    across: vec2f,
    // The change in luma that way.
    rise: f32,
}

// `sides` are left, right, up and down; `corners` are up left, up right, down left and down right.
fn find_edge(centre: f32, sides: vec4f, corners: vec4f) -> Edge {
    let columns = vec3f(corners.x + corners.z, sides.z + sides.w, corners.y + corners.w);
    let rows = vec3f(corners.x + corners.y, sides.x + sides.y, corners.z + corners.w);
    let bend_down = abs(columns - 2.0 * vec3f(sides.x, centre, sides.y));
    let bend_right = abs(rows - 2.0 * vec3f(sides.z, centre, sides.w));
    let is_level = dot(bend_down - bend_right, vec3f(1.0, 2.0, 1.0)) >= 0.0;
    let rises = select(sides.xy, sides.zw, is_level) - centre;
    let backward = abs(rises.x) >= abs(rises.y);
    let axis = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), is_level);
    return Edge(select(axis, -axis, backward), select(rises.y, rises.x, backward));
}

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let color = color_at(clip.xy);
    let centre = luma(color);
    var x = vec4f(-1.0, 1.0, 0.0, 0.0);
    var y = vec4f(0.0, 0.0, -1.0, 1.0);
    var sides: vec4f;
    var edge: Edge;
    // Backward and forward: the distance walked, and how the edge's mean luma differs there.
    var reach = vec2f(0.0);
    var change = vec2f(0.0);
    var looks = 0;
    loop {
        let seen = lumas_at(clip.x + x, clip.y + y);
        looks += 1;
        if looks == 1 {
            sides = seen;
            x = vec4f(-1.0, 1.0, -1.0, 1.0);
            y = vec4f(-1.0, -1.0, 1.0, 1.0);
            if is_flat(luma_range(centre, sides)) {
                break;
            }
        } else {
            if looks == 2 {
                edge = find_edge(centre, sides, seen);
            } else {
                change = 0.5 * (seen.xy + seen.zw - edge.rise) - centre;
            }
            let walking = (abs(change) < vec2f(abs(edge.rise) * 0.25)) & (reach < vec2f(LONGEST_WALK));
            reach += select(vec2f(0.0), floor(1.0 + reach * 0.3), walking);
            let along = vec4f(-reach.x, reach.y, -reach.x, reach.y);
            x = along * edge.across.y + vec4f(0.0, 0.0, edge.across.xx);
            y = along * edge.across.x + vec4f(0.0, 0.0, edge.across.yy);
            if !any(walking) {
                break;
            }
        }
    }

    var blended = color;
    if looks > 1 {
        // Only on the side where the step is toward the other colour does the edge cut this pixel.
        let is_cut = select(change.y, change.x, reach.x < reach.y) * edge.rise > 0.0;
        let cut = 0.5 - (min(reach.x, reach.y) - 0.5) / max(reach.x + reach.y - 1.0, 1.0);
        // A detail smaller than a pixel has no edge to walk along, and is softened by its contrast.
        let range = luma_range(centre, sides);
        let lone = saturate(abs(dot(sides, vec4f(0.25)) - centre) / (range.y - range.x));
        let share = max(select(0.0, cut, is_cut), lone * lone * 0.5);
        blended = mix(color, color_at(clip.xy + edge.across), share);
    }
    return blended;
}
