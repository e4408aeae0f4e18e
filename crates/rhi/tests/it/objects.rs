//! Making and destroying buffers, textures and samplers.

use windback_rhi::ErrorKind::*;
use windback_rhi::backend::BackendError;
use windback_rhi::*;

use crate::fixture::*;

#[test]
fn a_buffer_of_a_bad_size_is_refused() {
    let (mut device, recording) = Device::recording();
    for (size, kind) in [(0, Empty), (6, Misaligned), (1 << 30, OverLimit), (u64::MAX, OverLimit)] {
        let desc = BufferDesc::new("lights", BufferUsage::Uniform, size);
        let error = refused(device.create_buffer(&desc), kind, "size");
        assert_eq!((error.call(), error.object()), ("create_buffer", r#"buffer "lights""#));
    }
    refused(device.create_buffer_with("none", BufferUsage::Index, &[]), Empty, "size");
    assert_eq!((recording.take_calls(), device.objects_alive()), (vec![], 0));
}

#[test]
fn an_impossible_texture_is_refused() {
    let (mut device, recording) = Device::recording();
    let sized = |width, height| TextureDesc::new("map", COLOR, width, height);
    let of = |format| TextureDesc::new("map", format, 4, 4);
    let layered = |mut desc: TextureDesc, layers| {
        desc.layers = layers;
        desc
    };
    let cases = [
        (sized(0, 4), Empty, "width"),
        (sized(4, 0).all_mips(), Empty, "height"),
        (sized(2049, 4), OverLimit, "width"),
        (sized(4, 4).array(0), Empty, "layers"),
        (sized(4, 4).array(257), OverLimit, "layers"),
        (layered(sized(4, 4), 2), SizeMismatch, "layers"),
        (layered(sized(4, 4).cube(), 5), SizeMismatch, "layers"),
        (sized(4, 2).cube(), SizeMismatch, "height"),
        (sized(4, 4).mips(0), Empty, "mips"),
        (sized(7, 4).mips(4), OutOfBounds, "mips"),
        (of(Format::Bgra8Srgb), WrongFormat, "format"),
        (of(Format::Rg11B10Float).target(), WrongFormat, "format"),
        (of(Format::R32Float).target(), WrongFormat, "format"),
        (of(Format::Depth32Float), WrongUsage, "target"),
    ];
    for (desc, kind, field) in cases {
        assert_eq!(refused(device.create_texture(&desc), kind, field).object(), r#"texture "map""#);
    }
    assert_eq!(recording.take_calls(), []);
    device.create_texture(&sized(2048, 1).mips(12).array(256)).unwrap();
}

#[test]
fn mips_halve_down_to_one_texel() {
    let desc = TextureDesc::new("map", COLOR, 10, 3).all_mips();
    let sizes: Vec<_> = (0..desc.mips).map(|mip| desc.mip_size(mip)).collect();
    assert_eq!(sizes, [(10, 3), (5, 1), (2, 1), (1, 1)]);
}

#[test]
fn impossible_anisotropy_is_refused() {
    let (mut device, _) = Device::recording();
    refused(device.sampler(&SamplerDesc::linear().anisotropy(0)), Empty, "anisotropy");
    refused(device.sampler(&SamplerDesc::linear().anisotropy(17)), OverLimit, "anisotropy");
    refused(device.sampler(&SamplerDesc::nearest().anisotropy(2)), InvalidValue, "anisotropy");
}

#[test]
fn equal_samplers_are_one_until_destroyed() {
    let (mut device, _) = Device::recording();
    let first = device.sampler(&SamplerDesc::linear()).unwrap();
    assert_eq!(device.sampler(&SamplerDesc::default()), Ok(first));
    assert_ne!(device.sampler(&SamplerDesc::linear().wrap(Wrap::Repeat)), Ok(first));
    device.destroy(first).unwrap();
    let again = device.sampler(&SamplerDesc::linear()).unwrap();
    assert!(device.is_alive(again) && !device.is_alive(first));
}

#[test]
fn a_destroyed_handle_stays_stale_when_its_slot_is_reused() {
    let mut f = Fixture::new();
    f.device.destroy(f.indices).unwrap();
    assert_eq!(f.recording.take_calls(), [Call::Destroy(f.indices.into())]);
    let newer = f.device.create_buffer_with("newer", BufferUsage::Index, &[9; 4]).unwrap();
    refused(f.device.write_buffer(f.indices, 0, &[1; 4]), StaleHandle, "buffer");
    refused(f.device.buffer_desc(f.indices), StaleHandle, "buffer");
    refused(f.device.destroy(f.indices), StaleHandle, "object");
    assert_eq!(f.recording.buffer_bytes(newer), Some(vec![9; 4]));
}

#[test]
fn another_devices_handle_is_refused() {
    let (mut ours, theirs) = (Fixture::new(), Fixture::new());
    refused(ours.device.write_buffer(theirs.uniforms, 0, &[0; 4]), ForeignHandle, "buffer");
    refused(ours.device.destroy(theirs.target), ForeignHandle, "object");
    assert!(ours.device.is_alive(ours.target) && !ours.device.is_alive(theirs.target));
}

#[test]
fn a_back_ends_failure_names_the_object_and_leaves_nothing_behind() {
    let (mut device, recording) = Device::recording();
    recording.fail_next(BackendError::new(OutOfMemory, "no room"));
    let desc = TextureDesc::new("sky", COLOR, 4, 4);
    let error = refused(device.create_texture(&desc), OutOfMemory, "");
    assert_eq!(error.to_string(), r#"create_texture: texture "sky": no room"#);
    assert_eq!(device.objects_alive(), 0);
    let sky = device.create_texture(&desc).unwrap();
    assert_eq!(device.texture_desc(sky), Ok(&desc));
}
