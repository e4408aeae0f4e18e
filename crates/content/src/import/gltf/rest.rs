//! What each node, and the model as a whole, draws while no clip plays.

use std::collections::HashMap;
use std::sync::Arc;

use gltf_json::Index;
use gltf_json::accessor::Type;
use windback_math::{Affine3A, Quat, Vec3};

use super::nodes::rotation;
use super::primitive::VERTEX_SIZE;
use super::{Importer, Result};
use crate::{Model, ModelNode, Part};

/// These count a mesh once for each place that it is drawn at.
const MAX_PARTS: u64 = 1_000_000;
const MAX_INDICES: u64 = 1_000_000_000;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

impl Importer<'_> {
    pub(super) fn rest(&self, model: &mut Model) -> Result {
        let (mut poses, mut all_parts, mut all_indices) = (HashMap::new(), 0, 0_u64);
        for index in 0..model.nodes.len() {
            let (node, at) = (&model.nodes[index], format!("nodes[{index}]"));
            let Some(mesh) = node.mesh else { continue };
            let weights: Vec<_> = node.weights.iter().map(|it| it.to_bits()).collect();
            let key = (mesh, node.skin, weights);
            let mut parts = match poses.get(&key) {
                Some(parts) => Arc::clone(parts),
                None => self.posed(model, node, &model.meshes[mesh].parts, &at)?,
            };
            poses.insert(key, parts.clone());

            let instances = self.instances(index, &at)?;
            let copies = instances.as_ref().map_or(1, Vec::len) as u64;
            let indices: u64 = parts.iter().map(|part| part.mesh.indices().len() as u64).sum();
            all_parts += copies * parts.len() as u64;
            all_indices = all_indices.saturating_add(copies.saturating_mul(indices));
            for (count, limit, what) in
                [(all_parts, MAX_PARTS, "parts"), (all_indices, MAX_INDICES, "indices")]
            {
                if count > limit {
                    return Err(format!("{at}: here the model passes the limit of {limit} {what}"));
                }
            }
            let names: usize = parts.iter().map(|part| part.name.len()).sum();
            self.spend(copies.saturating_mul(names as u64), &at)?;
            // A skin puts vertices in the model's space, wherever their node is.
            let back = Some(node.in_model.inverse()).filter(|it| it.is_finite());
            if let Some(places) = node.skin.and(back).map(|back| vec![back]).or(instances) {
                let copy = |&place| parts.iter().map(move |it| it.clone().with_transform(place));
                parts = places.iter().flat_map(copy).collect();
            }
            let is_lost =
                |part: &Part| !part.mesh.bounds().transformed(&in_model(node, part)).is_finite();
            if parts.iter().any(is_lost) {
                return Err(format!("{at}: its mesh's place in the model is too large a number"));
            }
            model.nodes[index].parts = parts;
        }
        let parts = model.shown_nodes().flat_map(|node| {
            node.parts.iter().map(|part| part.clone().with_transform(in_model(node, part)))
        });
        model.parts = parts.collect();
        Ok(())
    }

    fn posed(
        &self,
        model: &Model,
        node: &ModelNode,
        parts: &Arc<[Part]>,
        at: &str,
    ) -> Result<Arc<[Part]>> {
        if node.skin.is_none() && node.weights.iter().all(|&weight| weight == 0.0) {
            return Ok(parts.clone());
        }
        let joints = node.skin.iter().flat_map(|&skin| &model.skins[skin].joints);
        let joints: Vec<_> =
            joints.map(|it| model.nodes[it.node].in_model * it.inverse_bind).collect();
        let posed = parts.iter().map(|part| {
            let influences = part.mesh.influences().into_iter().flatten();
            let mut used = influences.flat_map(|it| it.joints.into_iter().zip(it.weights));
            let beyond = used.find(|&(it, weight)| weight > 0.0 && usize::from(it) >= joints.len());
            if let Some((skin, (joint, _))) = node.skin.zip(beyond) {
                return Err(format!(
                    "{at}.skin: its mesh names joint {joint}, and skins[{skin}] has {}",
                    joints.len()
                ));
            }
            let (vertices, indices) = (part.mesh.positions().len(), part.mesh.indices().len());
            self.spend(vertices as u64 * VERTEX_SIZE + indices as u64 * 4, at)?;
            let mesh = part.mesh.posed(&node.weights, &joints);
            let mesh = mesh.map_err(|error| format!("{at}: at rest, {error}"))?;
            Ok(Part { mesh: Arc::new(mesh), ..part.clone() })
        });
        posed.collect()
    }

    /// The places within a node at which its mesh is repeated.
    fn instances(&self, node: usize, at: &str) -> Result<Option<Vec<Affine3A>>> {
        let json = self.root.nodes.get(node);
        let json = json.and_then(|it| it.extensions.as_ref()?.others.get(INSTANCING));
        let Some(json) = json else { return Ok(None) };
        let at = format!("{at}.extensions.{INSTANCING}.attributes");
        let read = |name: &str, kind: Type| {
            let Some(index) = json["attributes"].get(name) else { return Ok(None) };
            let index = index.as_u64().and_then(|index| u32::try_from(index).ok());
            let index =
                index.ok_or_else(|| format!("{at}.{name}: expected an accessor's index"))?;
            self.floats(Index::new(index), &[kind], format_args!("{at}.{name}")).map(Some)
        };
        let lists = [
            read("TRANSLATION", Type::Vec3)?,
            read("ROTATION", Type::Vec4)?,
            read("SCALE", Type::Vec3)?,
        ];
        let mut counts = lists.iter().flatten().map(|list| list.count());
        let Some(count) = counts.next() else { return Ok(None) };
        if counts.any(|other| other != count) {
            return Err(format!("{at}: they must have the same number of elements"));
        }
        self.spend(count as u64 * size_of::<Affine3A>() as u64, &at)?;
        let [moves, turns, scales] = lists;
        let place = |copy| {
            Affine3A::from_scale_rotation_translation(
                scales.as_ref().map_or(Vec3::ONE, |it| Vec3::from(it.get::<3>(copy))),
                turns.as_ref().map_or(Quat::IDENTITY, |it| rotation(it.get(copy))),
                moves.as_ref().map_or(Vec3::ZERO, |it| Vec3::from(it.get::<3>(copy))),
            )
        };
        Ok(Some((0..count).map(place).collect()))
    }
}

fn in_model(node: &ModelNode, part: &Part) -> Affine3A {
    if node.skin.is_some() { Affine3A::IDENTITY } else { node.in_model * part.transform }
}
