//! Arranging stages from outside the crate, and the errors for arrangements that cannot work.

use windback_math::{Color, UVec2};
use windback_render::stages::TonemapStage;
use windback_render::{
    Draw, Error, Extent, FrameInfo, FrameTexture, Owned, Pipeline, Result, ShaderFile, Stage,
    StageContext, Target, Uses,
};
use windback_rhi::{
    Buffer, BufferUsage, Call, Command, Format, Recording, VertexFormat, VertexLayout,
};

use crate::rig::{Rig, assert_shows, glowing};

/// Draws `expression` over the screen; in it, `color` is the texel that the stage reads.
struct Filter {
    name: &'static str,
    from: FrameTexture,
    to: FrameTexture,
    shader: ShaderFile,
}

impl Filter {
    fn new(name: &'static str, from: FrameTexture, to: FrameTexture, expression: &str) -> Self {
        let wgsl = format!(
            "#include \"fullscreen.wgsl\"
            @group(3) @binding(0) var source: texture_2d<f32>;
            @fragment fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {{
                let color = textureLoad(source, vec2i(10), 0).rgb;
                return vec4f({expression}, 1.0);
            }}"
        );
        Self { name, from, to, shader: ShaderFile::new(format!("{name}.wgsl"), wgsl) }
    }

    fn on_light(name: &'static str, expression: &str) -> Self {
        Self::new(name, FrameTexture::LIGHT, FrameTexture::LIGHT, expression)
    }
}

impl Stage for Filter {
    fn name(&self) -> &str {
        self.name
    }

    fn declare(&self, _: &FrameInfo, uses: &mut Uses) {
        uses.read(self.from).write(self.to);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        cx.draw_screen(&Draw::new(&self.shader).input(self.from))
    }
}

fn passes(rig: &mut Rig, recording: &Recording) -> Vec<String> {
    rig.render();
    let label = |command| match command {
        Command::BeginPass(pass) => Some(pass.label.into_owned()),
        _ => None,
    };
    recording.last_submit().into_iter().filter_map(label).collect()
}

#[test]
fn stages_run_in_the_order_that_they_are_put_in() {
    let (mut rig, recording) = Rig::recording();
    rig.floor(&glowing(Color::WHITE));
    assert_eq!(passes(&mut rig, &recording), ["geometry", "lighting", "skybox", "tonemap", "fxaa"]);
    let pipeline = &mut rig.view.pipeline;
    pipeline.insert_after("lighting", Filter::on_light("a", "color")).unwrap();
    pipeline.insert_before("tonemap", Filter::on_light("b", "color")).unwrap();
    pipeline.move_after("a", "b").unwrap();
    pipeline.move_before("skybox", "lighting").unwrap();
    pipeline.remove("fxaa").unwrap();
    pipeline
        .replace("tonemap", Filter::new("c", FrameTexture::LIGHT, FrameTexture::OUTPUT, "color"))
        .unwrap();
    assert_eq!(passes(&mut rig, &recording), ["geometry", "skybox", "lighting", "b", "a", "c"]);
}

#[test]
fn each_stage_reads_what_those_before_it_left() {
    let mut rig = Rig::dark_room();
    rig.floor(&glowing(Color::rgb(0.1, 0.2, 0.3)));
    let small = FrameTexture::new("small", Format::Rgba16Float).with_extent(Extent::ViewOver(4));
    let pipeline = &mut rig.view.pipeline;
    pipeline.insert_before("tonemap", Filter::on_light("double", "color * 2.0")).unwrap();
    pipeline.insert_before("tonemap", Filter::on_light("lift", "color + 0.1")).unwrap();
    assert_shows(rig.picture().middle(), [0.3, 0.5, 0.7]);
    rig.view.pipeline.move_before("lift", "double").unwrap();
    assert_shows(rig.picture().middle(), [0.4, 0.6, 0.8]);

    rig.view
        .pipeline
        .push(Filter::new("swap", FrameTexture::OUTPUT, FrameTexture::OUTPUT, "color.bgr"))
        .unwrap();
    rig.view
        .pipeline
        .insert_after("geometry", Filter::new("shrink", FrameTexture::LIGHT, small, "color"))
        .unwrap();
    assert_shows(rig.picture().middle(), [0.8, 0.6, 0.4]);
    rig.view.show(Some("small"));
    assert_shows(rig.picture().middle(), [0.1, 0.2, 0.3]);
}

/// A red triangle on the floor, from a vertex buffer of its own.
#[derive(Default)]
struct Marker(Option<Owned<Buffer>>);

impl Stage for Marker {
    fn name(&self) -> &str {
        "marker"
    }

    fn declare(&self, _: &FrameInfo, uses: &mut Uses) {
        uses.write(FrameTexture::LIGHT).write(FrameTexture::DEPTH);
    }

    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()> {
        const WGSL: &str = "#include \"view.wgsl\"
            @vertex fn vs_main(@location(0) world: vec3f) -> @builtin(position) vec4f {
                return view.clip_from_relative * vec4f(world - view.eye, 1.0);
            }
            @fragment fn fs_main() -> @location(0) vec4f { return vec4f(1.0, 0.0, 0.0, 1.0); }";
        let corners = [[0.0_f32, -1.0, 0.0], [4.0, 1.0, 4.0], [4.0, 1.0, -4.0]];
        let buffer = cx.device().create_buffer_with(
            "marker",
            BufferUsage::Vertex,
            bytemuck::bytes_of(&corners),
        )?;
        self.0 = Some(cx.own(buffer));
        let layout = VertexLayout::per_vertex(12).attribute(0, VertexFormat::Float32x3);
        let desc = cx.prepare(&Draw::new(&ShaderFile::new("marker.wgsl", WGSL)))?;
        let pipeline = cx.device().pipeline(&desc.vertex_buffer(layout))?;
        cx.commands().set_pipeline(pipeline).set_vertex_buffer(0, buffer, 0).draw(0..3, 0..1);
        Ok(())
    }
}

#[test]
fn a_stage_can_draw_geometry_of_its_own_against_the_scenes_depth() {
    let mut rig = Rig::dark_room();
    rig.floor(&glowing(Color::rgb(0.0, 0.0, 1.0)));
    rig.view.pipeline.insert_after("skybox", Marker::default()).unwrap();
    let picture = rig.picture();
    assert_shows(picture.floor(1.8, 0.0), [0.0, 0.0, 1.0]);
    assert_shows(picture.floor(2.2, 0.0), [1.0, 0.0, 0.0]);

    let buffer = rig.view.pipeline.get_mut::<Marker>().unwrap().0.as_ref().unwrap().get();
    rig.view.pipeline.remove("marker").unwrap();
    rig.render();
    assert!(!rig.renderer.device().is_alive(buffer));
}

#[test]
fn a_texture_that_its_writer_leaves_alone_does_not_keep_the_last_frame() {
    let mut rig = Rig::dark_room();
    let floor = rig.floor(&glowing(Color::WHITE));
    rig.view.pipeline.remove("lighting").unwrap();
    rig.view.pipeline.remove("skybox").unwrap();
    assert_shows(rig.picture().middle(), [1.0; 3]);
    rig.scene.remove_object(floor);
    assert_shows(rig.picture().middle(), [0.0; 3]);
}

#[test]
fn a_stage_may_read_the_finished_output_even_of_a_window() {
    let (mut rig, recording) = Rig::recording();
    recording.open_window(64, 48);
    let copy = FrameTexture::new("copy", Format::Rgba8Srgb);
    rig.view.pipeline.push(Filter::new("capture", FrameTexture::OUTPUT, copy, "color")).unwrap();
    rig.renderer.render(&mut rig.scene, &mut rig.view, Target::Window).unwrap();
    assert_eq!(recording.take_calls().last(), Some(&Call::Present));
}

#[test]
fn a_key_steps_through_the_intermediate_textures_and_back_to_the_picture() {
    let (mut rig, recording) = Rig::recording();
    rig.render();
    let names = ["albedo", "normal", "linear_depth", "light", "depth"];
    assert!(rig.view.textures().eq(names));
    for name in names {
        assert_eq!(rig.view.show_next(), Some(name));
        assert_eq!(passes(&mut rig, &recording).last().unwrap(), "inspect");
    }
    assert_eq!(rig.view.show_next(), None);
    assert_eq!(passes(&mut rig, &recording).last().unwrap(), "fxaa");
}

#[test]
fn a_wrong_name_is_an_error_that_changes_nothing() {
    let mut pipeline = Pipeline::deferred();
    let error = pipeline.move_before("skybox", "tone map").unwrap_err().to_string();
    assert!(
        error.starts_with(r#"the pipeline has no stage "tone map"; it has ["shadow", "#),
        "{error}"
    );
    let duplicate = Error::DuplicateStage { name: "tonemap".into() };
    assert_eq!(pipeline.push(TonemapStage::default()), Err(duplicate.clone()));
    assert_eq!(pipeline.replace("fxaa", TonemapStage::default()).err(), Some(duplicate));
    assert!(pipeline.names().eq(Pipeline::deferred().names()));
}

#[test]
fn a_pipeline_that_cannot_work_says_which_stage_and_texture() {
    let (mut rig, _) = Rig::recording();
    rig.view.pipeline.move_before("lighting", "geometry").unwrap();
    let not_written = Error::NotWritten { stage: "lighting".into(), texture: "albedo" };
    assert_eq!(rig.try_render(), Err(not_written));

    rig.view.pipeline = Pipeline::empty();
    assert_eq!(rig.try_render(), Err(Error::NoOutput));

    rig.view.pipeline = Pipeline::deferred();
    let impostor = FrameTexture::new("light", Format::R8Unorm);
    rig.view.pipeline.push(Filter::new("odd", FrameTexture::ALBEDO, impostor, "color")).unwrap();
    assert_eq!(
        rig.try_render(),
        Err(Error::ConflictingTexture { stage: "odd".into(), texture: "light" })
    );
}

#[test]
fn a_broken_shader_names_its_own_file_and_line_and_can_be_mended() {
    let (mut rig, recording) = Rig::recording();
    recording.open_window(64, 48);
    rig.view.pipeline.insert_before("tonemap", Filter::on_light("mine", "colour")).unwrap();
    let error = rig.renderer.render(&mut rig.scene, &mut rig.view, Target::Window).unwrap_err();
    assert!(error.to_string().starts_with("mine.wgsl:5:"), "{error}");

    for (text, expected) in [
        ("\n#include \"veiw.wgsl\"", "mine.wgsl:2: cannot include \"veiw.wgsl\"; there are "),
        ("#if A\r\n#if B\r\n#end", "mine.wgsl:1: #if has no #end"),
        ("\u{feff}#else", "mine.wgsl:1: #else has no #if before it"),
        ("#ifdef A", "mine.wgsl:1: expected #include"),
        ("#if A\nnonsense\n#else\nrubbish\n#end", "mine.wgsl:4:"),
    ] {
        rig.view.pipeline.get_mut::<Filter>().unwrap().shader = ShaderFile::new("mine.wgsl", text);
        let error = rig.try_render().unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }

    rig.view.pipeline.replace("mine", Filter::on_light("mine", "color")).unwrap();
    let stats = rig.renderer.render(&mut rig.scene, &mut rig.view, Target::Window).unwrap();
    assert_eq!(stats.draw_calls, 4);
}

#[test]
fn a_target_with_no_area_is_skipped() {
    let (mut rig, recording) = Rig::recording();
    recording.open_window(0, 48);
    recording.take_calls();
    for target in [Target::Window, Target::Offscreen(UVec2::new(64, 0))] {
        let stats = rig.renderer.render(&mut rig.scene, &mut rig.view, target);
        assert_eq!(stats, Ok(Default::default()));
    }
    assert_eq!(recording.take_calls(), []);
    assert_eq!(rig.renderer.read_picture(&rig.view), Err(Error::NoPicture));
}
