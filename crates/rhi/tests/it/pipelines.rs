//! The pipeline cache, and the fixed state of a descriptor.

use windback_rhi::ErrorKind::*;
use windback_rhi::*;

use crate::fixture::*;

const DEPTH: DepthState = DepthState::new(Format::Depth32Float, Compare::Greater);

#[test]
fn equal_descriptors_give_one_pipeline() {
    let mut f = Fixture::new();
    assert_eq!(f.device.pipeline(&f.desc.clone()), Ok(f.pipeline));
    assert_eq!(f.recording.take_calls(), []);
    let mut biased =
        |slope| f.device.pipeline(&f.desc.clone().depth(DEPTH.bias(1, slope))).unwrap();
    assert_eq!(biased(1.5), biased(1.5));
    assert_ne!(biased(1.5), biased(2.5));
}

#[test]
fn a_destroyed_pipeline_is_made_afresh() {
    let mut f = Fixture::new();
    f.device.destroy(f.pipeline).unwrap();
    let again = f.device.pipeline(&f.desc).unwrap();
    assert_ne!(again, f.pipeline);
    assert_eq!(f.recording.pipeline_desc(again), Some(f.desc));
}

#[test]
fn a_shader_takes_its_pipelines_with_it() {
    let mut f = Fixture::new();
    let culled = f.device.pipeline(&f.desc.clone().cull(Cull::Back)).unwrap();
    let alive = f.device.objects_alive();
    f.device.destroy(f.desc.shader).unwrap();
    assert_eq!(f.device.objects_alive(), alive - 3);
    assert_eq!(f.recording.pipeline_desc(culled), None);
    refused(f.device.pipeline(&f.desc), StaleHandle, "shader");
}

#[test]
fn an_impossible_vertex_layout_is_refused() {
    let mut f = Fixture::new();
    let float = |stride, location, offset| {
        VertexLayout::per_vertex(stride).attribute_at(location, VertexFormat::Float32, offset)
    };
    let cases = [
        (float(0, 2, 0), Empty, "vertex_buffers[2].stride"),
        (float(256, 2, 0), OverLimit, "stride"),
        (float(6, 2, 0), Misaligned, "stride"),
        (VertexLayout::per_vertex(4), Empty, "attributes"),
        (float(4, 16, 0), OverLimit, "attributes[0].location"),
        (float(4, 1, 0), Duplicate, "location"),
        (float(8, 2, 2), Misaligned, "offset"),
        (float(8, 2, 8), OutOfBounds, "offset"),
    ];
    for (layout, kind, field) in cases {
        let error = refused(f.device.pipeline(&f.desc.clone().vertex_buffer(layout)), kind, field);
        assert_eq!(error.object(), r#"pipeline "flat""#);
    }
    let nine =
        (2..9).fold(f.desc.clone(), |desc, location| desc.vertex_buffer(float(4, location, 0)));
    refused(f.device.pipeline(&nine), OverLimit, "vertex_buffers");
}

#[test]
fn impossible_targets_are_refused() {
    let mut f = Fixture::new();
    let mut bare = f.desc.clone();
    bare.colors.clear();
    let with =
        |targets: &[ColorTarget]| targets.iter().copied().fold(bare.clone(), PipelineDesc::color);
    let (plain, wide) = (ColorTarget::new(COLOR), ColorTarget::new(Format::Rgba32Uint));
    let cases = [
        (with(&[]), Empty, "colors"),
        (with(&[plain]).depth_only(), MissingEntryPoint, "fragment_entry"),
        (with(&[Format::R8Unorm.into(); 5]), OverLimit, "colors"),
        (with(&[wide, plain, plain, plain]), OverLimit, "colors"),
        (with(&[Format::Depth16Unorm.into()]), WrongFormat, "colors[0].format"),
        (with(&[Format::Rgba32Float.into()]), WrongFormat, "colors[0].format"),
        (with(&[wide.blend(Blend::ADD)]), WrongFormat, "colors[0].blend"),
        (with(&[plain, plain.blend(Blend::ADD)]), InvalidValue, "colors[1].blend"),
        (with(&[]).depth(DepthState::new(COLOR, Compare::Less)), WrongFormat, "depth.format"),
        (with(&[]).depth(DEPTH.bias(0, f32::NAN)), InvalidValue, "slope_bias"),
        (
            with(&[]).depth(DEPTH.bias(1, 0.0)).topology(Topology::Lines),
            InvalidValue,
            "constant_bias",
        ),
    ];
    for (desc, kind, field) in cases {
        refused(f.device.pipeline(&desc), kind, field);
    }
    f.device.pipeline(&bare.depth_only().depth(DEPTH)).unwrap();
}

#[test]
fn limits_count_the_slots_of_all_groups() {
    let mut f = Fixture::new();
    let six = (0..6).fold(GroupLayout::new(), |layout, n| layout.uniform(n, Uniform::new(16)));
    let desc = f.desc.clone().group(Group::Frame, &six);
    f.device.pipeline(&desc).unwrap();
    refused(f.device.pipeline(&desc.group(Group::View, &six)), OverLimit, "groups.uniforms");
}
