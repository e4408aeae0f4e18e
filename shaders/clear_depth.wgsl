// Puts the far plane in the viewport of a depth texture.

#include "fullscreen.wgsl"

@fragment
fn fs_main() {}
