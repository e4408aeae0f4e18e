//! Where vertices land, and which pixels they cover.

use windback_rhi::*;

use crate::rig::*;

on_each_api!(
    clip_space_has_y_up_and_pictures_start_at_the_top,
    fragment_coordinates_start_at_the_top_left,
    anticlockwise_is_the_front,
    indices_and_offsets_choose_vertices,
    instances_start_where_the_range_does,
    lines_points_and_strips_cover_their_pixels,
    viewport_and_scissor_are_measured_from_the_top_left,
    packed_attributes_are_unpacked,
    each_group_feeds_the_shader_and_dynamic_offsets_move,
);

const FLAT: &str = "@vertex fn vs_main(@location(0) at: vec2f) -> @builtin(position) vec4f {
    return vec4f(at, 0.5, 1.0);
}";

fn flat(rig: &mut Rig) -> PipelineDesc {
    let layout = VertexLayout::per_vertex(8).attribute(0, VertexFormat::Float32x2);
    let desc = rig.covering(FLAT).vertex_entry("vs_main").fragment_entry("red");
    desc.vertex_buffer(layout).color(Format::Rgba8Unorm)
}

fn draw(rig: &mut Rig, desc: PipelineDesc, corners: &[[f32; 2]]) -> Vec<String> {
    let (pipeline, buffer) = (rig.pipeline(desc), rig.buffer(BufferUsage::Vertex, corners));
    letters(&rig.picture(4, 4, |list| {
        list.set_pipeline(pipeline)
            .set_vertex_buffer(0, buffer, 0)
            .draw(0..corners.len() as u32, 0..1);
    }))
}

/// Anticlockwise, and clear of every pixel's centre.
const TOP_LEFT: [[f32; 2]; 3] = [[-1.0, 1.0], [-1.0, -0.75], [0.75, 1.0]];
const TOP_LEFT_PICTURE: [&str; 4] = ["RRR.", "RR..", "R...", "...."];

fn clip_space_has_y_up_and_pictures_start_at_the_top(rig: &mut Rig) {
    let desc = flat(rig);
    assert_eq!(draw(rig, desc, &TOP_LEFT), TOP_LEFT_PICTURE);
}

fn fragment_coordinates_start_at_the_top_left(rig: &mut Rig) {
    let wgsl = "@fragment fn fs_main(in: Covered) -> @location(0) vec4u { return exact(vec4f(in.pixel.xy, in.uv)); }";
    let desc = rig.covering(wgsl).color(EXACT);
    let (pipeline, target) = (rig.pipeline(desc), rig.target(EXACT, 1, 2));
    rig.pass(PassDesc::new("place").color(target, CLEAR_BLACK), |list| {
        list.set_pipeline(pipeline).draw(0..3, 0..1);
    });
    assert_near(&rig.read::<f32>(target), &[0.5, 0.5, 0.5, 0.25, 0.5, 1.5, 0.5, 0.75], 1e-5);
}

fn anticlockwise_is_the_front(rig: &mut Rig) {
    let desc = flat(rig);
    assert_eq!(draw(rig, desc.clone().cull(Cull::Back), &TOP_LEFT), TOP_LEFT_PICTURE);
    assert_eq!(draw(rig, desc.clone().cull(Cull::Front), &TOP_LEFT), ["...."; 4]);
    assert_eq!(draw(rig, desc.cull(Cull::Back).clockwise(true), &TOP_LEFT), ["...."; 4]);
}

fn indices_and_offsets_choose_vertices(rig: &mut Rig) {
    let desc = flat(rig);
    let pipeline = rig.pipeline(desc);
    let left = [[-1.0, -1.0], [-0.5, -1.0], [-0.5, 1.0], [-1.0, 1.0f32]];
    let corners = rig.buffer(BufferUsage::Vertex, &[left, left.map(|[x, y]| [x + 1.5, y])]);
    // An odd count of 16-bit indices, so that the buffer is padded.
    let short = rig.buffer(BufferUsage::Index, &[0u16, 0, 0, 0, 1, 2, 0, 2, 3]);
    let long = rig.buffer(BufferUsage::Index, &[0u32, 1, 2, 0, 2, 3]);
    let picture = rig.picture(4, 1, |list| {
        list.set_pipeline(pipeline).set_vertex_buffer(0, corners, 0);
        list.set_index_buffer(short, IndexFormat::U16).draw_indexed(3..9, 0..1);
        list.set_vertex_buffer(0, corners, 32);
        list.set_index_buffer(long, IndexFormat::U32).draw_indexed(0..6, 0..1);
    });
    assert_eq!(letters(&picture), ["R..R"]);
}

fn instances_start_where_the_range_does(rig: &mut Rig) {
    let wgsl = "
        struct Dot { @builtin(position) at: vec4f, @location(0) color: vec4f }
        @vertex fn vs_main(@builtin(instance_index) index: u32, @location(3) color: vec4f) -> Dot {
            return Dot(vec4f(f32(index) * 0.5 - 0.75, 0.0, 0.5, 1.0), color);
        }
        @fragment fn fs_main(in: Dot) -> @location(0) vec4f { return in.color; }";
    let layout = VertexLayout::per_instance(4).attribute(3, VertexFormat::Unorm8x4);
    let desc = rig.covering(wgsl).vertex_entry("vs_main").topology(Topology::Points);
    let pipeline = rig.pipeline(desc.vertex_buffer(layout).color(Format::Rgba8Unorm));
    let colors = rig.buffer(BufferUsage::Vertex, &[WHITE, RED, GREEN, BLUE]);
    let index = rig.buffer(BufferUsage::Index, &[0u32]);
    let picture = rig.picture(4, 1, |list| {
        list.set_pipeline(pipeline).set_vertex_buffer(0, colors, 0).draw(0..1, 1..3);
        list.set_index_buffer(index, IndexFormat::U32).draw_indexed(0..1, 3..4);
        list.draw(0..1, 0..0).draw(0..0, 0..1);
    });
    assert_eq!(letters(&picture), [".RGB"]);
}

fn lines_points_and_strips_cover_their_pixels(rig: &mut Rig) {
    let desc = flat(rig);
    let mut shape =
        |topology, corners: &[[f32; 2]]| draw(rig, desc.clone().topology(topology), corners);
    let cross = [[-2.0, 0.25], [2.0, 0.25], [0.75, 2.0], [0.75, -2.0]];
    assert_eq!(shape(Topology::Lines, &cross), ["...R", "RRRR", "...R", "...R"]);
    assert_eq!(
        shape(Topology::LineStrip, &[[-2.0, 0.75], [2.0, 0.75], [2.0, -0.25], [-2.0, -0.25]]),
        ["RRRR", "....", "RRRR", "...."]
    );
    assert_eq!(
        shape(Topology::Points, &[[-0.75, 0.75], [0.25, -0.25]]),
        ["R...", "....", "..R.", "...."]
    );
    let square = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]];
    assert_eq!(shape(Topology::TriangleStrip, &square), ["....", ".RR.", ".RR.", "...."]);
}

fn viewport_and_scissor_are_measured_from_the_top_left(rig: &mut Rig) {
    let desc = rig.covering("").color(Format::Rgba8Unorm);
    let red = rig.pipeline(desc.clone().fragment_entry("red"));
    let green = rig.pipeline(desc.fragment_entry("green"));
    let target = rig.target(Format::Rgba8Unorm, 4, 3);
    let mut list = CommandList::new();
    list.begin_pass(PassDesc::new("scissor").color(target, CLEAR_BLACK)).set_pipeline(green);
    list.set_scissor(Rect::new(0, 0, 0, 0)).draw(0..3, 0..1);
    list.set_scissor(Rect::new(3, 1, 1, 2)).draw(0..3, 0..1).end_pass();
    // The last pass's scissor must not reach this one.
    list.begin_pass(PassDesc::new("viewport").color(target, Load::Keep)).set_pipeline(red);
    list.set_viewport(Rect::new(1, 0, 2, 1), 0.0..1.0).draw(0..3, 0..1).end_pass();
    rig.device.submit(&list).unwrap();
    assert_eq!(letters(&rig.device.read_texture(target).unwrap()), [".RR.", "...G", "...G"]);
}

fn packed_attributes_are_unpacked(rig: &mut Rig) {
    let wgsl = "
        struct Out { @builtin(position) at: vec4f, @location(0) value: vec4f }
        @vertex fn vs_main(
            @location(0) half: vec2f, @location(1) signed: vec4f,
            @location(2) joints: vec4u, @location(3) whole: i32,
        ) -> Out {
            return Out(vec4f(0.0, 0.0, 0.5, 1.0), vec4f(half.y, signed.x, f32(joints.w), f32(whole)));
        }
        @fragment fn fs_main(in: Out) -> @location(0) vec4u { return exact(in.value); }";
    let layout = VertexLayout::per_vertex(16)
        .attribute(0, VertexFormat::Float16x2)
        .attribute(1, VertexFormat::Snorm8x4)
        .attribute(2, VertexFormat::Uint8x4)
        .attribute(3, VertexFormat::Sint32);
    let desc = rig.covering(wgsl).vertex_entry("vs_main").topology(Topology::Points);
    let pipeline = rig.pipeline(desc.vertex_buffer(layout).color(EXACT));
    let one_and_a_half = [0, 0, 0x00, 0x3e];
    let vertex = [one_and_a_half, [-127i8 as u8, 0, 0, 0], [1, 2, 3, 200], (-7i32).to_le_bytes()];
    let (vertex, target) = (rig.buffer(BufferUsage::Vertex, &vertex), rig.target(EXACT, 1, 1));
    rig.pass(PassDesc::new("point").color(target, CLEAR_BLACK), |list| {
        list.set_pipeline(pipeline).set_vertex_buffer(0, vertex, 0).draw(0..1, 0..1);
    });
    assert_near(&rig.read::<f32>(target), &[1.5, -1.0, 200.0, -7.0], 1e-4);
}

fn each_group_feeds_the_shader_and_dynamic_offsets_move(rig: &mut Rig) {
    let wgsl = "
        @group(0) @binding(0) var<uniform> frame: vec4f;
        @group(1) @binding(0) var<uniform> view: vec4f;
        @group(2) @binding(0) var<uniform> material: vec4f;
        @group(3) @binding(0) var<uniform> draw: vec4f;
        @fragment fn fs_main() -> @location(0) vec4u { return exact(vec4f(frame.x, view.x, material.x, draw.x)); }
        @fragment fn last_only() -> @location(0) vec4u { return exact(draw.xxxx); }";
    let fixed = GroupLayout::new().uniform(0, Uniform::new(16));
    let moving = GroupLayout::new().uniform(0, Uniform::new(16).dynamic());
    let desc = rig.covering(wgsl).color(EXACT).group(Group::Draw, &moving);
    let last_only = rig.pipeline(desc.clone().fragment_entry("last_only"));
    let all =
        rig.pipeline(Group::ALL[..3].iter().fold(desc, |desc, &group| desc.group(group, &fixed)));

    // Each 256-byte step of the buffer holds its own number.
    let buffer = rig.buffer(BufferUsage::Uniform, &[1.0f32, 2.0, 3.0, 4.0, 5.0].map(|n| [n; 64]));
    let groups = [0, 256, 512].map(|offset| rig.group(&fixed, &[buffer.at(offset)]));
    let draw = rig.group(&moving, &[buffer.at(768)]);
    let target = rig.target(EXACT, 3, 1);
    rig.pass(PassDesc::new("groups").color(target, CLEAR_BLACK), |list| {
        for (group, bind_group) in Group::ALL.into_iter().zip(groups) {
            list.set_bind_group(group, bind_group);
        }
        list.set_pipeline(all).set_bind_group_at(Group::Draw, draw, 0).draw(0..3, 0..1);
        list.set_scissor(Rect::new(1, 0, 2, 1))
            .set_bind_group_at(Group::Draw, draw, 256)
            .draw(0..3, 0..1);
        list.set_scissor(Rect::new(2, 0, 1, 1)).set_pipeline(last_only).draw(0..3, 0..1);
    });
    assert_eq!(
        rig.read::<[f32; 4]>(target),
        [[1.0, 2.0, 3.0, 4.0], [1.0, 2.0, 3.0, 5.0], [5.0; 4]]
    );
}
