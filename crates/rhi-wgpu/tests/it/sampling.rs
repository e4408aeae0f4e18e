//! What a shader reads from a texture.

use windback_rhi::*;

use crate::rig::*;

on_each_api!(
    written_and_drawn_textures_have_their_first_row_at_v_zero,
    filters_and_wraps_give_their_texels,
    srgb_textures_are_decoded,
    mips_are_chosen_by_level_and_by_binding,
    a_mip_is_drawn_from_the_one_above_it,
    layers_and_faces_are_chosen_by_index_and_direction,
    a_vertex_shader_loads_float_and_integer_data,
);

fn filtered(shape: TextureShape) -> GroupLayout {
    GroupLayout::new().texture(0, shape, SampleType::Float).sampler(1, SamplerType::Filtering)
}

fn sampling(ty: &str, arguments: &str) -> String {
    format!(
        "@group(0) @binding(0) var image: {ty}<f32>;
        @group(0) @binding(1) var how: sampler;
        @fragment fn fs_main(in: Covered) -> @location(0) vec4u {{ return exact(texel(in)); }}
        @fragment fn plain(in: Covered) -> @location(0) vec4f {{ return texel(in); }}
        fn texel(in: Covered) -> vec4f {{
            let n = i32(in.pixel.x);
            var toward = vec3f();
            toward[min(n / 2, 2)] = 1.0 - f32(n % 2) * 2.0;
            return textureSampleLevel(image, how, {arguments});
        }}"
    )
}

/// The red of `width` samples of a 2D texture, in steps of 1/255.
fn samples(
    rig: &mut Rig,
    texture: Resource,
    sampler: SamplerDesc,
    arguments: &str,
    width: u32,
) -> Vec<f32> {
    let resources = [texture, rig.device.sampler(&sampler).unwrap().into()];
    let row = rig.evaluate(
        &sampling("texture_2d", arguments),
        &filtered(TextureShape::D2),
        &resources,
        width,
    );
    row.iter().map(|pixel| pixel[0] * 255.0).collect()
}

fn written_and_drawn_textures_have_their_first_row_at_v_zero(rig: &mut Rig) {
    let layout = filtered(TextureShape::D2);
    let desc = rig.covering(&sampling("texture_2d", "in.uv, 0.0")).group(Group::Frame, &layout);
    let pipeline = rig.pipeline(desc.fragment_entry("plain").color(Format::Rgba8Unorm));
    let sampler = rig.device.sampler(&SamplerDesc::nearest()).unwrap();
    let mut source = rig.texture(TextureDesc::new("written", Format::Rgba8Unorm, 2, 2));
    rig.device.write_texture(source, [RED, GREEN, BLUE, WHITE].as_flattened()).unwrap();
    for _ in 0..2 {
        let group = rig.group(&layout, &[source.into(), sampler.into()]);
        source = rig.target(Format::Rgba8Unorm, 2, 2);
        rig.pass(PassDesc::new("copy").color(source, CLEAR_BLACK), |list| {
            list.set_pipeline(pipeline).set_bind_group(Group::Frame, group).draw(0..3, 0..1);
        });
        assert_eq!(letters(&rig.device.read_texture(source).unwrap()), ["RG", "BW"]);
    }
}

fn filters_and_wraps_give_their_texels(rig: &mut Rig) {
    let ramp = rig.texture(TextureDesc::new("ramp", Format::R8Unorm, 2, 1));
    rig.device.write_texture(ramp, &[0, 200]).unwrap();
    let (nearest, across, twice) = (SamplerDesc::nearest(), "in.uv, 0.0", "in.uv * 2.0, 0.0");
    let cases = [
        (nearest, across, [0.0, 0.0, 200.0, 200.0]),
        (SamplerDesc::linear(), across, [0.0, 50.0, 150.0, 200.0]),
        (nearest, twice, [0.0, 200.0, 200.0, 200.0]),
        (nearest.wrap(Wrap::Repeat), twice, [0.0, 200.0, 0.0, 200.0]),
        (nearest.wrap_uv(Wrap::Mirror, Wrap::Clamp), twice, [0.0, 200.0, 200.0, 0.0]),
    ];
    for (sampler, arguments, expected) in cases {
        assert_near(&samples(rig, ramp.into(), sampler, arguments, 4), &expected, 1.0);
    }
    let slanted =
        samples(rig, ramp.into(), SamplerDesc::linear().anisotropy(16), "vec2f(1.0), 0.0", 1);
    assert_near(&slanted, &[200.0], 1.0);
}

fn srgb_textures_are_decoded(rig: &mut Rig) {
    let grey = rig.texture(TextureDesc::new("grey", Format::Rgba8Srgb, 1, 1));
    rig.device.write_texture(grey, &[128; 4]).unwrap();
    let linear = samples(rig, grey.into(), SamplerDesc::nearest(), "in.uv, 0.0", 1);
    assert_near(&linear, &[0.21586 * 255.0], 0.5);
}

fn mips_are_chosen_by_level_and_by_binding(rig: &mut Rig) {
    let chain = rig.texture(TextureDesc::new("chain", Format::R8Unorm, 4, 4).all_mips());
    for (mip, value) in (0..).zip([10, 110, 210]) {
        rig.device.write_texture(chain.slice(mip, 0), &vec![value; 16 >> (2 * mip)]).unwrap();
    }
    let mut levels =
        |resource| samples(rig, resource, SamplerDesc::linear(), "in.uv, f32(n) * 0.5", 5);
    assert_near(&levels(chain.mips(1..3)), &[110.0, 160.0, 210.0, 210.0, 210.0], 1.0);
    assert_near(&levels(chain.into()), &[10.0, 60.0, 110.0, 160.0, 210.0], 1.0);
}

fn a_mip_is_drawn_from_the_one_above_it(rig: &mut Rig) {
    let layout = filtered(TextureShape::D2);
    let desc = rig.covering(&sampling("texture_2d", "in.uv, 0.0")).group(Group::Frame, &layout);
    let pipeline = rig.pipeline(desc.fragment_entry("plain").color(Format::R8Unorm));
    let sampler = rig.device.sampler(&SamplerDesc::linear()).unwrap();
    let chain = rig.texture(TextureDesc::new("chain", Format::R8Unorm, 4, 1).all_mips().target());
    rig.device.write_texture(chain, &[0, 40, 100, 220]).unwrap();
    for mip in 1..3 {
        let above = rig.group(&layout, &[chain.mips(mip - 1..mip), sampler.into()]);
        rig.pass(PassDesc::new("halve").color(chain.slice(mip, 0), CLEAR_BLACK), |list| {
            list.set_pipeline(pipeline).set_bind_group(Group::Frame, above).draw(0..3, 0..1);
        });
    }
    assert_near(&rig.read::<u8>(chain.slice(1, 0)), &[20, 160], 1.0);
    assert_near(&rig.read::<u8>(chain.slice(2, 0)), &[90], 1.0);
    assert_eq!(rig.read::<u8>(chain), [0, 40, 100, 220]);
}

fn layers_and_faces_are_chosen_by_index_and_direction(rig: &mut Rig) {
    let desc = TextureDesc::new("layers", Format::R8Unorm, 1, 1).target();
    let sampler = rig.device.sampler(&SamplerDesc::nearest()).unwrap();
    // An array of one layer, or of six square ones, must not be mistaken for another shape.
    let cases = [
        (desc.clone().array(1), "texture_2d_array", "in.uv, n, 0.0"),
        (desc.clone().array(6), "texture_2d_array", "in.uv, n, 0.0"),
        (desc.cube(), "texture_cube", "toward, 0.0"),
    ];
    for (desc, ty, arguments) in cases {
        let texture = rig.texture(desc.clone());
        let expected: Vec<f32> = (0..desc.layers).map(|layer| (5 - layer) as f32 * 0.2).collect();
        for (layer, &value) in (0..).zip(&expected) {
            let slice = texture.slice(0, layer);
            if layer % 2 == 0 {
                rig.pass(PassDesc::new("face").color(slice, Load::Clear([value; 4])), |_| ());
            } else {
                rig.device.write_texture(slice, &[(value * 255.0).round() as u8]).unwrap();
            }
        }
        let resources = [texture.into(), sampler.into()];
        let row =
            rig.evaluate(&sampling(ty, arguments), &filtered(desc.shape), &resources, desc.layers);
        assert_near(&reds(&row), &expected, 0.003);
    }
}

/// With no storage buffers, this is how bones and light lists reach a shader.
fn a_vertex_shader_loads_float_and_integer_data(rig: &mut Rig) {
    let wgsl = "
        @group(1) @binding(0) var floats: texture_2d<f32>;
        @group(1) @binding(1) var indices: texture_2d<u32>;
        struct Out { @builtin(position) at: vec4f, @location(0) value: vec4f }
        @vertex fn vs_main() -> Out {
            let index = textureLoad(indices, vec2i(1, 0), 0).x;
            return Out(vec4f(0.0, 0.0, 0.5, 1.0), textureLoad(floats, vec2u(index, 0u), 0));
        }
        @fragment fn fs_main(in: Out) -> @location(0) vec4u { return exact(in.value); }";
    let layout = GroupLayout::new().texture(0, TextureShape::D2, SampleType::Unfiltered).texture(
        1,
        TextureShape::D2,
        SampleType::Uint,
    );
    let desc = rig.covering(wgsl).vertex_entry("vs_main").topology(Topology::Points);
    let pipeline = rig.pipeline(desc.group(Group::View, &layout).color(EXACT));
    let floats = rig.texture(TextureDesc::new("floats", Format::Rgba32Float, 3, 1));
    let data = [[0.0; 4], [1.0; 4], [1e9, -2.5, 0.125, 7.0f32]];
    rig.device.write_texture(floats, bytemuck::cast_slice(&data)).unwrap();
    let indices = rig.texture(TextureDesc::new("indices", Format::R16Uint, 2, 1));
    rig.device.write_texture(indices, bytemuck::cast_slice(&[1u16, 2])).unwrap();
    let group = rig.group(&layout, &[floats.into(), indices.into()]);
    let target = rig.target(EXACT, 1, 1);
    rig.pass(PassDesc::new("load").color(target, CLEAR_BLACK), |list| {
        list.set_pipeline(pipeline).set_bind_group(Group::View, group).draw(0..1, 0..1);
    });
    assert_eq!(rig.read::<[f32; 4]>(target), [data[2]]);
}
