// Draws shadow casters into a depth map.

#include "fragment.wgsl"

@fragment
fn fs_main(in: Varyings) {
#if CUTOUT
    if is_hole(surface_of(in, true).alpha) {
        discard;
    }
#end
}
