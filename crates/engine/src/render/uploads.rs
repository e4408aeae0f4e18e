//! Which resources are on the GPU. Each is uploaded when it is first drawn, and freed when it no longer is.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use windback_render::{MaterialId, MeshId, PanoramaId, Renderer, TextureId};

use crate::content::{ColorSpace, Image, Material, Mesh, Model, Shape};
use crate::math::{Primitive, Vec2, Vec3};
use crate::resources::{Ref, Resources};
use crate::scene::Result;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    /// A shape of unit size: its kind, and for a capsule the bits of its half height.
    Unit(std::mem::Discriminant<Primitive>, u32),
    Model(Ref<Model>),
    /// `None` is the default material.
    Material(Option<Ref<Material>>),
    /// With whether it holds normals, which are not colours.
    Texture(Ref<Image>, bool),
    Panorama(Ref<Image>),
}

/// What one resource became. One that could not be loaded has less, or nothing.
#[derive(Default)]
pub(super) struct Upload {
    /// Its meshes are its own; their materials may be another upload's.
    pub(super) parts: Vec<(MeshId, MaterialId)>,
    pub(super) materials: Vec<MaterialId>,
    pub(super) panorama: Option<PanoramaId>,
    textures: Vec<TextureId>,
    uses: Vec<Rc<Upload>>,
}

#[derive(Default)]
pub(super) struct Uploads(HashMap<Key, Rc<Upload>>);

impl Uploads {
    pub(super) fn uploader<'a>(
        &'a mut self,
        renderer: &'a mut Renderer,
        resources: &'a Resources,
    ) -> Uploader<'a> {
        Uploader { uploads: self, renderer, resources }
    }

    /// Frees the uploads that nothing holds, and then those that only they held.
    pub(super) fn sweep(&mut self, renderer: &mut Renderer) {
        loop {
            let unused: Vec<_> =
                self.0.extract_if(|_, upload| Rc::strong_count(upload) == 1).collect();
            if unused.is_empty() {
                return;
            }
            for (_, upload) in unused {
                upload.parts.iter().for_each(|&(mesh, _)| _ = renderer.remove_mesh(mesh));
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
    resources: &'a Resources,
}

impl Uploader<'_> {
    /// A failure is kept like a success, so that it is logged once.
    fn get(&mut self, key: Key, fill: impl FnOnce(&mut Self, &mut Upload) -> Result) -> Rc<Upload> {
        if let Some(upload) = self.uploads.0.get(&key) {
            return upload.clone();
        }
        let mut upload = Upload::default();
        if let Err(error) = fill(self, &mut upload) {
            tracing::error!("{error}");
        }
        self.uploads.0.entry(key).or_insert(Rc::new(upload)).clone()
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
            let mesh = this.renderer.add_mesh(&Mesh::from(unit))?;
            upload.parts.extend(material.materials.first().map(|&material| (mesh, material)));
            upload.uses.push(material);
            Ok(())
        });
        (upload, stretch)
    }

    fn model(&mut self, source: &Ref<Model>) -> Rc<Upload> {
        self.get(Key::Model(source.clone()), |this, upload| {
            let model = this.resources.get(source)?;
            for (_, image) in &model.images {
                upload.textures.push(this.renderer.add_texture(image)?);
            }
            let texture = |name: &Ref<Image>| {
                Some(upload.textures[model.images.iter().position(|(own, _)| own == name)?])
            };
            let mut materials = HashMap::new();
            for part in &model.parts {
                let material = match materials.get(&Arc::as_ptr(&part.material)) {
                    Some(&material) => material,
                    None => *upload
                        .materials
                        .push_mut(this.renderer.add_material(&part.material, texture)?),
                };
                materials.insert(Arc::as_ptr(&part.material), material);
                upload.parts.push((this.renderer.add_mesh(&part.mesh)?, material));
            }
            Ok(())
        })
    }

    pub(super) fn material(&mut self, name: Option<&Ref<Material>>) -> Rc<Upload> {
        self.get(Key::Material(name.cloned()), |this, upload| {
            let loaded = name.map(|name| this.resources.get(name)).transpose();
            let material = match &loaded {
                Ok(material) => material.clone().unwrap_or_default(),
                Err(_) => {
                    let placeholder = this.renderer.placeholder_texture();
                    let material = Material::default().with_color_texture(Ref::default());
                    upload
                        .materials
                        .push(this.renderer.add_material(&material, |_| Some(placeholder))?);
                    return Ok(loaded.map(drop)?);
                }
            };
            upload.uses.extend(
                material.textures().map(|image| {
                    this.texture(image, material.normal_texture.as_ref() == Some(image))
                }),
            );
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
            let image = this.resources.get(name)?;
            let linear = normals.then(|| Image::clone(&image).with_color_space(ColorSpace::Linear));
            upload.textures.push(this.renderer.add_texture(linear.as_ref().unwrap_or(&image))?);
            Ok(())
        })
    }

    pub(super) fn panorama(&mut self, name: &Ref<Image>) -> Rc<Upload> {
        self.get(Key::Panorama(name.clone()), |this, upload| {
            upload.panorama = Some(this.renderer.add_panorama(&*this.resources.get(name)?)?);
            Ok(())
        })
    }
}
