//! Writing, copying and reading.

use windback_rhi::*;

use crate::rig::*;

on_each_api!(
    every_colour_format_reads_back_what_was_written,
    new_objects_hold_zeroes,
    rectangles_are_written_copied_and_read,
    layers_faces_and_mips_are_copied_and_read,
    buffer_writes_land_before_the_submission_and_copies_within_it,
);

fn every_colour_format_reads_back_what_was_written(rig: &mut Rig) {
    use Format::*;
    let formats = [
        R8Unorm,
        Rg8Unorm,
        Rgba8Unorm,
        Rgba8Srgb,
        Rgb10A2Unorm,
        Rg11B10Float,
        R16Float,
        Rg16Float,
        Rgba16Float,
        R32Float,
        Rg32Float,
        Rgba32Float,
        R8Uint,
        R16Uint,
        R32Uint,
        Rg32Uint,
        Rgba32Uint,
    ];
    for format in formats {
        // An odd width needs padded rows. These bytes make no NaN and no subnormal in any format.
        let bytes: Vec<u8> =
            (0..67 * 3 * format.texel_size()).map(|n| 0x19 + (n % 5) as u8 * 8).collect();
        let texture = rig.texture(TextureDesc::new("texels", format, 67, 3));
        rig.device.write_texture(texture, &bytes).unwrap();
        assert!(rig.read::<u8>(texture) == bytes, "{format:?} came back changed");
    }
}

fn new_objects_hold_zeroes(rig: &mut Rig) {
    let texture = rig.texture(TextureDesc::new("blank", Format::Rgba8Unorm, 3, 3));
    assert_eq!(rig.read::<u32>(texture), [0; 9]);
    let buffer =
        rig.device.create_buffer(&BufferDesc::new("blank", BufferUsage::Uniform, 16)).unwrap();
    let layout = GroupLayout::new().uniform(0, Uniform::new(16));
    assert_eq!(rig.evaluate(SHOW_UNIFORM, &layout, &[buffer.into()], 1), [[0.0; 4]]);
}

fn rectangles_are_written_copied_and_read(rig: &mut Rig) {
    let desc = TextureDesc::new("sheet", Format::Rgba8Unorm, 4, 3);
    let (from, to) = (rig.texture(desc.clone()), rig.texture(desc));
    for texture in [from, to] {
        rig.device.write_texture(texture, [BLACK; 12].as_flattened()).unwrap();
    }
    let corner = Rect::new(1, 0, 2, 2);
    rig.device.write_texture_rect(from, corner, [RED, GREEN, BLUE, WHITE].as_flattened()).unwrap();
    rig.device.submit(CommandList::new().copy_texture(from, corner, to, 2, 1)).unwrap();
    assert_eq!(letters(&rig.device.read_texture(from).unwrap()), [".RG.", ".BW.", "...."]);
    assert_eq!(letters(&rig.device.read_texture(to).unwrap()), ["....", "..RG", "..BW"]);
    assert_eq!(letters(&rig.device.read_texture_rect(to, Rect::new(1, 2, 2, 1)).unwrap()), [".B"]);
}

fn layers_faces_and_mips_are_copied_and_read(rig: &mut Rig) {
    let desc = TextureDesc::new("stack", Format::Rgba8Unorm, 2, 2).all_mips();
    let shapes = [desc.clone().array(5), desc.cube()];
    for (from, to) in shapes.iter().flat_map(|from| shapes.iter().map(move |to| (from, to))) {
        let what = format!("{:?} to {:?}", from.shape, to.shape);
        let (from, to) = (rig.texture(from.clone()).slice(1, 3), rig.texture(to.clone()));
        rig.device.write_texture(from, &GREEN).unwrap();
        let mut list = CommandList::new();
        rig.device
            .submit(list.copy_texture(from, Rect::new(0, 0, 1, 1), to.slice(1, 4), 0, 0))
            .unwrap();
        assert_eq!(rig.read::<u8>(from), GREEN, "{what}");
        assert_eq!(rig.read::<u8>(to.slice(1, 4)), GREEN, "{what}");
        assert_eq!(rig.read::<u8>(to.slice(1, 3)), [0; 4], "{what}");
    }
}

const SHOW_UNIFORM: &str = "
    @group(0) @binding(0) var<uniform> value: vec4f;
    @fragment fn fs_main() -> @location(0) vec4u { return exact(value); }";

fn buffer_writes_land_before_the_submission_and_copies_within_it(rig: &mut Rig) {
    let layout = GroupLayout::new().uniform(0, Uniform::new(16));
    let desc = rig.covering(SHOW_UNIFORM).group(Group::Frame, &layout).color(EXACT);
    let pipeline = rig.pipeline(desc);
    let shown = rig.buffer(BufferUsage::Uniform, &[1.0f32; 4]);
    let other = rig.buffer(BufferUsage::Uniform, &[7.0f32, 8.0]);
    let group = rig.group(&layout, &[shown.into()]);
    let targets = [(); 2].map(|()| rig.target(EXACT, 1, 1));
    let mut list = CommandList::new();
    for target in targets {
        list.begin_pass(PassDesc::new("show").color(target, CLEAR_BLACK));
        list.set_pipeline(pipeline).set_bind_group(Group::Frame, group).draw(0..3, 0..1).end_pass();
        list.copy_buffer(other, 4, shown, 12, 4);
    }
    rig.device.write_buffer(shown, 4, &2.0f32.to_le_bytes()).unwrap();
    rig.device.submit(&list).unwrap();
    assert_eq!(rig.read::<f32>(targets[0]), [1.0, 2.0, 1.0, 1.0]);
    assert_eq!(rig.read::<f32>(targets[1]), [1.0, 2.0, 1.0, 8.0]);
}
