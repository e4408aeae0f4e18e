//! What a fragment's colour becomes in a target.

use windback_rhi::*;

use crate::rig::*;

on_each_api!(
    srgb_targets_encode_clears_draws_and_blends,
    blends_follow_their_equations,
    unwritten_channels_are_kept,
    half_float_targets_add_light_beyond_one,
    four_targets_of_different_formats_are_written_at_once,
    integer_targets_are_exact,
    optional_targets_work_exactly_where_the_capabilities_say,
);

/// Clears a pixel to `under`, draws the WGSL expression `over` on it, and reads its bytes.
fn mix(rig: &mut Rig, target: ColorTarget, under: [f32; 4], over: &str) -> Vec<u8> {
    let wgsl = format!("@fragment fn fs_main() -> @location(0) vec4f {{ return vec4f({over}); }}");
    let desc = rig.covering(&wgsl).color(target);
    let (pipeline, texture) = (rig.pipeline(desc), rig.target(target.format, 1, 1));
    rig.pass(PassDesc::new("mix").color(texture, Load::Clear(under)), |list| {
        list.set_pipeline(pipeline).draw(0..3, 0..1);
    });
    rig.read(texture)
}

fn srgb_targets_encode_clears_draws_and_blends(rig: &mut Rig) {
    // By IEC 61966-2-1, linear 0.5 is 187.5 and 0.2 is 123.6. Alpha is not encoded.
    let (srgb, expected) = (ColorTarget::new(Format::Rgba8Srgb), [188, 124, 0, 128]);
    assert_near(&mix(rig, srgb, [0.0; 4], "0.5, 0.2, 0.0, 0.5"), &expected, 1.0);
    assert_near(&mix(rig, srgb.write([false; 4]), [0.5, 0.2, 0.0, 0.5], "1.0"), &expected, 1.0);
    assert_near(
        &mix(rig, srgb.blend(Blend::ADD), [0.25, 0.1, 0.0, 0.25], "0.25, 0.1, 0.0, 0.25"),
        &expected,
        1.0,
    );
}

fn blends_follow_their_equations(rig: &mut Rig) {
    use BlendFactor::One;
    let both = |op| Blend::new(op, op);
    let cases = [
        (Blend::ALPHA, [0.35, 0.5, 0.85, 1.0]),
        (Blend::PREMULTIPLIED, [0.95, 0.65, 1.0, 1.0]),
        (Blend::ADD, [1.0, 0.8, 1.0, 1.0]),
        (Blend::MULTIPLY, [0.16, 0.12, 0.4, 1.0]),
        (both(BlendOp::Subtract(One, One)), [0.6, 0.0, 0.0, 0.0]),
        (both(BlendOp::ReverseSubtract(One, One)), [0.0, 0.4, 0.6, 0.75]),
        (both(BlendOp::Min), [0.2, 0.2, 0.4, 0.25]),
        (both(BlendOp::Max), [0.8, 0.6, 1.0, 1.0f32]),
    ];
    for (blend, expected) in cases {
        let target = ColorTarget::new(Format::Rgba8Unorm).blend(blend);
        let mixed = mix(rig, target, [0.2, 0.6, 1.0, 1.0], "0.8, 0.2, 0.4, 0.25");
        assert_near(&mixed, &expected.map(|value| (value * 255.0).round() as u8), 1.0);
    }
}

fn unwritten_channels_are_kept(rig: &mut Rig) {
    let target = ColorTarget::new(Format::Rgba8Unorm).write([true, false, true, false]);
    assert_eq!(mix(rig, target, [0.0, 0.0, 0.0, 0.2], "1.0"), [255, 0, 255, 51]);
    // The last pipeline's mask must not reach the next pass's clear.
    assert_eq!(letters(&rig.picture(1, 1, |_| ())), ["."]);
}

fn half_float_targets_add_light_beyond_one(rig: &mut Rig) {
    let target = ColorTarget::new(Format::Rgba16Float).blend(Blend::ADD);
    let sums = mix(rig, target, [1.0, 512.0, 0.0, 1.0], "1.0, 512.0, -0.5, 0.0");
    let two_1024_minus_half_one = [0x4000u16, 0x6400, 0xb800, 0x3c00];
    assert_eq!(sums, two_1024_minus_half_one.map(u16::to_le_bytes).as_flattened());
}

fn four_targets_of_different_formats_are_written_at_once(rig: &mut Rig) {
    let wgsl = "
        struct Out {
            @location(0) a: vec4f, @location(1) b: vec4f, @location(2) c: f32, @location(3) d: vec2f,
        }
        @fragment fn fs_main() -> Out {
            return Out(vec4f(1.0, 0.0, 0.0, 1.0), vec4f(0.0, 1.0, 0.0, 1.0), 1024.0, vec2f(0.2, 1.0));
        }";
    let formats = [Format::Rgba8Srgb, Format::Rgb10A2Unorm, Format::R16Float, Format::Rg8Unorm];
    let desc = formats.into_iter().fold(rig.covering(wgsl), PipelineDesc::color);
    let (pipeline, targets) = (rig.pipeline(desc), formats.map(|format| rig.target(format, 1, 1)));
    let pass = targets
        .into_iter()
        .fold(PassDesc::new("four"), |pass, target| pass.color(target, CLEAR_BLACK));
    rig.pass(pass, |list| {
        list.set_pipeline(pipeline).draw(0..3, 0..1);
    });
    assert_eq!(rig.read::<u8>(targets[0]), RED);
    assert_eq!(rig.read::<u32>(targets[1]), [(3 << 30) | (1023 << 10)]);
    assert_eq!(rig.read::<u16>(targets[2]), [0x6400]);
    assert_eq!(rig.read::<u8>(targets[3]), [51, 255]);
}

fn integer_targets_are_exact(rig: &mut Rig) {
    let wgsl = "@fragment fn fs_main() -> @location(0) u32 { return 4000000001u; }";
    let desc = rig.covering(wgsl).color(Format::R32Uint);
    let (pipeline, target) = (rig.pipeline(desc), rig.target(Format::R32Uint, 2, 1));
    rig.pass(PassDesc::new("ids").color(target, Load::Clear([7.0; 4])), |list| {
        list.set_pipeline(pipeline).set_scissor(Rect::new(1, 0, 1, 1)).draw(0..3, 0..1);
    });
    assert_eq!(rig.read::<u32>(target), [7, 4_000_000_001]);
}

fn optional_targets_work_exactly_where_the_capabilities_say(rig: &mut Rig) {
    let Capabilities { float32_targets, packed_float_targets, .. } = *rig.device.capabilities();
    let packed_ones = (15 << 6) | (15 << 17) | (15u32 << 27);
    let cases = [
        (Format::R32Float, float32_targets, 1.0f32.to_le_bytes()),
        (Format::Rg11B10Float, packed_float_targets, packed_ones.to_le_bytes()),
    ];
    for (format, promised, one) in cases {
        if promised {
            assert_eq!(mix(rig, format.into(), [0.0; 4], "1.0"), one);
        } else {
            let refused = rig.device.create_texture(&TextureDesc::new("t", format, 1, 1).target());
            assert_eq!(refused.unwrap_err().kind(), ErrorKind::WrongFormat);
        }
    }
}
