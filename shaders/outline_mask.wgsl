// Marks the pixels that objects cover.

#include "fragment.wgsl"

@fragment
fn fs_main(in: Varyings) -> @location(0) f32 {
#if CUTOUT
    if is_hole(surface_of(in, true).alpha) {
        discard;
    }
#end
    return 1.0;
}
