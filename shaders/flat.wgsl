// What all flat drawing shares: where it goes, and its image.

struct Placement {
    // For positions that are relative to `eye`.
    clip_from_local: mat4x4f,
    // In a 3D scene, gives metres along the camera's axis.
    depth_from_local: vec4f,
    // On a canvas, the two axes in pixels.
    axes: vec4f,
    // Multiplies each quad.
    tint: vec4f,
    eye: vec2f,
    // How many of the target's pixels count as one in a stroke's width.
    pixel: f32,
    // Added to each quad's.
    flags: u32,
}

@group(0) @binding(0) var<uniform> placement: Placement;

#if IMAGE
struct Sizes {
    texels: vec2f,
    // Texels for each pixel of the image: 1, unless the texture stands in for it or was shrunk.
    scale: vec2f,
}

// Premultiplied, unless it is a distance field.
@group(2) @binding(0) var image: texture_2d<f32>;
@group(2) @binding(1) var image_sampler: sampler;
@group(2) @binding(2) var<uniform> sizes: Sizes;

// Where to read so that texels are flat squares, blended only in the pixel that a border crosses.
// They then keep their size as they move, which they would not if the nearest were taken.
fn sharpened(texel: vec2f, texels_a_pixel: vec2f) -> vec2f {
    let border = floor(texel + 0.5);
    let across = (texel - border) / clamp(texels_a_pixel, vec2f(1e-6), vec2f(1.0));
    return border + clamp(across, vec2f(-0.5), vec2f(0.5));
}
#end
