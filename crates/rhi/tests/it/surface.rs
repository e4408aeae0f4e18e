//! A window's frames.

use windback_rhi::ErrorKind::*;
use windback_rhi::*;

use crate::fixture::*;

fn windowed() -> (Device, Recording) {
    let (device, recording) = Device::recording();
    recording.open_window(640, 480);
    (device, recording)
}

fn clear(frame: Frame) -> CommandList {
    let mut list = CommandList::new();
    list.begin_pass(PassDesc::new("clear").color(frame.texture, Load::Clear([0.0; 4]))).end_pass();
    list
}

#[test]
fn a_frame_is_a_target_until_it_is_presented_and_costs_no_object() {
    let (mut device, recording) = windowed();
    let frame = device.acquire_frame().unwrap().unwrap();
    assert_eq!(
        (frame.width, frame.height, Some(frame.format)),
        (640, 480, device.surface_format())
    );
    let stats = device.submit(&clear(frame)).unwrap();
    assert_eq!((stats.objects_created, stats.objects_alive), (0, 0));
    device.present().unwrap();
    assert_eq!(recording.take_calls().last(), Some(&Call::Present));
    refused(device.submit(&clear(frame)), StaleHandle, "target");
}

#[test]
fn frames_are_skipped_while_the_window_has_no_size() {
    let (mut device, _) = windowed();
    device.resize_surface(0, 480);
    assert_eq!((device.acquire_frame(), device.objects_alive()), (Ok(None), 0));
    device.resize_surface(100_000, 200);
    let frame = device.acquire_frame().unwrap().unwrap();
    assert_eq!((frame.width, frame.height), (device.capabilities().max_texture_size, 200));
}

#[test]
fn frames_are_acquired_and_presented_in_turn() {
    let (mut device, _) = windowed();
    refused(device.present(), FrameOrder, "");
    device.acquire_frame().unwrap();
    refused(device.acquire_frame(), FrameOrder, "");
    device.present().unwrap();
}

#[test]
fn a_frame_can_only_be_drawn_into() {
    let (mut device, _) = windowed();
    let texture = device.acquire_frame().unwrap().unwrap().texture;
    let layout = GroupLayout::new().texture(0, TextureShape::D2, SampleType::Float);
    refused(
        device.create_bind_group(&BindGroupDesc::new("input", &layout).bind(0, texture)),
        WrongUsage,
        "@binding(0)",
    );
    refused(device.read_texture(texture), WrongUsage, "slice");
    refused(device.destroy(texture), WrongUsage, "object");
}

#[test]
fn an_off_screen_device_has_no_frames() {
    let (mut device, _) = Device::recording();
    device.resize_surface(640, 480);
    assert_eq!(device.surface_format(), None);
    refused(device.acquire_frame(), NoSurface, "");
}
