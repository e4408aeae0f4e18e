// Writes a material's surface into the G-buffer.

#include "fragment.wgsl"

@fragment
fn fs_main(
    in: Varyings,
#if DOUBLE_SIDED
    @builtin(front_facing) front: bool,
#end
) -> GBuffer {
#if DOUBLE_SIDED
#else
    let front = true;
#end
    let found = surface_of(in, front);
#if CUTOUT
    if is_hole(found.alpha) {
        discard;
    }
#end
    var blinn_phong = false;
#if BLINN_PHONG
    blinn_phong = true;
#end
    let emitted = min(found.emissive * view.exposure, vec3f(MAX_LIGHT));
    return pack_surface(found, blinn_phong, in.normal_depth.w, emitted);
}
