//! Which resources are on the GPU. Each is uploaded when it is first drawn, and freed when it no longer is.

mod materials;
mod worlds;

use std::any::Any;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use windback_render::{MaterialId, MaterialShader, MeshId, PanoramaId, Renderer, TextureId};

use crate::content::{ColorSpace, Image, Material, Mesh, Model, Shader, Shape};
use crate::ecs::World;
use crate::math::{Affine3A, Primitive, Vec2, Vec3};
use crate::resources::{Ref, ResourceError, Resources};
use crate::runtime::resource_in;
use crate::scene::{Error, Result};
pub(super) use materials::material_in;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    /// A shape of unit size: its kind, and for a capsule the bits of its half height.
    Unit(std::mem::Discriminant<Primitive>, u32),
    Model(Ref<Model>),
    /// A mesh, image or material of a model, by its address, so that models which share one upload
    /// it once. A material's is followed by those of its images.
    Shared(Vec<usize>),
    DefaultMaterial,
    Shader(Ref<Shader>),
    /// With whether it holds data, as opposed to colours.
    Texture(Ref<Image>, bool),
    Panorama(Ref<Image>),
}

/// What one resource became. One that could not be loaded has less, or nothing.
#[derive(Clone, Default)]
pub(super) struct Upload {
    /// Each with its place in the model. Meshes and materials may be another upload's.
    pub(super) parts: Vec<(MeshId, MaterialId, Affine3A)>,
    mesh: Option<MeshId>,
    pub(super) materials: Vec<MaterialId>,
    pub(super) panorama: Option<PanoramaId>,
    /// It is empty because a resource is still on its way. Ask again in the next frame.
    pub(super) is_loading: bool,
    textures: Vec<TextureId>,
    uses: Vec<Rc<Upload>>,
    /// What it was made from.
    origin: Option<Origin>,
    shader: Option<MaterialShader>,
    /// Another world's upload, of which this is a copy that owns nothing.
    lender: Option<Rc<Upload>>,
}

/// A resource, or why it could not be built.
type Origin = std::result::Result<Weak<dyn Any + Send + Sync>, String>;

fn origin_of<T: Any + Send + Sync>(outcome: &std::result::Result<Arc<T>, ResourceError>) -> Origin {
    outcome.as_ref().map(|it| Arc::downgrade(it) as Weak<_>).map_err(ToString::to_string)
}

/// Whether a name still means what it did.
fn is_origin<T: Any + Send + Sync>(old: Option<&Origin>, name: &Ref<T>, all: &Resources) -> bool {
    match (old, all.peek(name).as_ref().map(origin_of)) {
        (Some(Ok(old)), Some(Ok(new))) => Weak::ptr_eq(old, &new),
        (Some(Err(old)), Some(Err(new))) => *old == new,
        _ => false,
    }
}

/// By the names of one world.
#[derive(Default)]
pub(super) struct Uploads {
    current: HashMap<Key, Rc<Upload>>,
    /// Those whose name has come to mean something else, until they are no longer drawn.
    retired: Vec<Rc<Upload>>,
    materials: materials::Materials,
}

impl Uploads {
    pub(super) fn uploader<'a>(
        &'a mut self,
        renderer: &'a mut Renderer,
        presentation: &'a World,
        resources: &'a Resources,
        peers: Vec<&'a Self>,
    ) -> Uploader<'a> {
        let mut uploader = Uploader { uploads: self, renderer, presentation, resources, peers };
        uploader.follow_materials();
        uploader
    }

    /// Retires the uploads that are not what their names now mean, and says whether objects must
    /// be made again for that. Materials are changed in place.
    pub(super) fn retire_outdated(&mut self, resources: &Resources) -> bool {
        let is_outdated = |key: &Key, upload: &mut Rc<Upload>| {
            let old = upload.origin.as_ref();
            match key {
                Key::Unit(..) | Key::Shared(_) | Key::DefaultMaterial => false,
                Key::Model(name) => !is_origin(old, name, resources),
                Key::Shader(name) => !is_origin(old, name, resources),
                Key::Texture(name, _) | Key::Panorama(name) => !is_origin(old, name, resources),
            }
        };
        let (keys, mut outdated): (Vec<_>, Vec<_>) = self.current.extract_if(is_outdated).unzip();
        let mut nameless = self.materials.note_changes(resources, &outdated);
        let were_any = !nameless.is_empty() || keys.iter().any(|key| matches!(key, Key::Model(_)));
        self.retired.append(&mut outdated);
        self.retired.append(&mut nameless);
        were_any
    }

    /// Frees the uploads that nothing holds, and then those that only they held.
    pub(super) fn sweep(&mut self, renderer: &mut Renderer) {
        self.retired.extend(self.materials.take_unused());
        loop {
            let is_unused = |upload: &mut Rc<Upload>| Rc::strong_count(upload) == 1;
            let unused = self.current.extract_if(|_, upload| is_unused(upload)).map(|it| it.1);
            let unused: Vec<_> = unused.chain(self.retired.extract_if(.., is_unused)).collect();
            if unused.is_empty() {
                return;
            }
            for upload in unused.iter().filter(|upload| upload.lender.is_none()) {
                upload.mesh.map(|mesh| renderer.remove_mesh(mesh));
                upload
                    .materials
                    .iter()
                    .for_each(|&material| _ = renderer.remove_material(material));
                upload.textures.iter().for_each(|&texture| _ = renderer.remove_texture(texture));
                upload.panorama.map(|panorama| renderer.remove_panorama(panorama));
            }
        }
    }
}

pub(super) struct Uploader<'a> {
    uploads: &'a mut Uploads,
    renderer: &'a mut Renderer,
    presentation: &'a World,
    resources: &'a Resources,
    /// Those of the other worlds.
    peers: Vec<&'a Uploads>,
}

impl Uploader<'_> {
    /// A failure is kept like a success, so that it is logged once.
    fn get(&mut self, key: Key, fill: impl FnOnce(&mut Self, &mut Upload) -> Result) -> Rc<Upload> {
        if let Some(upload) = self.uploads.current.get(&key) {
            return upload.clone();
        }
        if let Some(copy) = self.borrowed(&key) {
            return self.uploads.current.entry(key).or_insert(Rc::new(copy)).clone();
        }
        let mut upload = Upload::default();
        if let Err(error) = fill(self, &mut upload) {
            tracing::error!("{error}");
        }
        if upload.is_loading {
            return Rc::new(upload);
        }
        self.uploads.current.entry(key).or_insert(Rc::new(upload)).clone()
    }

    /// The resource for `upload` to be made from, unless that is on its way.
    fn origin<T: Any + Send + Sync>(
        &self,
        name: &Ref<T>,
        upload: &mut Upload,
    ) -> Result<Option<Arc<T>>> {
        let resource = resource_in(self.presentation, self.resources, name);
        upload.is_loading = resource.is_none();
        upload.origin = resource.as_ref().map(origin_of);
        Ok(resource.transpose()?)
    }

    /// A shape's meshes, and how to stretch them. Simple shapes of any size share one mesh, and so a draw call.
    pub(super) fn shape(&mut self, shape: &Shape) -> (Rc<Upload>, Vec3) {
        let (unit, stretch) = match *shape {
            Shape::Mesh { ref source } => return (self.model(source), Vec3::ONE),
            Shape::Box { size } => (Primitive::Box { size: Vec3::ONE }, size),
            Shape::Sphere { radius } => (Primitive::Sphere { radius: 1.0 }, Vec3::splat(radius)),
            Shape::Capsule { radius, half_height } => (
                Primitive::Capsule { radius: 1.0, half_height: half_height / radius },
                Vec3::splat(radius),
            ),
            Shape::Cylinder { radius, half_height } => (
                Primitive::Cylinder { radius: 1.0, half_height: 1.0 },
                Vec3::new(radius, half_height, radius),
            ),
            Shape::Plane { size } => {
                (Primitive::Plane { size: Vec2::ONE }, Vec3::new(size.x, 1.0, size.y))
            }
        };
        let key = Key::Unit(std::mem::discriminant(&unit), unit.bounds().max.y.to_bits());
        let upload = self.get(key, |this, upload| {
            let material = this.material(None);
            let mesh = *upload.mesh.insert(this.renderer.add_mesh(&Mesh::from(unit))?);
            upload
                .parts
                .extend(material.materials.first().map(|&it| (mesh, it, Affine3A::IDENTITY)));
            upload.uses.push(material);
            Ok(())
        });
        (upload, stretch)
    }

    fn model(&mut self, source: &Ref<Model>) -> Rc<Upload> {
        self.get(Key::Model(source.clone()), |this, upload| {
            let Some(model) = this.origin(source, upload)? else { return Ok(()) };
            for part in &model.parts {
                let mesh = this.shared(&part.mesh, [], |this, upload| {
                    upload.mesh = Some(this.renderer.add_mesh(&part.mesh)?);
                    Ok(())
                });
                let material = this.model_material(&model, &part.material);
                let both = mesh.mesh.zip(material.materials.first());
                upload.parts.extend(both.map(|(mesh, &material)| (mesh, material, part.transform)));
                upload.uses.extend([mesh, material]);
            }
            Ok(())
        })
    }

    fn model_material(&mut self, model: &Model, material: &Arc<Material>) -> Rc<Upload> {
        let images = || material.textures().filter_map(|name| Some((name, model.image(name)?)));
        self.shared(material, images().map(|(_, it)| Arc::as_ptr(it).addr()), |this, upload| {
            upload.uses.extend(images().map(|(_, image)| {
                this.shared(image, [], |this, upload| {
                    upload.textures.push(this.renderer.add_texture(image)?);
                    Ok(())
                })
            }));
            let texture = |name: &Ref<Image>| {
                upload.uses[images().position(|(own, _)| own == name)?].textures.first().copied()
            };
            upload.materials.push(this.renderer.add_material(material, texture)?);
            Ok(())
        })
    }

    /// The upload's weak reference keeps the address from being used again.
    fn shared<T: Any + Send + Sync>(
        &mut self,
        value: &Arc<T>,
        others: impl IntoIterator<Item = usize>,
        fill: impl FnOnce(&mut Self, &mut Upload) -> Result,
    ) -> Rc<Upload> {
        let addresses = std::iter::once(Arc::as_ptr(value).addr()).chain(others).collect();
        self.get(Key::Shared(addresses), |this, upload| {
            upload.origin = Some(Ok(Arc::downgrade(value) as Weak<_>));
            fill(this, upload)
        })
    }

    pub(super) fn material(&mut self, name: Option<&Ref<Material>>) -> Rc<Upload> {
        let Some(name) = name else {
            return self.get(Key::DefaultMaterial, |this, upload| {
                upload.materials.push(this.renderer.add_material(&Material::default(), |_| None)?);
                Ok(())
            });
        };
        self.named_material(name)
    }

    fn texture(&mut self, name: &Ref<Image>, is_data: bool) -> Rc<Upload> {
        // A picture is drawn into one texture, whatever it is read as.
        let is_data = is_data && !self.is_picture(name);
        self.get(Key::Texture(name.clone(), is_data), |this, upload| {
            let Some(image) = this.origin(name, upload)? else { return Ok(()) };
            let linear = is_data.then(|| Image::clone(&image).with_color_space(ColorSpace::Linear));
            upload.textures.push(this.renderer.add_texture(linear.as_ref().unwrap_or(&image))?);
            Ok(())
        })
    }

    pub(super) fn panorama(&mut self, name: &Ref<Image>) -> Rc<Upload> {
        self.get(Key::Panorama(name.clone()), |this, upload| {
            let Some(image) = this.origin(name, upload)? else { return Ok(()) };
            if this.is_picture(name) {
                return Err(Error::msg(format_args!(
                    "a Sky cannot show the Picture \"{name}\", so it shows its gradient; give it an image file"
                )));
            }
            upload.panorama = Some(this.renderer.add_panorama(&image)?);
            Ok(())
        })
    }
}
