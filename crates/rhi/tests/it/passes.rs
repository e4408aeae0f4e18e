//! Command lists.

use std::ops::Range;

use windback_rhi::ErrorKind::*;
use windback_rhi::*;

use crate::fixture::*;

#[test]
fn a_valid_list_reaches_the_back_end_whole() {
    let mut f = Fixture::new();
    let (mut list, mut rest) = (f.ready(), CommandList::new());
    list.append(rest.draw(0..6, 0..12).draw_indexed(0..6, 11..12).end_pass());
    f.device.submit(&list).unwrap();
    assert_eq!((list.commands().len(), rest.commands().len()), (9, 0));
    assert_eq!(f.recording.last_submit(), list.commands());
}

#[test]
fn one_bad_command_is_named_and_stops_the_whole_list() {
    let mut f = Fixture::new();
    let error =
        f.device.submit(f.ready().draw(0..3, 0..1).draw(0..7, 0..1).end_pass()).unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"submit: pass "main": commands[7].draw.vertices: 0..7 is past the 6 that buffer "vertices" holds in slot 0"#
    );
    assert_eq!(f.recording.take_calls(), []);
}

#[test]
fn commands_keep_to_their_side_of_a_pass() {
    let mut f = Fixture::new();
    refused(f.device.submit(CommandList::new().draw(0..3, 0..1)), PassOrder, "commands[0].draw");
    refused(f.device.submit(f.begun().end_pass().end_pass()), PassOrder, "commands[2].end_pass");
    refused(f.device.submit(&f.begun()), PassOrder, "commands");
    refused(f.device.submit(f.begun().append(&mut f.begun())), PassOrder, "begin_pass");
    refused(
        f.device.submit(f.begun().copy_buffer(f.indices, 0, f.indices, 0, 0)),
        PassOrder,
        "copy_buffer",
    );
}

#[test]
fn impossible_targets_are_refused() {
    let mut f = Fixture::new();
    let plain = f.texture(TextureDesc::new("plain", COLOR, 8, 4));
    let stack = f.texture(TextureDesc::new("stack", Format::R8Unorm, 8, 4).array(5).target());
    let depth = f.texture(TextureDesc::new("depth", Format::Depth16Unorm, 8, 4).target());
    let pass = || PassDesc::new("bad");
    let cases = [
        (pass(), Empty, "colors"),
        (pass().color(plain, Load::Keep), WrongUsage, "colors[0].target"),
        (pass().color(depth, Load::Keep), WrongFormat, "colors[0].target"),
        (pass().depth(f.target, Load::Keep), WrongFormat, "depth.target"),
        (pass().color(f.target.slice(2, 0), Load::Keep), OutOfBounds, "target.mip"),
        (
            pass().color(f.target.slice(1, 0), Load::Keep).depth(depth, Load::Keep),
            SizeMismatch,
            "depth.target",
        ),
        (
            pass().color(f.target, Load::Keep).color(f.target, Load::Keep),
            Duplicate,
            "colors[1].target",
        ),
        (
            (0..5).fold(pass(), |pass, layer| pass.color(stack.slice(0, layer), Load::Keep)),
            OverLimit,
            "colors",
        ),
        (pass().color(f.target, Load::Clear([f32::NAN; 4])), InvalidValue, "colors[0].load"),
        (pass().depth(depth, Load::Clear(1.5)), InvalidValue, "depth.load"),
    ];
    for (pass, kind, field) in cases {
        let error =
            refused(f.device.submit(CommandList::new().begin_pass(pass).end_pass()), kind, field);
        assert_eq!(error.object(), r#"pass "bad""#);
    }
}

#[test]
fn a_pipeline_has_the_passs_formats() {
    let mut f = Fixture::new();
    let depth = DepthState::new(Format::Depth32Float, Compare::Less);
    let mut linear = f.desc.clone();
    linear.colors[0].format = Format::Rgba8Unorm;
    for desc in [linear, f.desc.clone().depth(depth)] {
        let pipeline = f.device.pipeline(&desc).unwrap();
        refused(f.device.submit(f.begun().set_pipeline(pipeline)), TargetMismatch, "pipeline");
    }
}

#[test]
fn a_draw_needs_everything_set_in_its_own_pass() {
    let mut f = Fixture::new();
    let mut list = f.ready();
    list.end_pass().append(&mut f.begun());
    let mut lacks = |list: &CommandList, words: &str| {
        let error = refused(
            f.device.submit(list.clone().draw_indexed(0..3, 0..1)),
            Unbound,
            "draw_indexed",
        );
        assert!(error.cause().contains(words), "{error}");
    };
    lacks(&list, "no pipeline");
    lacks(list.set_pipeline(f.pipeline), "Group::Material");
    lacks(list.set_bind_group(Group::Material, f.material), "slot 0");
    lacks(list.set_vertex_buffer(0, f.vertices, 0), "slot 1");
    lacks(list.set_vertex_buffer(1, f.vertices, 0), "no index buffer");
}

#[test]
fn a_bind_group_has_the_pipelines_layout() {
    let mut f = Fixture::new();
    let larger = GroupLayout::new().uniform(0, Uniform::new(32));
    let other = f
        .device
        .create_bind_group(&BindGroupDesc::new("other", &larger).bind(0, f.uniforms))
        .unwrap();
    f.device
        .submit(f.ready().set_bind_group(Group::Draw, other).draw(0..3, 0..1).end_pass())
        .unwrap();
    refused(
        f.device.submit(f.ready().set_bind_group(Group::Material, other).draw(0..3, 0..1)),
        LayoutMismatch,
        "draw",
    );
}

#[test]
fn a_bind_group_dies_with_any_of_its_resources() {
    let mut f = Fixture::new();
    f.device.destroy(f.uniforms).unwrap();
    let error =
        refused(f.device.submit(f.ready().end_pass()), StaleHandle, "set_bind_group.bind_group");
    assert_eq!(error.cause(), r#"@binding(0) of bind group "material" was destroyed"#);
}

#[test]
fn a_dynamic_offset_is_given_aligned_and_in_bounds() {
    let mut f = Fixture::new();
    let layout = GroupLayout::new().uniform(0, Uniform::new(16).dynamic());
    let moving = f
        .device
        .create_bind_group(&BindGroupDesc::new("moving", &layout).bind(0, f.uniforms))
        .unwrap();
    refused(
        f.device.submit(f.begun().set_bind_group(Group::Draw, moving)),
        BindingMismatch,
        "offset",
    );
    let list = f.begun();
    let mut at = |group, offset| {
        f.device.submit(list.clone().set_bind_group_at(Group::Draw, group, offset).end_pass())
    };
    at(moving, 256).unwrap();
    refused(at(moving, 16), Misaligned, "offset");
    refused(at(moving, 512), OutOfBounds, "offset");
    refused(at(f.material, 0), BindingMismatch, "offset");
}

#[test]
fn a_pass_samples_only_the_mips_that_it_does_not_draw() {
    let mut f = Fixture::new();
    let (layout, list) =
        (GroupLayout::new().texture(0, TextureShape::D2, SampleType::Float), f.begun());
    let mut sampling = |resource: Resource| {
        let group =
            f.device.create_bind_group(&BindGroupDesc::new("input", &layout).bind(0, resource))?;
        f.device.submit(list.clone().set_bind_group(Group::View, group).end_pass())
    };
    sampling(f.target.mips(1..2)).unwrap();
    refused(sampling(f.target.into()), Feedback, "bind_group");
}

#[test]
fn a_buffer_is_set_for_its_own_usage_and_within_its_size() {
    let mut f = Fixture::new();
    refused(f.device.submit(f.begun().set_vertex_buffer(0, f.indices, 0)), WrongUsage, "buffer");
    refused(
        f.device.submit(f.begun().set_index_buffer(f.vertices, IndexFormat::U16)),
        WrongUsage,
        "buffer",
    );
    refused(f.device.submit(f.begun().set_vertex_buffer(8, f.vertices, 0)), OverLimit, "slot");
    refused(f.device.submit(f.begun().set_vertex_buffer(0, f.vertices, 2)), Misaligned, "offset");
    refused(f.device.submit(f.begun().set_vertex_buffer(0, f.vertices, 48)), OutOfBounds, "offset");
}

#[test]
fn a_draw_stays_within_its_buffers() {
    let mut f = Fixture::new();
    let backward = || Range { start: 3, end: 0 };
    refused(f.device.submit(f.ready().draw(0..3, 12..13)), OutOfBounds, "instances");
    refused(
        f.device.submit(f.ready().set_vertex_buffer(0, f.vertices, 8).draw(0..6, 0..1)),
        OutOfBounds,
        "vertices",
    );
    refused(f.device.submit(f.ready().draw_indexed(4..7, 0..1)), OutOfBounds, "indices");
    refused(
        f.device.submit(
            f.ready().set_index_buffer(f.indices, IndexFormat::U32).draw_indexed(0..4, 0..1),
        ),
        OutOfBounds,
        "indices",
    );
    refused(f.device.submit(f.ready().draw(backward(), 0..1)), InvalidValue, "vertices");
    refused(f.device.submit(f.ready().draw(0..3, backward())), InvalidValue, "instances");
}

#[test]
fn strips_are_not_indexed() {
    let mut f = Fixture::new();
    let strip = f.device.pipeline(&f.desc.clone().topology(Topology::TriangleStrip)).unwrap();
    refused(
        f.device.submit(f.ready().set_pipeline(strip).draw_indexed(0..4, 0..1)),
        WrongUsage,
        "draw_indexed",
    );
}

#[test]
fn viewports_and_scissors_lie_within_the_target() {
    let mut f = Fixture::new();
    let (whole, over) = (Rect::new(0, 0, 8, 4), Rect::new(1, 0, 8, 4));
    f.device.submit(f.begun().set_viewport(whole, 0.0..1.0).set_scissor(whole).end_pass()).unwrap();
    refused(f.device.submit(f.begun().set_scissor(over)), OutOfBounds, "set_scissor.rect");
    refused(
        f.device.submit(f.begun().set_viewport(over, 0.0..1.0)),
        OutOfBounds,
        "set_viewport.rect",
    );
    refused(f.device.submit(f.begun().set_viewport(Rect::default(), 0.0..1.0)), Empty, "rect");
    for depth in [1.0..0.0, 0.0..1.5, -0.5..1.0, f32::NAN..1.0] {
        refused(f.device.submit(f.begun().set_viewport(whole, depth)), InvalidValue, "depth");
    }
}
