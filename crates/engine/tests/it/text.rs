//! Fonts as resources, and text on nodes. A full block is a glyph whose every pixel is known.

use windback::TextEntry;
use windback::content::MemorySource;
use windback::prelude::*;
use windback::text::{Typesetter, check_font};

use crate::fixture::{app, app_with, node, part, steps};
use crate::loading::Disk;
use crate::pictures::{Shot, stage};

/// A node at `x` whose text is about 0.77 wide for each block.
fn blocks(id: &str, x: f32, color: &str, fields: &str) -> String {
    format!(
        r#"(id: "{id}", components: {{"Transform": (translation: ({x}, 0, 0)),
            "Text": (text: "█", style: (size: 1, color: "{color}"), {fields})}}),"#
    )
}

/// The width of an "i" in a font of the presentation's, at 2048 to the em.
fn width_of_i(game: &mut Game, font: &Ref<Font>) -> f32 {
    let typesetter = game.presentation_mut().singleton_mut::<Typesetter>().unwrap();
    typesetter.shape("i", &TextStyle::new(2048.0).with_font(font.clone())).max_width()
}

/// From the fonts' own tables.
const SANS_I: f32 = 569.0;
const SERIF_I: f32 = 655.0;
const MONO_I: f32 = 1233.0;

#[test]
fn text_lies_about_its_anchor_in_either_world_and_under_either_camera() {
    let nodes = blocks("left", -2.0, "#f00", "anchor: (1, 0.5)")
        + &blocks("middle", 0.0, "#0f0", "").replace(", comp", ", presentation: true, comp")
        + &blocks("boxed", 3.0, "#00f", "width: 3");
    let flat = format!(
        r##"nodes: [(id: "eye", components: {{"Camera2d": (background: "#000", framing: Height(units: 8))}}), {nodes}]"##
    );
    for scene in [stage("", &nodes), flat] {
        let shot = Shot::take(app(&scene), "gl", |_| {});
        let places = [-3.0, -2.5, -1.8, -0.6, 0.0, 0.6, 1.3, 1.9, 2.6];
        assert_eq!(shot.along(&places), ". r . . g . . b .");
    }
}

#[test]
fn text_can_face_the_camera_and_show_through_walls() {
    let edge_on = |it: String| it.replace("0, 0))", "0, 0), rotation: (yaw: 90))");
    let nodes = edge_on(blocks("edge", -3.0, "#f00", ""))
        + &edge_on(blocks("facing", -1.0, "#f00", "faces_camera: true"))
        + &blocks("hidden", 1.0, "#f00", "")
        + &blocks("over", 3.0, "#f00", "on_top: true")
        + r#"(id: "wall", components: {"Transform": (translation: (2, 0, 2)), "Shape": Box(size: (4, 2, 1)), "Renderer": (material: "green")})"#;
    let shot = Shot::take(app(&stage("", &nodes)), "gl", |_| {});
    assert_eq!(shot.along(&[-2.8, -0.8, 1.0, 3.0]), ". r g r");
}

#[test]
fn each_kind_of_change_and_its_rewinding_reach_the_picture() {
    fn change(world: &mut World) {
        let [gone, off, on, dyed, bare] =
            ["gone", "off", "on", "dyed", "bare"].map(|id| world.find_id(id).unwrap_or_default());
        // One a tick, so that none hides another.
        match world.singleton::<Time>().unwrap().steps {
            3 => world.destroy(gone).unwrap(),
            4 => _ = [(off, false), (on, true)].map(|it| world.set_active(it.0, it.1).unwrap()),
            5 => _ = world.remove::<Text>(bare),
            6 => world.get_mut::<Text>(dyed).unwrap().style.color = Color::rgb(0.0, 1.0, 0.0),
            _ => {}
        }
    }
    let ids = ["gone", "off", "on", "bare", "dyed"];
    let nodes: String =
        ids.iter().zip(-2..).map(|(id, x)| blocks(id, x as f32, "#f00", "")).collect();
    let scene = stage("", &nodes.replace(r#""on","#, r#""on", active: false,"#));
    for (back, wanted) in [(0, ". . r . g"), (3, ". . r . r"), (7, "r r . r r")] {
        let mut app = app(&scene);
        app.system(stage::FIXED_UPDATE, change).rewind_reach(16);
        let shot = Shot::take(app, "gl", |game| {
            steps(game, 8);
            (0..back).for_each(|_| _ = game.rewind(1).unwrap());
        });
        assert_eq!(shot.along(&[-2.0, -1.0, 0.0, 1.0, 2.0]), wanted, "{back} back");
    }
}

#[test]
fn a_reloaded_font_reaches_the_typesetter_and_the_world_and_a_broken_one_does_not() {
    let disk = Disk::default();
    let text = r##"(id: "a", components: {"Text": (text: "iiii█", anchor: (0, 0.5), style: (size: 1, font: "title", color: "#f00"))})"##;
    disk.scene("a.scene.ron", &stage(r#""title": File(path: "title.ttf")"#, text));
    disk.write("title.ttf", dejavu::serif::regular());
    let shot = Shot::take(disk.app(), "gl", |game| {
        let font = part::<Text>(game, "a").style.font.clone().unwrap();
        assert_eq!(width_of_i(game, &font), SERIF_I);
        for bytes in [dejavu::sans_mono::regular(), &dejavu::serif::regular()[..9000]] {
            disk.write("title.ttf", bytes);
            game.reload(["title.ttf"]);
            steps(game, 2);
            assert_eq!(width_of_i(game, &font), MONO_I);
        }
        assert!(game.faults()[0].contains("title.ttf: the font is cut off"), "{:?}", game.faults());
    });
    // Four of the first font's letters would end at 1.3, and four of the second's at 2.4.
    assert_eq!(shot.along(&[2.7, 3.2]), "r .");
}

#[test]
fn a_family_joins_faces_and_fallbacks_and_what_cannot_be_had_is_the_default() {
    let files = MemorySource::new()
        .with("serif.ttf", dejavu::serif::regular())
        .with("mono.ttf", dejavu::sans_mono::regular())
        .with("empty.ttf", "");
    let scene = r#"resources: {
        "serif": File(path: "serif.ttf"), "mono": File(path: "mono.ttf"), "empty": File(path: "empty.ttf"),
        "body": FontFamily(faces: ["serif"], fallbacks: ["mono"]),
    }"#;
    let mut game = app_with(scene, files).build().unwrap();
    let widths = ["body", "empty", "unknown"].map(|it| width_of_i(&mut game, &Ref::new(it)));
    assert_eq!(widths, [SERIF_I, SANS_I, SANS_I]);
    let typesetter = game.presentation_mut().singleton_mut::<Typesetter>().unwrap();
    let style = TextStyle::new(2048.0).with_font(Ref::new("body"));
    assert_eq!(typesetter.shape("س", &style).max_width(), MONO_I);
}

#[test]
fn a_scene_with_a_broken_font_names_it_and_shows_its_text() {
    let text = blocks("a", 0.0, "#f00", "").replace("size: 1", r#"size: 1, font: "title""#);
    let scene = stage(r#""title": File(path: "title.ttf")"#, &text);
    let files = MemorySource::new().with("title.ttf", "<html>");
    let shot = Shot::take(app_with(&scene, files), "gl", |game| {
        let resources = game.simulation().singleton().unwrap();
        let error = check_font(resources, &Ref::new("title")).unwrap_err().to_string();
        assert!(error.ends_with("title.ttf: this is not a TrueType or OpenType font"), "{error}");
    });
    assert_eq!(shot.along(&[0.0]), "r");
}

#[test]
fn a_font_of_another_scene_goes_by_that_scenes_names() {
    let text = r##"(id: "a", components: {"Text": (text: "iiii█", anchor: (0, 0.5), style: (font: "title", color: "#f00"))})"##;
    let inner = stage(r#""title": File(path: "mono.ttf")"#, text);
    let files = MemorySource::new()
        .with("serif.ttf", dejavu::serif::regular())
        .with("mono.ttf", dejavu::sans_mono::regular())
        .with("inner.scene.ron", format!("(format: 1, {inner})"));
    let viewport =
        r#"(id: "in", components: {"Viewport": (), "OwnWorld": (scene: "inner.scene.ron")})"#;
    let app = app_with(&stage(r#""title": File(path: "serif.ttf")"#, viewport), files);
    assert_eq!(Shot::take(app, "gl", |game| steps(game, 3)).along(&[2.7, 3.2]), "r .");
}

#[test]
fn a_style_that_gives_no_size_is_one_unit_to_the_em() {
    let mut game =
        crate::fixture::start(r#"(id: "a", components: {"Text": (style: (weight: 700))})"#);
    let a = node(&game, "a");
    assert_eq!(game.simulation_mut().get::<Text>(a).unwrap().style.size, 1.0);
}

#[test]
fn with_no_window_the_clipboard_is_the_games_own() {
    let [mut one, mut other] = [(); 2].map(|()| TextEntry::default());
    one.set_clipboard("copied");
    assert_eq!([one.clipboard(), other.clipboard()], ["copied", ""]);
}
