// Plates of cooled rock, with molten cracks between them. The material's `color` tints the rock.
// The pattern is fixed in the world, so it suits what stands still.

#include "noise.wgsl"

// Plates in a metre.
var<uniform> scale = 3.5;
// The share of a plate that is molten.
var<uniform> crack = 0.07;
// How fast the heat moves.
var<uniform> speed = 0.35;
// The colours of a crack's rim and of its middle.
var<uniform> ember = vec3f(1.0, 0.045, 0.002);
var<uniform> core = vec3f(1.0, 0.36, 0.03);
// Of the middle, in cd/m².
var<uniform> brightness = 3.0;

fn surface(point: Point, standard: Surface) -> Surface {
    let at = point.position * scale;
    let grain = drift(at * 7.0);
    let plate = plate_at(at + drift(at * 1.6) * 0.2 + grain * 0.025);
    let pulse = drift(at * 0.8 + vec3f(0.0, -speed * point.time, 0.0)).x;
    let across = plate.to_edge / (crack * (1.0 + 0.7 * pulse));
    let molten = 1.0 - smoothstep(0.0, 1.0, across);
    let warm = exp(-across * 1.3);

    var out = standard;
    out.color *= (0.022 + 0.02 * plate.mark.x + 0.012 * grain.y) * (1.0 - molten);
    out.roughness = 0.62 + 0.2 * grain.z;
    out.specular = 0.35 * (1.0 - molten);
    // Each plate tilts a little, and rounds off toward its cracks.
    let lean = plate.outward * (1.0 - smoothstep(0.5, 2.5, across)) * 0.8 + (plate.mark - 0.5) * 0.35 + grain * 0.22;
    out.normal += lean - out.normal * dot(lean, out.normal);
    let glow = mix(ember, core, molten * molten) * molten + ember * (0.12 * warm);
    out.emissive = glow * (brightness * (0.8 + 0.5 * pulse));
    return out;
}
