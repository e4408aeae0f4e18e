//! Layouts, and the resources that fill them.

use windback_rhi::ErrorKind::*;
use windback_rhi::*;

use crate::fixture::*;

fn fill(f: &mut Fixture, slot: Slot, resource: impl Into<Resource>) -> Result<BindGroup> {
    let layout = GroupLayout::new().slot(3, slot);
    f.device.create_bind_group(&BindGroupDesc::new("group", &layout).bind(3, resource))
}

#[test]
fn layouts_are_equal_whatever_the_order_of_their_slots() {
    let (sampler, uniform) = (SamplerType::Filtering, Uniform::new(16));
    let one = GroupLayout::new().sampler(4, sampler).uniform(1, uniform.clone());
    assert_eq!(one, GroupLayout::new().uniform(1, uniform).sampler(4, sampler));
}

#[test]
fn an_impossible_layout_is_refused() {
    let (mut device, _) = Device::recording();
    let with = |uniform| GroupLayout::new().uniform(0, uniform);
    let many =
        |count, slot: Slot| (0..count).fold(GroupLayout::new(), |all, n| all.slot(n, slot.clone()));
    let cases = [
        (with(Uniform::new(0)), Empty, "layout.@binding(0).size"),
        (with(Uniform::new(12)), Misaligned, "size"),
        (with(Uniform::new(16400)), OverLimit, "size"),
        (with(Uniform::new(16)).sampler(0, SamplerType::Nearest), Duplicate, "@binding(0)"),
        (GroupLayout::new().sampler(1000, SamplerType::Nearest), OverLimit, "@binding(1000)"),
        (many(2, Slot::Uniform(Uniform::new(16).dynamic())), OverLimit, "dynamic"),
        (many(12, Slot::Uniform(Uniform::new(16))), OverLimit, "uniforms"),
        (many(17, Slot::Texture(TextureShape::D2, SampleType::Float)), OverLimit, "textures"),
        (many(17, Slot::Sampler(SamplerType::Nearest)), OverLimit, "samplers"),
    ];
    for (layout, kind, field) in cases {
        refused(device.create_bind_group(&BindGroupDesc::new("group", &layout)), kind, field);
    }
}

#[test]
fn each_slot_is_filled_exactly_once() {
    let mut f = Fixture::new();
    let empty = BindGroupDesc::new("group", &GroupLayout::new().uniform(0, Uniform::new(16)));
    let full = empty.clone().bind(0, f.uniforms);
    refused(f.device.create_bind_group(&empty), BindingMismatch, "@binding(0)");
    refused(f.device.create_bind_group(&empty.bind(0, f.target)), BindingMismatch, "@binding(0)");
    refused(
        f.device.create_bind_group(&full.clone().bind(0, f.uniforms)),
        Duplicate,
        "@binding(0)",
    );
    refused(f.device.create_bind_group(&full.bind(1, f.uniforms)), BindingMismatch, "@binding(1)");
}

#[test]
fn a_uniform_lies_aligned_in_a_uniform_buffer() {
    let mut f = Fixture::new();
    let (uniforms, vertices) = (f.uniforms, f.vertices);
    let slot = |size| Slot::Uniform(Uniform::new(size));
    refused(fill(&mut f, slot(16), vertices), WrongUsage, "@binding(3)");
    refused(fill(&mut f, slot(16), uniforms.at(16)), Misaligned, "offset");
    refused(fill(&mut f, slot(272), uniforms.at(256)), OutOfBounds, "@binding(3)");
    fill(&mut f, slot(256), uniforms.at(256)).unwrap();
}

#[test]
fn a_format_suits_only_its_sample_types() {
    use SampleType::*;
    let mut f = Fixture::new();
    let cases: [(Format, &[SampleType]); 4] = [
        (Format::Rgba16Float, &[Float, Unfiltered]),
        (Format::R32Float, &[Unfiltered]),
        (Format::R8Uint, &[Uint]),
        (Format::Depth32Float, &[Unfiltered, Depth]),
    ];
    for (format, suited) in cases {
        let mut desc = TextureDesc::new("map", format, 1, 1);
        desc.target = format.is_depth();
        let texture = f.texture(desc);
        for sample in [Float, Unfiltered, Uint, Depth] {
            let made = fill(&mut f, Slot::Texture(TextureShape::D2, sample), texture);
            let expected = (!suited.contains(&sample)).then_some(WrongFormat);
            assert_eq!(made.err().map(|error| error.kind()), expected, "{format:?} as {sample:?}");
        }
    }
}

#[test]
fn a_texture_has_the_slots_shape_and_the_bound_mips() {
    let mut f = Fixture::new();
    let (target, slot) = (f.target, |shape| Slot::Texture(shape, SampleType::Float));
    refused(fill(&mut f, slot(TextureShape::Cube), target), BindingMismatch, "@binding(3)");
    refused(fill(&mut f, slot(TextureShape::D2), target.mips(1..3)), OutOfBounds, "mips");
    refused(fill(&mut f, slot(TextureShape::D2), target.mips(1..1)), OutOfBounds, "mips");
}

#[test]
fn a_sampler_suits_only_its_types() {
    use SamplerType::*;
    let mut f = Fixture::new();
    let cases: [(SamplerDesc, &[SamplerType]); 3] = [
        (SamplerDesc::linear(), &[Filtering]),
        (SamplerDesc::nearest(), &[Filtering, Nearest]),
        (SamplerDesc::linear().compare(Compare::Less), &[Comparison]),
    ];
    for (desc, suited) in cases {
        let sampler = f.device.sampler(&desc).unwrap();
        for wanted in [Filtering, Nearest, Comparison] {
            let expected = (!suited.contains(&wanted)).then_some(BindingMismatch);
            assert_eq!(
                fill(&mut f, Slot::Sampler(wanted), sampler).err().map(|error| error.kind()),
                expected
            );
        }
    }
}
