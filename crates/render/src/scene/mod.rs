pub(crate) mod objects;
mod sets;
pub(crate) mod upload;

use slotmap::SlotMap;
use windback_math::{Affine3A, Vec3};

use crate::gpu::Identity;
use crate::{Error, Fog, Light, Lines, MaterialId, MeshId, PanoramaId, Sign, Sky};
use objects::Objects;
pub use sets::RenderSets;

slotmap::new_key_type! {
    /// Names an [`Object`] of one [`RenderScene`]. It names nothing once the object is removed.
    pub struct ObjectId;
    /// Names a [`Light`] of one [`RenderScene`]. It names nothing once the light is removed.
    pub struct LightId;
}

/// One mesh, drawn with one material at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// An object whose mesh has been removed is not drawn.
    pub mesh: MeshId,
    /// An object whose material has been removed is drawn with the placeholder texture.
    pub material: MaterialId,
    /// From the mesh's space to the world. It may mirror, stretch and shear. If it is not finite,
    /// the object is not drawn.
    pub transform: Affine3A,
    /// The render sets that the object is in.
    pub sets: RenderSets,
}

impl Object {
    /// An object that is drawn and casts shadows.
    pub fn new(mesh: MeshId, material: MaterialId, transform: Affine3A) -> Self {
        Self { mesh, material, transform, sets: RenderSets::default() }
    }

    /// Sets [`sets`](Self::sets).
    pub fn with_sets(self, sets: RenderSets) -> Self {
        Self { sets, ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlacedLight {
    pub(crate) light: Light,
    pub(crate) position: Vec3,
    /// The unit direction in which it shines.
    pub(crate) direction: Vec3,
}

impl PlacedLight {
    fn new(light: Light, pose: Affine3A) -> Self {
        let direction = (-Vec3::from(pose.z_axis)).normalize_or(Vec3::NEG_Z);
        Self { light, position: pose.translation.into(), direction }
    }
}

/// Objects, lights, lines and a sky, kept from frame to frame so that only changes cost anything.
///
/// Methods that take an id return `false`, and do nothing, if it names nothing. Setting something
/// to the value that it has is not a change.
#[derive(Debug)]
pub struct RenderScene {
    /// Drawn over the picture in every frame, until they are cleared.
    pub lines: Lines,
    /// Likewise, under the lines.
    pub signs: Vec<Sign>,
    pub(crate) objects: Objects,
    pub(crate) lights: SlotMap<LightId, PlacedLight>,
    /// Rises with every change to a light.
    pub(crate) lights_revision: u64,
    pub(crate) sky: Sky,
    pub(crate) panorama: Option<PanoramaId>,
    pub(crate) gradient_irradiance: [Vec3; 3],
    pub(crate) fog: Option<Fog>,
    pub(crate) table: upload::ObjectTable,
    pub(crate) identity: Identity,
    set_names: Vec<String>,
}

impl Default for RenderScene {
    fn default() -> Self {
        Self::new()
    }
}

impl RenderScene {
    /// Nothing but the default sky.
    pub fn new() -> Self {
        let sky = Sky::default();
        Self {
            lines: Lines::new(),
            signs: Vec::new(),
            objects: Objects::default(),
            lights: SlotMap::default(),
            lights_revision: 0,
            gradient_irradiance: sky.irradiance(),
            fog: None,
            sky,
            panorama: None,
            table: upload::ObjectTable::default(),
            identity: Identity::default(),
            set_names: vec![RenderSets::MAIN_NAME.into(), RenderSets::SHADOW_CASTERS_NAME.into()],
        }
    }

    /// Adds an object. Those that share a mesh and a material share a draw call.
    pub fn add_object(&mut self, object: Object) -> ObjectId {
        self.objects.add(&object)
    }

    /// An object as it was last set.
    pub fn object(&self, id: ObjectId) -> Option<Object> {
        self.objects.get(id)
    }

    /// Whether it has any object.
    pub fn has_objects(&self) -> bool {
        self.objects.materials().next().is_some()
    }

    /// Changes anything about an object.
    pub fn set_object(&mut self, id: ObjectId, object: Object) -> bool {
        self.objects.set(id, &object)
    }

    /// Moves an object. This is the cheapest change.
    #[inline]
    pub fn set_transform(&mut self, id: ObjectId, transform: Affine3A) -> bool {
        self.objects.set_transform(id, &transform)
    }

    /// Removes an object.
    pub fn remove_object(&mut self, id: ObjectId) -> bool {
        self.objects.remove(id)
    }

    /// How many objects there are.
    pub fn object_count(&self) -> usize {
        self.objects.len()
    }

    /// Adds a light at the pose's origin, shining along its -Z. The pose's scale is ignored.
    pub fn add_light(&mut self, light: impl Into<Light>, pose: Affine3A) -> LightId {
        self.lights_revision += 1;
        self.lights.insert(PlacedLight::new(light.into(), pose))
    }

    /// Changes or moves a light.
    pub fn set_light(&mut self, id: LightId, light: impl Into<Light>, pose: Affine3A) -> bool {
        let Some(placed) = self.lights.get_mut(id) else { return false };
        let new = PlacedLight::new(light.into(), pose);
        self.lights_revision += u64::from(*placed != new);
        *placed = new;
        true
    }

    /// Removes a light.
    pub fn remove_light(&mut self, id: LightId) -> bool {
        let removed = self.lights.remove(id).is_some();
        self.lights_revision += u64::from(removed);
        removed
    }

    /// How many lights there are.
    pub fn light_count(&self) -> usize {
        self.lights.len()
    }

    /// Sets the sky. `panorama` is the upload of the image that it names; with `None`, or once the
    /// panorama is removed, its gradient is shown.
    pub fn set_sky(&mut self, sky: &Sky, panorama: Option<PanoramaId>) {
        let colors = |sky: &Sky| (sky.zenith, sky.horizon, sky.ground);
        if colors(sky) != colors(&self.sky) {
            self.gradient_irradiance = sky.irradiance();
        }
        self.sky.clone_from(sky);
        self.panorama = panorama;
    }

    /// The sky as it was last set.
    pub fn sky(&self) -> &Sky {
        &self.sky
    }

    /// Sets the fog, or clears the air.
    pub fn set_fog(&mut self, fog: Option<&Fog>) {
        self.fog = fog.cloned();
    }

    /// The render set of this name, which is made if it is new.
    ///
    /// # Errors
    /// The scene already has [`RenderSets::LIMIT`] sets.
    pub fn render_set(&mut self, name: &str) -> Result<RenderSets, Error> {
        match self.find_set(name) {
            RenderSets::NONE if self.set_names.len() == RenderSets::LIMIT => {
                Err(Error::TooManySets { name: name.into() })
            }
            RenderSets::NONE => {
                self.set_names.push(name.into());
                Ok(RenderSets::nth(self.set_names.len() - 1))
            }
            set => Ok(set),
        }
    }

    /// The names of the render sets that it has.
    pub fn set_names(&self) -> &[String] {
        &self.set_names
    }

    pub(crate) fn find_set(&self, name: &str) -> RenderSets {
        self.set_names
            .iter()
            .position(|known| known == name)
            .map_or(RenderSets::NONE, RenderSets::nth)
    }
}
