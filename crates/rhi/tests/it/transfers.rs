//! Writes, copies and reads.

use windback_rhi::ErrorKind::*;
use windback_rhi::*;

use crate::fixture::*;

#[test]
fn a_buffer_holds_what_was_written_and_copied() {
    let mut f = Fixture::new();
    let odd = f.device.create_buffer_with("odd", BufferUsage::Index, &[1, 2, 3, 4, 5, 6]).unwrap();
    assert_eq!(f.recording.buffer_bytes(odd).unwrap(), [1, 2, 3, 4, 5, 6, 0, 0]);
    f.device.write_buffer(f.indices, 8, &[9; 4]).unwrap();
    f.device.submit(CommandList::new().copy_buffer(odd, 4, f.indices, 0, 4)).unwrap();
    assert_eq!(f.recording.buffer_bytes(f.indices).unwrap(), [5, 6, 0, 0, 0, 0, 0, 0, 9, 9, 9, 9]);
}

#[test]
fn a_bad_buffer_write_is_refused() {
    let mut f = Fixture::new();
    refused(f.device.write_buffer(f.indices, 2, &[0; 4]), Misaligned, "offset");
    refused(f.device.write_buffer(f.indices, 0, &[0; 6]), Misaligned, "bytes");
    refused(f.device.write_buffer(f.indices, 8, &[0; 8]), OutOfBounds, "bytes");
    refused(f.device.write_buffer(f.indices, u64::MAX - 3, &[0; 8]), OutOfBounds, "bytes");
    assert_eq!(f.recording.take_calls(), []);
}

#[test]
fn a_bad_buffer_copy_is_refused() {
    let mut f = Fixture::new();
    let other = f.device.create_buffer(&BufferDesc::new("other", BufferUsage::Index, 16)).unwrap();
    let mut copy = |from_offset, to, to_offset, size| {
        f.device.submit(CommandList::new().copy_buffer(f.indices, from_offset, to, to_offset, size))
    };
    refused(copy(0, f.vertices, 0, 4), WrongUsage, "to");
    refused(copy(0, f.indices, 4, 4), Feedback, "to");
    refused(copy(2, other, 0, 4), Misaligned, "from_offset");
    refused(copy(0, other, 2, 4), Misaligned, "to_offset");
    refused(copy(0, other, 0, 2), Misaligned, "size");
    refused(copy(0, other, 0, 16), OutOfBounds, "from");
    refused(copy(0, other, 8, 12), OutOfBounds, "to");
}

#[test]
fn a_texture_holds_what_was_written_and_copied() {
    let mut f = Fixture::new();
    let desc = TextureDesc::new("grey", Format::R8Unorm, 3, 2);
    let (from, to) = (f.texture(desc.clone()), f.texture(desc.array(2)));
    f.device.write_texture(from, &[1, 2, 3, 4, 5, 6]).unwrap();
    f.device.write_texture_rect(from, Rect::new(2, 1, 1, 1), &[9]).unwrap();
    let mut list = CommandList::new();
    f.device.submit(list.copy_texture(from, Rect::new(1, 0, 2, 2), to.slice(0, 1), 0, 0)).unwrap();
    assert_eq!(f.device.read_texture(to).unwrap().bytes, [0; 6]);
    assert_eq!(f.device.read_texture(to.slice(0, 1)).unwrap().bytes, [2, 3, 0, 5, 9, 0]);
    let corner = f.device.read_texture_rect(from, Rect::new(1, 1, 2, 1)).unwrap();
    assert_eq!((corner.width, corner.height, corner.texel(1, 0)), (2, 1, &[9][..]));
}

#[test]
fn a_bad_texture_write_or_read_is_refused() {
    let mut f = Fixture::new();
    let depth = f.texture(TextureDesc::new("depth", Format::Depth32Float, 1, 1).target());
    let error = refused(f.device.write_texture(f.target, &[0; 96]), SizeMismatch, "bytes");
    assert_eq!(
        error.to_string(),
        r#"write_texture: texture "target": bytes: 8x4 of Rgba8Srgb is 128 bytes, not 96"#
    );
    refused(f.device.write_texture(f.target.slice(1, 0), &[0; 128]), SizeMismatch, "bytes");
    refused(f.device.write_texture(f.target.slice(2, 0), &[0; 8]), OutOfBounds, "mip");
    refused(f.device.read_texture(f.target.slice(0, 1)), OutOfBounds, "layer");
    refused(
        f.device.write_texture_rect(f.target, Rect::new(8, 0, 1, 1), &[0; 4]),
        OutOfBounds,
        "rect",
    );
    refused(
        f.device.read_texture_rect(f.target, Rect::new(0, u32::MAX, 1, 2)),
        OutOfBounds,
        "rect",
    );
    refused(f.device.write_texture(depth, &[0; 4]), WrongFormat, "slice");
    refused(f.device.read_texture(depth), WrongFormat, "slice");
}

#[test]
fn a_bad_texture_copy_is_refused() {
    let mut f = Fixture::new();
    let small = f.texture(TextureDesc::new("small", COLOR, 2, 2));
    let linear = f.texture(TextureDesc::new("linear", Format::Rgba8Unorm, 2, 2));
    let mut copy = |to: Slice, x| {
        f.device.submit(CommandList::new().copy_texture(f.target, Rect::new(0, 0, 2, 2), to, x, 0))
    };
    refused(copy(small.into(), 1), OutOfBounds, "rect");
    refused(copy(linear.into(), 0), WrongFormat, "to");
    refused(copy(f.target.slice(1, 0), 0), Feedback, "to");
}
