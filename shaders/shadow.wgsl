// Draws shadow casters into a depth map.

#include "base_color.wgsl"

@fragment
fn fs_main(in: Varyings) {
#if CUTOUT
    if base_color(in).a < material.alpha_cutoff {
        discard;
    }
#end
}
