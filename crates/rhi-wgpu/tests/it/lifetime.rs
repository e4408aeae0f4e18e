//! Objects that come and go, and calls that fail.

use windback_rhi::*;

use crate::rig::*;

on_each_api!(
    destroying_does_not_harm_work_in_flight,
    a_failure_inside_wgpu_is_an_error_and_the_device_goes_on,
    uploads_with_no_submission_all_arrive,
);

fn destroying_does_not_harm_work_in_flight(rig: &mut Rig) {
    let target = rig.target(Format::Rgba8Unorm, 1, 1);
    for color in [RED, GREEN, BLUE] {
        let wgsl = "
            @group(0) @binding(0) var image: texture_2d<f32>;
            @fragment fn fs_main() -> @location(0) vec4f { return textureLoad(image, vec2i(), 0); }";
        let layout = GroupLayout::new().texture(0, TextureShape::D2, SampleType::Float);
        let desc = rig.covering(wgsl).group(Group::Frame, &layout).color(Format::Rgba8Unorm);
        let (shader, pipeline) = (desc.shader, rig.pipeline(desc));
        let [image, unused] = [(); 2].map(|()| rig.target(Format::Rgba8Unorm, 1, 1));
        let never_drawn = rig.buffer(BufferUsage::Vertex, &[1u32]);
        rig.device.write_texture(image, &color).unwrap();
        rig.device.write_texture(unused, &color).unwrap();
        rig.device.destroy(unused).unwrap();
        rig.device.destroy(never_drawn).unwrap();
        let group = rig.group(&layout, &[image.into()]);
        rig.pass(PassDesc::new("show").color(target, CLEAR_BLACK), |list| {
            list.set_pipeline(pipeline).set_bind_group(Group::Frame, group).draw(0..3, 0..1);
        });
        for object in [Object::from(image), group.into(), shader.into()] {
            rig.device.destroy(object).unwrap();
        }
        assert_eq!(rig.read::<u8>(target), color);
        assert_eq!(rig.device.objects_alive(), 1);
    }
}

fn a_failure_inside_wgpu_is_an_error_and_the_device_goes_on(rig: &mut Rig) {
    // Valid WGSL, but nothing gives the constant a value.
    let wgsl = "override shade: f32; @fragment fn fs_main() -> @location(0) vec4f { return vec4f(shade); }";
    let desc = rig.covering(wgsl).color(Format::Rgba8Unorm);
    let alive = rig.device.objects_alive();
    let error = rig.device.pipeline(&desc).unwrap_err();
    assert_eq!(
        (error.kind(), error.call(), error.object()),
        (ErrorKind::Backend, "pipeline", r#"pipeline "test""#)
    );
    assert!(error.cause().contains("shade") && !error.cause().contains('\n'), "{error}");
    assert_eq!(rig.device.objects_alive(), alive);

    let pipeline = rig.pipeline(desc.fragment_entry("green"));
    let picture = rig.picture(1, 1, |list| {
        list.set_pipeline(pipeline).draw(0..3, 0..1);
    });
    assert_eq!(letters(&picture), ["G"]);
}

fn uploads_with_no_submission_all_arrive(rig: &mut Rig) {
    // More writes than the back end lets pile up.
    let texture = rig.texture(TextureDesc::new("counts", Format::R32Uint, 100, 50));
    for n in 0..5000u32 {
        let rect = Rect::new(n % 100, n / 100, 1, 1);
        rig.device.write_texture_rect(texture, rect, &n.to_le_bytes()).unwrap();
    }
    rig.device.wait_idle().unwrap();
    assert!(rig.read::<u32>(texture).into_iter().eq(0..5000));
}
