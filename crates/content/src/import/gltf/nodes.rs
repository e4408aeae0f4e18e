//! The tree of nodes, their ids, and the scenes.

use std::collections::{HashMap, HashSet};

use gltf_json::Node;
use unicode_normalization::UnicodeNormalization;
use windback_math::{Affine3A, Mat4, Quat, Transform, Vec3, Vec4};

use super::{Importer, Result, item};
use crate::{Model, ModelNode, ModelScene};

/// Some work on a world's tree grows with the square of its depth.
const MAX_DEPTH: usize = 1024;

impl Importer<'_> {
    pub(super) fn nodes(&self, model: &mut Model) -> Result {
        let nodes = self.root.nodes.iter().enumerate();
        let nodes = nodes.map(|(index, json)| self.node(json, model, &format!("nodes[{index}]")));
        let mut nodes = nodes.collect::<Result<Vec<_>>>()?;
        if nodes.is_empty() && self.root.scenes.is_empty() {
            let holder = |mesh| ModelNode { mesh: Some(mesh), ..ModelNode::default() };
            nodes.extend((0..model.meshes.len()).map(holder));
        }
        link(&mut nodes)?;
        name(&mut nodes, model);
        model.scenes = self.scenes(&nodes)?;
        if let Some(scene) = self.root.scene {
            item(&self.root.scenes, "scenes", scene, "scene")?;
            model.shown_scene = scene.value();
        }
        model.nodes = nodes;
        Ok(())
    }

    fn node(&self, json: &Node, model: &Model, at: &str) -> Result<ModelNode> {
        let mut node = ModelNode {
            id: json.name.clone().unwrap_or_default(),
            transform: self.transform(json, at)?,
            mesh: json.mesh.map(|it| it.value()),
            skin: json.skin.map(|it| it.value()),
            light: self.light(json, at)?,
            camera: self.camera(json, at)?,
            ..ModelNode::default()
        };
        for (place, &child) in json.children.iter().flatten().enumerate() {
            item(&self.root.nodes, "nodes", child, format_args!("{at}.children[{place}]"))?;
            node.children.push(child.value());
        }
        if let Some(skin) = json.skin {
            item(&self.root.skins, "skins", skin, format_args!("{at}.skin"))?;
        }
        if let Some(index) = json.mesh {
            let mesh = item(&self.root.meshes, "meshes", index, format_args!("{at}.mesh"))?;
            let targets = model.meshes[index.value()].morph_targets.len();
            self.spend(targets as u64 * 4, at)?;
            let given = json.weights.as_ref().or(mesh.weights.as_ref()).into_iter().flatten();
            node.weights = given.copied().chain(std::iter::repeat(0.0)).take(targets).collect();
        }
        Ok(node)
    }

    fn transform(&self, json: &Node, at: &str) -> Result<Transform> {
        let Some(matrix) = &json.matrix else {
            return Ok(Transform {
                translation: json.translation.map_or(Vec3::ZERO, Vec3::from),
                rotation: json.rotation.map_or(Quat::IDENTITY, |it| rotation(it.0)),
                scale: json.scale.map_or(Vec3::ONE, Vec3::from),
            });
        };
        let matrix = Affine3A::from_mat4(Mat4::from_cols_array(matrix));
        let transform = Transform::from_affine(&matrix);
        if !transform.is_finite() {
            return Err(format!("{at}.matrix: its numbers are too large"));
        }
        let tolerance = transform.scale.abs().max_element() * 1e-3;
        if !transform.to_affine().matrix3.abs_diff_eq(matrix.matrix3, tolerance) {
            let cause = "it is more than a move, a turn and a scale; the rest is ignored";
            self.advise(format_args!("{at}.matrix"), cause);
        }
        Ok(transform)
    }

    /// A file with no scene shows all its trees.
    fn scenes(&self, nodes: &[ModelNode]) -> Result<Vec<ModelScene>> {
        if self.root.scenes.is_empty() {
            let roots = (0..nodes.len()).filter(|&node| nodes[node].parent.is_none()).collect();
            return Ok(vec![ModelScene { name: String::new(), roots }]);
        }
        let scenes = self.root.scenes.iter().enumerate().map(|(index, scene)| {
            let (mut roots, mut seen) = (Vec::new(), HashSet::new());
            for (place, &root) in scene.nodes.iter().enumerate() {
                let at = format_args!("scenes[{index}].nodes[{place}]");
                if let Some(parent) = item(nodes, "nodes", root, at)?.parent {
                    return Err(format!(
                        "{at}: nodes[{root}] is no root; nodes[{parent}] holds it"
                    ));
                }
                roots.extend(seen.insert(root.value()).then_some(root.value()));
            }
            Ok(ModelScene { name: scene.name.clone().unwrap_or_default(), roots })
        });
        scenes.collect()
    }
}

pub(super) fn rotation(numbers: [f32; 4]) -> Quat {
    Quat::from_vec4(Vec4::from(numbers).normalize_or(Vec4::W))
}

/// Gives each node its parent and its place in the model.
fn link(nodes: &mut [ModelNode]) -> Result {
    for parent in 0..nodes.len() {
        for child in nodes[parent].children.clone() {
            if let Some(first) = nodes[child].parent.replace(parent) {
                return Err(format!(
                    "nodes[{parent}].children: nodes[{child}] is already a child of nodes[{first}]"
                ));
            }
        }
    }
    let mut is_reached = vec![false; nodes.len()];
    let roots = (0..nodes.len()).filter(|&it| nodes[it].parent.is_none());
    let mut open: Vec<_> = roots.map(|root| (root, 1)).collect();
    while let Some((index, depth)) = open.pop() {
        if depth > MAX_DEPTH {
            return Err(format!(
                "nodes[{index}]: it lies past the limit of {MAX_DEPTH} nodes deep"
            ));
        }
        let above = nodes[index].parent.map_or(Affine3A::IDENTITY, |it| nodes[it].in_model);
        let node = &mut nodes[index];
        node.in_model = above * node.transform.to_affine();
        if !node.in_model.is_finite() {
            return Err(format!("nodes[{index}]: its place in the model is too large a number"));
        }
        is_reached[index] = true;
        open.extend(node.children.iter().map(|&child| (child, depth + 1)));
    }
    let Some(lost) = is_reached.iter().position(|is_reached| !is_reached) else { return Ok(()) };
    // So many steps up from below a cycle end in it.
    let culprit = (0..nodes.len()).fold(lost, |node, _| nodes[node].parent.unwrap_or(node));
    Err(format!("nodes[{culprit}]: it is among its own descendants"))
}

/// Turns names into ids. The first node of a name keeps it, whatever the others are given.
fn name(nodes: &mut [ModelNode], model: &Model) {
    let fit = |name: &str| {
        let plain = |it: char| if it == '/' || it.is_control() { '_' } else { it };
        let id: String = name.nfc().take(255).map(plain).collect();
        if matches!(&*id, "." | "..") { id.replace('.', "_") } else { id }
    };
    let (mut taken, mut others) = (HashSet::new(), Vec::new());
    for (index, node) in nodes.iter_mut().enumerate() {
        node.id = fit(&node.id);
        if node.id.is_empty() || !taken.insert(node.id.clone()) {
            others.push((index, node));
        }
    }
    let mut numbers = HashMap::new();
    for (index, node) in others {
        let of_mesh = node.mesh.map_or(String::new(), |mesh| fit(&model.meshes[mesh].name));
        let mut stems = [std::mem::take(&mut node.id), of_mesh].into_iter();
        let stem = stems.find(|it| !it.is_empty()).unwrap_or_else(|| format!("node{index}"));
        let number = numbers.entry(stem.clone()).or_insert(1_usize);
        node.id = stem.clone();
        while !taken.insert(node.id.clone()) {
            *number += 1;
            node.id = format!("{stem}.{number}");
        }
    }
}
