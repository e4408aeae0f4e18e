//! One renderer, scene and view, so that a test takes a few lines.

use windback_content::{Image, Material, Mesh};
use windback_math::{Affine3A, Color, Primitive, Transform, UVec2, Vec2, Vec3};
use windback_render::{
    Camera, DirectionalLight, FrameStats, LightId, MaterialId, MeshId, Object, ObjectId,
    RenderScene, Renderer, Result, Sky, Target, ToneCurve, View,
};
use windback_rhi::{Device, Recording};
use windback_rhi_wgpu::{Api, DeviceDesc};

pub(crate) struct Rig {
    pub(crate) renderer: Renderer,
    pub(crate) scene: RenderScene,
    pub(crate) view: View,
    pub(crate) size: UVec2,
}

pub(crate) fn at(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, y, z))
}

pub(crate) fn aimed(from: Vec3, toward: Vec3) -> Affine3A {
    let up = if (toward - from).cross(Vec3::Y) == Vec3::ZERO { Vec3::NEG_Z } else { Vec3::Y };
    Transform::from_translation(from).looking_at(toward, up).to_affine()
}

/// A surface with no highlight.
pub(crate) fn matte(grey: f32) -> Material {
    Material::new(Color::rgb(grey, grey, grey)).with_specular(0.0)
}

/// A surface that shows this colour in the dark.
pub(crate) fn glowing(color: Color) -> Material {
    matte(0.0).with_emissive(color, 1.0)
}

/// Linear values agree to within the steps of 8-bit sRGB, in the G-buffer and in the picture.
#[track_caller]
pub(crate) fn assert_shows(actual: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    let steps = (actual.map(Color::encode_srgb) - expected.map(Color::encode_srgb)).abs() * 255.0;
    assert!(steps.max_element() <= 2.5, "the picture shows {actual}, not {expected}");
}

impl Rig {
    /// On the recording device, with defaults, looking along -Z from 10 m in front of the origin.
    pub(crate) fn recording() -> (Self, Recording) {
        let (device, recording) = Device::recording();
        (Self::new(device), recording)
    }

    /// On a driver, with defaults.
    pub(crate) fn on(api: Api) -> Self {
        Self::new(DeviceDesc::new(api).open_blocking().unwrap())
    }

    /// On OpenGL with no light, looking straight down from 10 m at a square of 10.1 m, ten pixels
    /// to the metre, which shows luminance as it is.
    pub(crate) fn dark_room() -> Self {
        Self::dark_room_on(Api::Gl)
    }

    pub(crate) fn dark_room_on(api: Api) -> Self {
        let mut rig = Self::on(api);
        rig.scene.set_sky(&Sky::plain(Color::BLACK).with_ambient(0.0), None);
        let camera = Camera::orthographic(10.1).with_range(0.1, 100.0);
        rig.view.camera = camera.with_tone_curve(ToneCurve::Clamp).with_antialias(false);
        rig.view.pose = aimed(Vec3::Y * 10.0, Vec3::ZERO);
        rig
    }

    fn new(device: Device) -> Self {
        Self {
            renderer: Renderer::new(device).unwrap(),
            scene: RenderScene::new(),
            view: View::new(Camera::default(), at(0.0, 0.0, 10.0)),
            size: UVec2::splat(101),
        }
    }

    pub(crate) fn mesh(&mut self, shape: impl Into<Mesh>) -> MeshId {
        self.renderer.add_mesh(&shape.into()).unwrap()
    }

    pub(crate) fn cube(&mut self) -> MeshId {
        self.mesh(Primitive::Box { size: Vec3::ONE })
    }

    pub(crate) fn material(&mut self, material: &Material) -> MaterialId {
        self.renderer.add_material(material, |_| None).unwrap()
    }

    /// A material all of whose textures are `image`.
    pub(crate) fn textured(&mut self, material: &Material, image: &Image) -> MaterialId {
        let texture = self.renderer.add_texture(image).unwrap();
        self.renderer.add_material(material, |_| Some(texture)).unwrap()
    }

    pub(crate) fn add(
        &mut self,
        shape: impl Into<Mesh>,
        material: &Material,
        pose: Affine3A,
    ) -> ObjectId {
        let object = Object::new(self.mesh(shape), self.material(material), pose);
        self.scene.add_object(object)
    }

    /// A square of 10 m at the origin, facing up.
    pub(crate) fn floor_of(&mut self, material: MaterialId) -> ObjectId {
        let mesh = self.mesh(Primitive::Plane { size: Vec2::splat(10.0) });
        self.scene.add_object(Object::new(mesh, material, Affine3A::IDENTITY))
    }

    pub(crate) fn floor(&mut self, material: &Material) -> ObjectId {
        let material = self.material(material);
        self.floor_of(material)
    }

    /// A white sun without shadows, under which a matte surface that faces it shows its own colour.
    pub(crate) fn sun(&mut self, from: Vec3) -> LightId {
        let sun = DirectionalLight::new(std::f32::consts::PI).with_color(Color::WHITE);
        self.scene.add_light(sun.with_shadows(false), aimed(from, Vec3::ZERO))
    }

    pub(crate) fn try_render(&mut self) -> Result<FrameStats> {
        self.renderer.render(&mut self.scene, &mut self.view, Target::Offscreen(self.size))
    }

    #[track_caller]
    pub(crate) fn render(&mut self) -> FrameStats {
        self.try_render().unwrap()
    }

    #[track_caller]
    pub(crate) fn picture(&mut self) -> Picture {
        self.render();
        Picture(self.renderer.read_picture(&self.view).unwrap())
    }
}

pub(crate) struct Picture(pub(crate) Image);

impl Picture {
    /// Linear.
    pub(crate) fn pixel(&self, x: u32, y: u32) -> Vec3 {
        let [r, g, b, _] = self.0.pixel(x, y).unwrap();
        Color::srgb(r, g, b).to_vec3()
    }

    pub(crate) fn middle(&self) -> Vec3 {
        self.pixel(self.0.width() / 2, self.0.height() / 2)
    }

    /// What the dark room's camera sees at a place on the floor.
    pub(crate) fn floor(&self, x: f32, z: f32) -> Vec3 {
        self.pixel((50.0 + x * 10.0).round() as u32, (50.0 + z * 10.0).round() as u32)
    }

    /// How many pixels differ by more than so many steps of 8 bits.
    pub(crate) fn differences(&self, other: &Self, steps: u8) -> usize {
        let [ours, theirs] = [self, other].map(|picture| picture.0.pixels().as_bytes().chunks(4));
        ours.zip(theirs)
            .filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > steps))
            .count()
    }
}
