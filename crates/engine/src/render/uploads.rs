//! Which resources are on the GPU. Each is uploaded when it is first drawn, and freed when it no longer is.

use std::any::Any;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use windback_render::{MaterialId, MeshId, PanoramaId, Renderer, TextureId};

use crate::content::{ColorSpace, Image, Material, Mesh, Model, Shape};
use crate::ecs::World;
use crate::math::{Affine3A, Primitive, Vec2, Vec3};
use crate::resources::{Ref, Resources};
use crate::runtime::resource_of;
use crate::scene::Result;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    /// A shape of unit size: its kind, and for a capsule the bits of its half height.
    Unit(std::mem::Discriminant<Primitive>, u32),
    Model(Ref<Model>),
    /// A mesh, image or material of a model, by its address, so that models which share one upload
    /// it once. A material's is followed by those of its images.
    Shared(Vec<usize>),
    /// `None` is the default material.
    Material(Option<Ref<Material>>),
    /// With whether it holds normals, which are not colours.
    Texture(Ref<Image>, bool),
    Panorama(Ref<Image>),
}

/// What one resource became. One that could not be loaded has less, or nothing.
#[derive(Default)]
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
    origin: Option<Weak<dyn Any + Send + Sync>>,
}

#[derive(Default)]
pub(super) struct Uploads {
    current: HashMap<Key, Rc<Upload>>,
    /// Those whose name has come to mean something else, until they are no longer drawn.
    retired: Vec<Rc<Upload>>,
}

impl Uploads {
    pub(super) fn uploader<'a>(
        &'a mut self,
        renderer: &'a mut Renderer,
        presentation: &'a World,
    ) -> Uploader<'a> {
        Uploader { uploads: self, renderer, presentation }
    }

    /// Retires the uploads that are not what their names now mean, and says whether there were any.
    pub(super) fn retire_outdated(&mut self, resources: &Resources) -> bool {
        fn is_origin<T: Any + Send + Sync>(it: &Upload, name: &Ref<T>, all: &Resources) -> bool {
            let pair = it.origin.as_ref().zip(all.peek(name).and_then(Result::ok));
            pair.is_some_and(|(old, new)| std::ptr::addr_eq(old.as_ptr(), Arc::as_ptr(&new)))
        }
        let is_outdated = |key: &Key, upload: &mut Rc<Upload>| match key {
            Key::Unit(..) | Key::Shared(_) | Key::Material(None) => false,
            Key::Model(name) => !is_origin(upload, name, resources),
            Key::Material(Some(name)) => !is_origin(upload, name, resources),
            Key::Texture(name, _) | Key::Panorama(name) => !is_origin(upload, name, resources),
        };
        let mut outdated: Vec<_> = self.current.extract_if(is_outdated).map(|it| it.1).collect();
        let is_among = |used: &Rc<Upload>| outdated.iter().any(|it| Rc::ptr_eq(it, used));
        let users = self.current.extract_if(|_, upload| upload.uses.iter().any(is_among));
        let users: Vec<_> = users.map(|it| it.1).collect();
        outdated.extend(users);
        let were_any = !outdated.is_empty();
        self.retired.append(&mut outdated);
        were_any
    }

    /// Frees the uploads that nothing holds, and then those that only they held.
    pub(super) fn sweep(&mut self, renderer: &mut Renderer) {
        loop {
            let is_unused = |upload: &mut Rc<Upload>| Rc::strong_count(upload) == 1;
            let unused = self.current.extract_if(|_, upload| is_unused(upload)).map(|it| it.1);
            let unused: Vec<_> = unused.chain(self.retired.extract_if(.., is_unused)).collect();
            if unused.is_empty() {
                return;
            }
            for upload in unused {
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
}

impl Uploader<'_> {
    /// A failure is kept like a success, so that it is logged once.
    fn get(&mut self, key: Key, fill: impl FnOnce(&mut Self, &mut Upload) -> Result) -> Rc<Upload> {
        if let Some(upload) = self.uploads.current.get(&key) {
            return upload.clone();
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
        let resource = resource_of(self.presentation, name).transpose()?;
        upload.is_loading = resource.is_none();
        upload.origin = resource.as_ref().map(|it| Arc::downgrade(it) as Weak<_>);
        Ok(resource)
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
            upload.origin = Some(Arc::downgrade(value) as Weak<_>);
            fill(this, upload)
        })
    }

    pub(super) fn material(&mut self, name: Option<&Ref<Material>>) -> Rc<Upload> {
        self.get(Key::Material(name.cloned()), |this, upload| {
            let loaded = name.map_or(Ok(None), |name| this.origin(name, upload));
            let material = match &loaded {
                Ok(material) => material.clone().unwrap_or_default(),
                Err(_) => {
                    let placeholder = this.renderer.placeholder_texture();
                    let material = Material::default().with_color_texture(Ref::default());
                    upload
                        .materials
                        .push(this.renderer.add_material(&material, |_| Some(placeholder))?);
                    return loaded.map(drop);
                }
            };
            upload.uses.extend(
                material.textures().map(|image| {
                    this.texture(image, material.normal_texture.as_ref() == Some(image))
                }),
            );
            upload.is_loading |= upload.uses.iter().any(|texture| texture.is_loading);
            if upload.is_loading {
                return Ok(());
            }
            let texture = |name: &Ref<Image>| {
                upload.uses[material.textures().position(|own| own == name)?]
                    .textures
                    .first()
                    .copied()
            };
            upload.materials.push(this.renderer.add_material(&material, texture)?);
            Ok(())
        })
    }

    fn texture(&mut self, name: &Ref<Image>, normals: bool) -> Rc<Upload> {
        self.get(Key::Texture(name.clone(), normals), |this, upload| {
            let Some(image) = this.origin(name, upload)? else { return Ok(()) };
            let linear = normals.then(|| Image::clone(&image).with_color_space(ColorSpace::Linear));
            upload.textures.push(this.renderer.add_texture(linear.as_ref().unwrap_or(&image))?);
            Ok(())
        })
    }

    pub(super) fn panorama(&mut self, name: &Ref<Image>) -> Rc<Upload> {
        self.get(Key::Panorama(name.clone()), |this, upload| {
            let Some(image) = this.origin(name, upload)? else { return Ok(()) };
            upload.panorama = Some(this.renderer.add_panorama(&image)?);
            Ok(())
        })
    }
}
