//! Depth tests, and the ways in which shadow maps are drawn and read.

use windback_rhi::*;

use crate::rig::*;

on_each_api!(
    reversed_depth_keeps_the_nearer_in_any_order,
    depth_is_read_as_an_unfiltered_texture,
    a_viewport_maps_depth_into_its_slice,
    bias_moves_depth_by_steps_and_by_slope,
    shadow_arrays_and_cubes_are_compared_by_layer,
    comparisons_are_filtered,
);

/// Instance `n` covers the viewport at depth `n / 8`; `slanted` runs from 0.25 to 0.75 across it.
const PLANES: &str = "
    @vertex fn level(@builtin(vertex_index) index: u32, @builtin(instance_index) n: u32) -> Covered {
        return covered(index, f32(n) / 8.0);
    }
    @vertex fn slanted(@builtin(vertex_index) index: u32) -> Covered {
        return covered(index, 0.25 + f32(index & 2u) * 0.5);
    }";

const REVERSED: DepthState = DepthState::new(Format::Depth32Float, Compare::Greater);

fn reversed_depth_keeps_the_nearer_in_any_order(rig: &mut Rig) {
    let desc = rig.covering(PLANES).vertex_entry("level").color(Format::Rgba8Unorm).depth(REVERSED);
    let red = rig.pipeline(desc.clone().fragment_entry("red"));
    let green = rig.pipeline(desc.clone().fragment_entry("green"));
    let glass = rig.pipeline(desc.fragment_entry("green").depth(REVERSED.write(false)));
    let (color, depth) =
        (rig.target(Format::Rgba8Unorm, 4, 1), rig.target(Format::Depth32Float, 4, 1));
    let columns = [[(red, 6), (green, 2)], [(green, 2), (red, 6)], [(glass, 6), (red, 2)]];
    rig.pass(
        PassDesc::new("first").color(color, CLEAR_BLACK).depth(depth, Load::Clear(0.0)),
        |list| {
            for (x, draws) in (0..).zip(columns) {
                for (pipeline, n) in draws {
                    list.set_scissor(Rect::new(x, 0, 1, 1))
                        .set_pipeline(pipeline)
                        .draw(0..3, n..n + 1);
                }
            }
        },
    );
    assert_eq!(letters(&rig.device.read_texture(color).unwrap()), ["RRR."]);

    rig.pass(PassDesc::new("later").color(color, Load::Keep).depth(depth, Load::Keep), |list| {
        list.set_pipeline(glass).draw(0..3, 4..5);
    });
    assert_eq!(letters(&rig.device.read_texture(color).unwrap()), ["RRGG"]);
}

/// Draws `entry` at instance 4 into a row of four depths, with no colour, and reads them.
fn depths(
    rig: &mut Rig,
    entry: &'static str,
    state: DepthState,
    range: std::ops::Range<f32>,
) -> Vec<f32> {
    let desc = rig.covering(PLANES).vertex_entry(entry).depth_only().depth(state);
    let (pipeline, depth) = (rig.pipeline(desc), rig.target(state.format, 4, 1));
    rig.pass(PassDesc::new("depth").depth(depth, Load::Clear(0.0)), |list| {
        list.set_pipeline(pipeline).set_viewport(Rect::new(0, 0, 4, 1), range).draw(0..3, 4..5);
    });
    let wgsl = "
        @group(0) @binding(0) var depth: texture_2d<f32>;
        @fragment fn fs_main(in: Covered) -> @location(0) vec4u {
            return exact(textureLoad(depth, vec2i(in.pixel.xy), 0));
        }";
    let layout = GroupLayout::new().texture(0, TextureShape::D2, SampleType::Unfiltered);
    reds(&rig.evaluate(wgsl, &layout, &[depth.into()], 4))
}

fn depth_is_read_as_an_unfiltered_texture(rig: &mut Rig) {
    for format in [Format::Depth32Float, Format::Depth16Unorm] {
        let state = DepthState::new(format, Compare::Always);
        assert_near(
            &depths(rig, "slanted", state, 0.0..1.0),
            &[0.3125, 0.4375, 0.5625, 0.6875],
            1e-4,
        );
    }
}

fn a_viewport_maps_depth_into_its_slice(rig: &mut Rig) {
    assert_near(&depths(rig, "level", REVERSED, 0.5..0.75), &[0.625; 4], 1e-6);
}

fn bias_moves_depth_by_steps_and_by_slope(rig: &mut Rig) {
    let sloped = depths(rig, "slanted", REVERSED.bias(0, 2.0), 0.0..1.0);
    assert_near(&sloped, &[0.5625, 0.6875, 0.8125, 0.9375], 1e-4);
    // A step is up to the driver, but at most two of the format's own.
    let stepped = DepthState::new(Format::Depth16Unorm, Compare::Always).bias(1000, 0.0);
    let steps = (depths(rig, "level", stepped, 0.0..1.0)[0] - 0.5) * 65535.0;
    assert!((990.0..2010.0).contains(&steps), "moved {steps} steps");
}

fn shadow_layout(shape: TextureShape) -> GroupLayout {
    GroupLayout::new().texture(0, shape, SampleType::Depth).sampler(1, SamplerType::Comparison)
}

fn shadow_arrays_and_cubes_are_compared_by_layer(rig: &mut Rig) {
    let desc = rig.covering(PLANES).vertex_entry("level").depth_only().depth(REVERSED);
    let pipeline = rig.pipeline(desc);
    let desc = TextureDesc::new("shadows", Format::Depth32Float, 2, 2).target();
    let (array, cube) = (rig.texture(desc.clone().array(6)), rig.texture(desc.cube()));
    for (layer, n) in (0..).zip([2, 6, 6, 2, 2, 6]) {
        for texture in [array, cube] {
            rig.pass(
                PassDesc::new("caster").depth(texture.slice(0, layer), Load::Clear(0.0)),
                |list| {
                    list.set_pipeline(pipeline).draw(0..3, n..n + 1);
                },
            );
        }
    }
    let sampler = rig.device.sampler(&SamplerDesc::nearest().compare(Compare::Greater)).unwrap();
    let mut lit = |shape, texture: Texture, ty: &str, place: &str| {
        let wgsl = format!(
            "@group(0) @binding(0) var map: {ty};
            @group(0) @binding(1) var compare: sampler_comparison;
            @fragment fn fs_main(in: Covered) -> @location(0) vec4u {{
                let layer = i32(in.pixel.x);
                var toward = vec3f();
                toward[layer / 2] = 1.0 - f32(layer % 2) * 2.0;
                return exact(vec4f(textureSampleCompareLevel(map, compare, {place}, 0.5)));
            }}"
        );
        reds(&rig.evaluate(&wgsl, &shadow_layout(shape), &[texture.into(), sampler.into()], 6))
    };
    let expected = [1.0, 0.0, 0.0, 1.0, 1.0, 0.0];
    assert_eq!(
        lit(TextureShape::Array, array, "texture_depth_2d_array", "vec2f(0.5), layer"),
        expected
    );
    assert_eq!(lit(TextureShape::Cube, cube, "texture_depth_cube", "toward"), expected);
}

fn comparisons_are_filtered(rig: &mut Rig) {
    let desc = rig.covering(PLANES).vertex_entry("slanted").depth_only().depth(REVERSED);
    let (pipeline, map) = (rig.pipeline(desc), rig.target(Format::Depth32Float, 2, 1));
    rig.pass(PassDesc::new("caster").depth(map, Load::Clear(0.0)), |list| {
        list.set_pipeline(pipeline).draw(0..3, 0..1);
    });
    let wgsl = "
        @group(0) @binding(0) var map: texture_depth_2d;
        @group(0) @binding(1) var compare: sampler_comparison;
        @fragment fn fs_main(in: Covered) -> @location(0) vec4u {
            return exact(vec4f(textureSampleCompareLevel(map, compare, in.uv, 0.5)));
        }";
    let sampler = rig.device.sampler(&SamplerDesc::linear().compare(Compare::Greater)).unwrap();
    let lit =
        rig.evaluate(wgsl, &shadow_layout(TextureShape::D2), &[map.into(), sampler.into()], 4);
    assert_near(&reds(&lit), &[1.0, 0.75, 0.25, 0.0], 0.01);
}
