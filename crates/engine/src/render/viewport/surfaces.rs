//! The surfaces that show pictures: which camera sees which, and where a ray goes on from one.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Aim, Viewports};
use crate::content::{Image, Map, Material, Mesh, Model, Part, Shape, Wrap};
use crate::ecs::{Entity, Without};
use crate::math::{Aabb, Ray, Vec2, Vec3};
use crate::render::Renderer;
use crate::render::uploads::material_in;
use crate::resources::Ref;
use crate::runtime::resource_in;
use crate::scene::Inactive;

impl Viewports<'_> {
    /// Follows a ray on into the picture that a node shows, as for a click on a screen in the scene.
    ///
    /// There is none if the ray misses the node's `Shape`, or its `Renderer`'s material names no
    /// picture that is drawn. What stands before the node is not looked for: cast the ray first,
    /// and give the node that it hits.
    pub fn through(&self, aim: Aim<'_>, surface: Entity) -> Option<Aim<'_>> {
        let (world, _) = aim.pane.world?;
        let cast = self.casts.get(world)?;
        let material = self.material(world, cast.get::<Renderer>(surface)?.material.as_ref()?)?;
        let (name, sheet) =
            material.textures().find_map(|it| Some((it, self.sheet(world, it)?)))?;

        let undo = cast.pose(surface).inverse();
        let ray = Ray::new(
            undo.transform_point3(aim.ray.origin),
            undo.transform_vector3(aim.ray.direction),
        );
        let model = self.model(world, cast.get(surface)?)?;
        let hits = model.parts.iter().flat_map(|part| hits(part, ray, material.double_sided));
        let (_, uv) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;

        let map = Map::ALL.iter().find(|&&map| material.texture(map) == Some(name));
        let mapping = map.map(|&map| *material.mappings.get(map)).unwrap_or_default();
        let uv = mapping.transform().transform_point2(uv * material.uv_scale + material.uv_offset);
        let uv = Vec2::new(wrapped(uv.x, mapping.wrap_u), wrapped(uv.y, mapping.wrap_v));
        self.sheets[sheet].at(uv * self.sheets[sheet].size.as_vec2())
    }

    /// The pictures' sheets, each after those that its cameras see, as far as cycles allow.
    pub(in crate::render) fn pictures_in_order(&self) -> Vec<usize> {
        let count = self.sheets.len();
        if count <= 2 {
            return (1..count).collect();
        }
        let (mut order, mut begun, mut surfaces) = (Vec::new(), vec![false; count], HashMap::new());
        (1..count).for_each(|sheet| self.visit(sheet, &mut begun, &mut order, &mut surfaces));
        order
    }

    /// For each open world, whether it `is_loading`, or has a picture of one that is or that has
    /// yet to open.
    pub(in crate::render) fn unfinished(&self, is_loading: impl FnMut(usize) -> bool) -> Vec<bool> {
        let mut found: Vec<_> = (0..self.casts.len()).map(is_loading).collect();
        while let Some(home) = self.sheets.iter().find_map(|sheet| {
            let (home, _) = sheet.picture.filter(|&(home, _)| !found[home])?;
            let mut shown = sheet.panes.iter().map(|pane| pane.world);
            shown.any(|it| it.map_or_else(|| self.is_loading(), |it| found[it.0])).then_some(home)
        }) {
            found[home] = true;
        }
        found
    }

    fn visit(
        &self,
        sheet: usize,
        begun: &mut [bool],
        order: &mut Vec<usize>,
        surfaces: &mut HashMap<usize, Vec<(usize, Aabb)>>,
    ) {
        if std::mem::replace(&mut begun[sheet], true) {
            return;
        }
        for pane in &self.sheets[sheet].panes {
            let Some(((world, _), viewpoint)) = pane.world.zip(pane.viewpoint()) else { continue };
            let (eye, frustum) = (viewpoint.eye(), viewpoint.relative_frustum());
            let all = surfaces.entry(world).or_insert_with(|| self.surfaces(world)).iter();
            let seen = all
                .filter(|(_, it)| frustum.intersects_aabb(&Aabb::new(it.min - eye, it.max - eye)));
            for shown in seen.map(|&(shown, _)| shown).collect::<Vec<_>>() {
                self.visit(shown, begun, order, surfaces);
            }
        }
        order.push(sheet);
    }

    /// The box of each surface in a world that shows a picture, with that picture's sheet.
    fn surfaces(&self, world: usize) -> Vec<(usize, Aabb)> {
        let (cast, mut found) = (&self.casts[world], Vec::new());
        if self.sheets.iter().all(|sheet| sheet.picture.is_none_or(|(home, _)| home != world)) {
            return found;
        }
        let mut shown_by: HashMap<&Ref<Material>, Vec<usize>> = HashMap::new();
        for half in cast.worlds() {
            let drawn = half.read_filtered::<(Entity, &Renderer, &Shape), Without<Inactive>>();
            for (node, renderer, shape) in drawn.iter() {
                let Some(name) = &renderer.material else { continue };
                let sheets = shown_by.entry(name).or_insert_with(|| {
                    let material = self.material(world, name);
                    let textures = material.iter().flat_map(|material| material.textures());
                    textures.filter_map(|texture| self.sheet(world, texture)).collect()
                });
                found.extend(sheets.iter().filter_map(|&sheet| {
                    let bounds = shape
                        .primitive()
                        .map(|it| it.bounds())
                        .or_else(|| Some(self.model(world, shape)?.bounds()))?;
                    Some((sheet, bounds.transformed(&cast.pose(node))))
                }));
            }
        }
        found
    }

    fn sheet(&self, world: usize, image: &Ref<Image>) -> Option<usize> {
        self.sheets.iter().position(|sheet| {
            sheet.picture.is_some_and(|(home, it)| home == world && it.name() == image.name())
        })
    }

    fn material(&self, world: usize, name: &Ref<Material>) -> Option<Arc<Material>> {
        material_in(self.presentation, self.casts[world].resources()?, name)?.ok()
    }

    fn model(&self, world: usize, shape: &Shape) -> Option<Arc<Model>> {
        match shape.primitive() {
            Some(primitive) => Some(Arc::new(Mesh::from(primitive).into())),
            None => {
                resource_in(self.presentation, self.casts[world].resources()?, shape.model()?)?.ok()
            }
        }
    }
}

/// The distance to each triangle that a ray meets, and the texture coordinates there.
fn hits(part: &Part, ray: Ray, double_sided: bool) -> impl Iterator<Item = (f32, Vec2)> {
    let corners = part.triangle_indices().zip(part.triangles());
    corners.filter_map(move |(indices, [a, b, c])| {
        let (normal, from) = ((b - a).cross(c - a), ray.origin - a);
        let facing = -ray.direction.dot(normal);
        let across = from.cross(ray.direction);
        let (v, w) = ((c - a).dot(across) / facing, -(b - a).dot(across) / facing);
        let (distance, weights) = (from.dot(normal) / facing, Vec3::new(1.0 - v - w, v, w));
        // The slack closes the cracks between triangles.
        let is_inside = weights.cmpge(Vec3::splat(-1e-5)).all();
        ((facing > 0.0 || double_sided) && is_inside && distance >= 0.0).then(|| {
            let [a, b, c] = indices.map(|index| part.mesh.uvs()[index as usize]);
            (distance, a * weights.x + b * weights.y + c * weights.z)
        })
    })
}

fn wrapped(coordinate: f32, wrap: Wrap) -> f32 {
    let within = match wrap {
        Wrap::Clamp => coordinate,
        Wrap::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
        _ => coordinate.rem_euclid(1.0),
    };
    within.clamp(0.0, 0.999_99)
}
