//! Named materials. Each keeps its id when it, its shader or a texture changes, so that no object
//! is touched, and a change of numbers makes no GPU object.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use windback_render::MaterialShader;

use super::{Key, Origin, Upload, Uploader, is_origin, origin_of};
use crate::content::{Image, Map, Material, MaterialInstance, Shader};
use crate::ecs::World;
use crate::resources::{File, Ref, ResourceError, Resources};
use crate::runtime::resource_in;
use crate::scene::Result;

/// Ends the walk round a circle of instances, which building then reports.
const DEEPEST: usize = 64;

/// As [`resource_in`], but only a file is left to the background, where a material that is described
/// anew in each frame would never be ready.
pub(in crate::render) fn material_in(
    presentation: &World,
    resources: &Resources,
    name: &Ref<Material>,
) -> Option<Result<Arc<Material>, ResourceError>> {
    if resources.peek(name).is_none() {
        let base = |name: &Ref<Material>| {
            Some(resources.description(name.name())?.get::<MaterialInstance>()?.base.clone())
        };
        let root = std::iter::successors(Some(name.clone()), base).take(DEEPEST + 1).last()?;
        if resources.description(root.name()).is_some_and(|it| it.get::<File>().is_some()) {
            // If that has failed, so does the material.
            _ = resource_in(presentation, resources, &root)?;
        }
    }
    Some(resources.get(name))
}

#[derive(Default)]
pub(super) struct Materials {
    named: HashMap<Ref<Material>, Named>,
    /// Those that are no longer what their names mean. They are drawn as they were until their
    /// new resources have loaded.
    stale: Vec<Ref<Material>>,
}

#[derive(Default)]
struct Named {
    upload: Rc<Upload>,
    origin: Option<Origin>,
    /// Its shader and its textures.
    uses: Vec<Rc<Upload>>,
    /// What has been logged of it.
    faults: Vec<String>,
}

impl Materials {
    /// Marks the materials that have changed or that use something `outdated`, and gives up those
    /// whose names have come to mean nothing.
    pub(super) fn note_changes(
        &mut self,
        resources: &Resources,
        outdated: &[Rc<Upload>],
    ) -> Vec<Rc<Upload>> {
        let is_outdated = |used: &Rc<Upload>| outdated.iter().any(|it| Rc::ptr_eq(it, used));
        let is_given_up = |name: &Ref<Material>, named: &mut Named| {
            if is_origin(named.origin.as_ref(), name, resources)
                && !named.uses.iter().any(is_outdated)
            {
                return false;
            }
            self.stale.push(name.clone());
            resources.description(name.name()).is_none() || Rc::strong_count(&named.upload) == 1
        };
        self.named.extract_if(is_given_up).map(|it| it.1.upload).collect()
    }

    pub(super) fn are_waiting(&self) -> bool {
        !self.stale.is_empty()
    }

    pub(super) fn into_uploads(self) -> impl Iterator<Item = Rc<Upload>> {
        self.named.into_values().map(|it| it.upload)
    }

    pub(super) fn take_unused(&mut self) -> impl Iterator<Item = Rc<Upload>> {
        self.named.extract_if(|_, it| Rc::strong_count(&it.upload) == 1).map(|it| it.1.upload)
    }
}

impl Uploader<'_> {
    pub(super) fn named_material(&mut self, name: &Ref<Material>) -> Rc<Upload> {
        if let Some(named) = self.uploads.materials.named.get(name) {
            return named.upload.clone();
        }
        let mut named = Named::default();
        if !self.update(name, &mut named) {
            return Rc::new(Upload { is_loading: true, ..Upload::default() });
        }
        self.uploads.materials.named.entry(name.clone()).or_insert(named).upload.clone()
    }

    /// Brings stale materials up to date.
    pub(super) fn follow_materials(&mut self) {
        let mut stale = std::mem::take(&mut self.uploads.materials.stale);
        stale.sort_unstable();
        stale.dedup();
        for name in stale {
            let Some((name, mut named)) = self.uploads.materials.named.remove_entry(&name) else {
                continue;
            };
            if !self.update(&name, &mut named) {
                self.uploads.materials.stale.push(name.clone());
            }
            self.uploads.materials.named.insert(name, named);
        }
    }

    /// False, with nothing changed, while anything that it needs is on its way.
    fn update(&mut self, name: &Ref<Material>, named: &mut Named) -> bool {
        let Some(outcome) = material_in(self.presentation, self.resources, name) else {
            return false;
        };
        let (material, mut faults) = match &outcome {
            Ok(material) => (material.clone(), Vec::new()),
            Err(error) => (
                Material::default().with_color_texture(Ref::default()).into(),
                vec![error.to_string()],
            ),
        };

        let program = material.shader.as_ref().map(|shader| self.shader(shader));
        if program.as_ref().is_some_and(|it| it.is_loading) {
            return false;
        }
        let shader = program.as_ref().and_then(|it| it.shader.as_ref());
        let maps = Map::ALL.iter().filter(|map| !map.holds_colors());
        let mut data: Vec<_> = maps.filter_map(|&map| material.texture(map)).collect();
        data.extend(shader.into_iter().flat_map(|shader| shader.data_images(&material)));
        let images = material.textures().filter(|_| outcome.is_ok());
        let textures: Vec<_> =
            images.map(|it| (it, self.texture(it, data.contains(&it)))).collect();
        if textures.iter().any(|(_, texture)| texture.is_loading) {
            return false;
        }

        let resolve = |image: &Ref<Image>| {
            textures.iter().find(|(own, _)| *own == image)?.1.textures.first().copied()
        };
        let mut put = || -> Result {
            let id = match named.upload.materials.first() {
                Some(&id) => self.renderer.set_material(id, &material, resolve).map(|()| id)?,
                None => {
                    let id = self.renderer.add_material(&material, resolve)?;
                    named.upload = Rc::new(Upload { materials: vec![id], ..Upload::default() });
                    id
                }
            };
            Ok(shader.map_or(Ok(()), |shader| self.renderer.set_material_shader(id, shader))?)
        };
        faults.extend(put().err().map(|error| error.to_string()));
        faults.extend(crate::material::faults(name, &material, shader));
        for fault in faults.iter().filter(|fault| !named.faults.contains(fault)) {
            tracing::error!("{fault}");
        }
        named.uses = textures.into_iter().map(|(_, texture)| texture).chain(program).collect();
        (named.origin, named.faults) = (Some(origin_of(&outcome)), faults);
        true
    }

    fn shader(&mut self, name: &Ref<Shader>) -> Rc<Upload> {
        self.get(Key::Shader(name.clone()), |this, upload| {
            let Some(shader) = this.origin(name, upload)? else { return Ok(()) };
            upload.shader = Some(MaterialShader::new(&shader)?);
            Ok(())
        })
    }
}
