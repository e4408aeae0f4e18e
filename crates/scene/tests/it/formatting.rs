use windback_ecs::Entity;
use windback_math::{Transform, Vec3};
use windback_reflect::{Format, Reflect};
use windback_scene::{Aspects, Capture, Schema, Tree, Types, format_scene};

use crate::level::{Body, Guard, LEVEL, Paint, described_types, meaning, read, spawned, types};

fn format(text: &str, format: Format) -> String {
    let new = format_scene(&types(), "a", text.as_bytes(), format).unwrap().text;
    assert_eq!(
        format_scene(&types(), "a", new.as_bytes(), format).unwrap().text,
        new,
        "idempotent"
    );
    assert_eq!(format_scene(&described_types(), "a", text.as_bytes(), format).unwrap().text, new);
    new
}

const MESSY: &str = r##"(nodes:[ // first
(components:{"Lump":Lump(weight:2.50,velocity:[0,0,0] /* still */,form:Ball(radius:.5,hollow:true),spare:Some(Point)),
"Transform":(rotation:(yaw:90.0),scale:(1,1,1),translation:(
+1,
16,-0.0))},id:'a',name:"a",active:true,aspects:{"Watchman":(purse:(gold:1_000),motto:"\u00e9\/",route:[
(1,2,3),(4,5,6), // out


// and back
(1,2,3)])}),
(id:"b",parent:None,components:{}),(id:"c",components:{"Mystery":Odd( x:1.0 , y:Some( 2 ) )}),
(id:"lamp",instance:"parts\\lamp.scene.ron",active:true,overrides:{"bulb":{"Lump":(weight:1.0),"+Form":Point},"shade":None})
// last
],singletons:{},format:1.0,resources:{"red":Paint(picture:"a\\b.png",color:(1,0,0))},
connections:[(handler:"Watchman.wake",from:"a",to:"a",signal:"alarm")])"##;

const TIDY: &str = r##"(
    format: 1,
    resources: {
        "red": Paint(picture: "a/b.png", color: (1, 0, 0)),
    },
    nodes: [ // first
        (id: "a", components: {
            "Body": (mass: 2.5, /* still */ form: Sphere(hollow: true), spare: Point),
            "Transform": (rotation: (yaw: 90), translation: (1, 16, -0.0)),
        }, aspects: {
            "Guard": (purse: {"gold": 1_000}, motto: "é/", route: [
                (1, 2, 3), (4, 5, 6), // out

                // and back
                (1, 2, 3),
            ]),
        }),
        (id: "b"),
        (id: "c", components: {
            "Mystery": Odd( x:1.0 , y:Some( 2 ) ),
        }),
        (id: "lamp", active: true, instance: "parts/lamp.scene.ron", overrides: {
            "bulb": {
                "Body": (mass: 1),
                "+Form": Point,
            },
            "shade": None,
        }),
        // last
    ],
    connections: [
        (from: "a", signal: "alarm", to: "a", handler: "Guard.wake"),
    ],
)
"##;

#[test]
fn the_saved_form_has_new_names_and_no_defaults_and_means_the_same() {
    assert_eq!(format(MESSY, Format::Ron), TIDY);
    assert_eq!(meaning(MESSY), meaning(TIDY));
    ron::from_str::<ron::Value>(TIDY).unwrap();
    assert_eq!(format(LEVEL, Format::Ron), LEVEL);
    let windows = LEVEL.replace('\n', "\r\n");
    assert_eq!(format(&format!("\u{feff}{windows}"), Format::Ron), windows);
}

#[test]
fn a_comment_survives_between_any_two_tokens() {
    let text = MESSY;
    let (meant, marks) =
        (meaning(text), text.match_indices(['(', ')', '[', ']', '{', '}', ',', ':']));
    for (index, (at, _)) in marks.enumerate() {
        let comment = ["/* mark */", "// mark\n"][index / 2 % 2];
        let (before, after) = text.split_at(at + index % 2);
        let new = format(&format!("{before}{comment}{after}"), Format::Ron);
        assert_eq!((new.matches("mark").count(), meaning(&new)), (1, meant), "{new}");
    }
}

#[test]
fn an_item_of_a_list_is_not_emptied() {
    #[derive(Reflect, Clone, Default)]
    struct Fleet {
        bodies: Vec<Body>,
    }
    let mut types = Types::new();
    types.singleton::<Fleet>();
    let text = br#"(singletons: {"Fleet": (bodies: [(mass: 1), (mass: 1, spare: Point)])})"#;
    let text = format_scene(&types, "a", text, Format::Ron).unwrap().text;
    assert!(text.contains("(bodies: [(mass: 1), (spare: Point)])"), "{text}");
}

#[test]
fn a_value_with_an_error_is_left_as_it_is() {
    let text = LEVEL.replace("(mass: 2,", "(mass: 1.0,  mas: 2,");
    let formatted = format_scene(&types(), "a", text.as_bytes(), Format::Ron).unwrap();
    let skipped: Vec<_> = formatted.skipped.iter().map(ToString::to_string).collect();
    assert_eq!(formatted.text, text);
    assert_eq!(
        skipped,
        [
            r#"a:11:24: the type "Mystery" is unknown"#,
            r#"a:14:34: "mas" is not a field of Body; did you mean "mass"?"#
        ]
    );
    let newer = format_scene(&types(), "a", b"(format: 2)", Format::Ron).unwrap_err();
    assert!(newer.cause().contains("use a newer one"));
}

#[test]
fn exported_json_loads_as_the_same_scene_whether_or_not_its_types_were_known() {
    for text in [LEVEL, TIDY] {
        let blind = format_scene(&Types::new(), "a", text.as_bytes(), Format::Json).unwrap().text;
        for json in [format(text, Format::Json), blind] {
            serde_json::from_str::<serde_json::Value>(&json).unwrap();
            assert_eq!(meaning(&json), meaning(text));
            assert_eq!(meaning(&format(&json, Format::Ron)), meaning(text));
        }
    }
}

#[test]
fn a_schema_gives_the_errors_that_the_game_would() {
    let text = r#"(format: 1, resources: {"x": Paint(color: "red?")}, nodes: [
        (id: "a", components: {"Bdy": (), "Form": Spere()}),
        (id: "b", components: {"Lump": (weight: -1, form: Like("zz"), velocty: 1)}),
        (id: "c", aspects: {"Guard": ()}),
        (id: "d", components: {"Body": ()}, aspects: {"Guard": ()}),
    ], connections: [
        (from: "d", signal: "alram", to: "d", handler: "Guard.wak"),
        (from: "d", signal: "alarm", to: "d", handler: "Guard.read"),
    ])"#;
    let errors = read(&types(), text).unwrap_err();
    assert_eq!(errors.lines().count(), 10, "{errors}");
    assert_eq!(read(&described_types(), text).unwrap_err(), errors);
    read(&described_types(), LEVEL).unwrap();
    let error = Schema::parse("s.json", b"{\"format\": 1}").unwrap_err().to_string();
    assert_eq!(
        error,
        r#"s.json:1:1: this has no "components"; a game writes its schema with --schema FILE"#
    );
}

#[test]
fn a_world_that_code_built_is_saved_and_loads_again() {
    let mut world = spawned("(format: 1, singletons: {\"Weather\": (wind: 2)})");
    let yard = world.spawn_node("yard", (Transform::from_translation(Vec3::X),)).unwrap();
    let body = Body { paint: Some("red".into()), ..Body::default() };
    let posts = [(); 2].map(|()| world.spawn_child(yard, "post", (body.clone(),)).unwrap());
    world.add_aspect(posts[0], Guard { target: posts[1], ..Guard::default() }).unwrap();
    world.set_active(posts[1], false).unwrap();
    let paint = |_: &str| {
        Some(Box::new(Paint { picture: "art/red.png".into(), ..Paint::default() })
            as Box<dyn Reflect>)
    };
    let text =
        Capture::new(&world).with_resources(paint).document("levels/a.scene.ron").unwrap().text();
    let expected = r#"(
    format: 1,
    resources: {
        "red": Paint(picture: "../art/red.png"),
    },
    singletons: {
        "Weather": (wind: 2),
    },
    nodes: [
        (id: "yard", components: {
            "Transform": (translation: (1, 0, 0)),
        }),
        (id: "post", parent: "yard", components: {
            "Body": (paint: "red"),
        }, aspects: {
            "Guard": (target: "post-2"),
        }),
        (id: "post-2", name: "post", parent: "yard", active: false, components: {
            "Body": (paint: "red"),
        }),
    ],
)
"#;
    assert_eq!(text, expected);
    assert_eq!(meaning(&text), types().hash(&world));

    let error = |world, only: &[Entity]| {
        Capture::new(world).only(only.to_vec()).document("a").unwrap_err().to_string()
    };
    assert_eq!(error(&world, &posts[..1]), "a value refers to /yard/post, which is left out");
    let mut world = spawned(LEVEL);
    let flat = Capture::new(&world).document("a.scene.json").unwrap().text();
    assert!(flat.contains("\"lamp-bulb\"") && flat.contains("Guard.wake"), "{flat}");
    spawned(&flat);
    let ball = world.find_id("ball").unwrap();
    world.get_mut::<Body>(ball).unwrap().mass = f32::NAN;
    assert_eq!(error(&world, &[ball]), "the Body of \"ball\": expected a number, found NaN");
}

#[test]
fn the_path_of_a_prefab_in_a_field_gets_forward_slashes() {
    #[derive(Reflect, Clone, Default)]
    struct Gun {
        bullet: windback_ids::Ref<windback_scene::Prefab>,
    }
    let (mut own, mut described) = (Types::new(), Types::new());
    described.schema(&Schema::of(own.component::<Gun>()));
    let text = br#"(format: 1, nodes: [(id: "a", components: {"Gun": (bullet: "b\\c.ron")})])"#;
    for types in [own, described] {
        let new = format_scene(&types, "a", text, Format::Ron).unwrap().text;
        assert!(new.contains(r#"(bullet: "b/c.ron")"#), "{new}");
    }
}
