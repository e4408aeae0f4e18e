//! A model as a prefab. It is restated as a scene, so its instances are overridden, saved, rewound
//! and reloaded by the code that does so for any other.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Beam, Lens, Model, ModelCamera, ModelLight, ModelNode};
use crate::math::Transform;
use crate::reflect::Reflect;
use crate::resources::{BuildContext, BuildError, Ref};

/// Describes a [`Model`] as what one node of another draws, in that node's space. The two share
/// their meshes, materials and images.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ModelPiece {
    /// The whole.
    pub model: Ref<Model>,
    /// The node's id.
    pub node: String,
    /// Whether a node that is not there gives an empty model, and not an error.
    pub optional: bool,
}

impl ModelPiece {
    /// That node of that model.
    pub fn new(model: Ref<Model>, node: impl Into<String>) -> Self {
        Self { model, node: node.into(), optional: false }
    }

    pub(super) fn build(&self, cx: &mut BuildContext<'_>) -> Result<Model, BuildError> {
        let whole = cx.get(&self.model)?;
        let node = whole.nodes.iter().find(|node| node.id == self.node);
        if node.is_none() && !self.optional {
            let what = format!("a node of {:?}", self.model.name());
            let ids = whole.nodes.iter().map(|node| &*node.id);
            return Err(crate::reflect::unknown_name(&self.node, &what, ids).into());
        }
        let mut piece = Model::new(node.iter().flat_map(|node| node.parts.iter().cloned()));
        for name in piece.parts.iter().flat_map(|part| part.material.textures()) {
            if piece.images.iter().all(|(known, _)| known != name) {
                piece.images.extend(whole.image(name).map(|image| (name.clone(), image.clone())));
            }
        }
        // Other scenes then find the file already read.
        cx.keep(whole);
        Ok(piece)
    }
}

/// The text of the prefab that stands for the model in the file `name`.
pub(super) fn prefab(model: &Model, name: &str) -> String {
    let mut resources = format!("\"file\": File(path: {}),\n", quote(name));
    if model.nodes.is_empty() {
        let node = format!("(id: \"model\", components: {{{}}})", drawn("file"));
        return format!(
            "(format: 1, root: \"model\", resources: {{{resources}}}, nodes: [{node}])"
        );
    }
    let ids: HashSet<_> = model.nodes.iter().map(|node| &*node.id).collect();
    let (mut nodes, mut pieces) = (String::new(), HashMap::new());
    for node in model.shown_nodes() {
        let id = quote(&node.id);
        let mut components = placed(&node.transform);
        if !node.parts.is_empty() {
            let piece = pieces.entry(Arc::as_ptr(&node.parts).addr()).or_insert_with(|| {
                let name = format!("nodes/{}", node.id);
                // A reload rebuilds the old version's pieces, and must not fail on a node that has gone.
                let piece = format!("ModelPiece(model: \"file\", node: {id}, optional: true)");
                resources += &format!("{}: {piece},\n", quote(&name));
                name
            });
            components += &drawn(piece);
        }
        components.extend(node.light.as_ref().map(light));
        let parent = node.parent.and_then(|parent| model.nodes.get(parent));
        let parent = parent.map_or(String::new(), |it| format!("parent: {}, ", quote(&it.id)));
        nodes += &format!("(id: {id}, {parent}components: {{{components}}}),\n");
        nodes.extend(node.camera.as_ref().map(|it| camera(it, node, &ids)));
    }
    format!("(format: 1, resources: {{\n{resources}}}, nodes: [\n{nodes}])")
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn placed(Transform { translation, rotation, scale }: &Transform) -> String {
    let [at, size] = [translation, scale].map(|it| (it.x, it.y, it.z));
    let turn = (rotation.x, rotation.y, rotation.z, rotation.w);
    format!("\"Transform\": (translation: {at:?}, rotation: {turn:?}, scale: {size:?}), ")
}

fn drawn(resource: &str) -> String {
    format!("\"Shape\": Mesh(source: {}), \"Renderer\": (), ", quote(resource))
}

fn light(light: &ModelLight) -> String {
    let color = (light.color.r, light.color.g, light.color.b);
    let (fields, range) =
        (format!("color: {color:?}, intensity: {:?}", light.intensity), light.reach());
    match light.beam {
        Beam::Directional => format!("\"DirectionalLight\": ({fields}), "),
        Beam::Point => format!("\"PointLight\": ({fields}, range: {range:?}), "),
        Beam::Spot { inner_angle, outer_angle } => format!(
            "\"SpotLight\": ({fields}, range: {range:?}, inner_angle: {inner_angle:?}, \
             outer_angle: {outer_angle:?}), "
        ),
    }
}

/// For a camera with no far plane: the furthest that a `Camera` sees, in metres.
const ENDLESS: f32 = 1e18;

/// It is switched off, so that it does not take the scene's picture; and it is a node of its own,
/// so that nothing else is switched off with it.
fn camera(camera: &ModelCamera, holder: &ModelNode, ids: &HashSet<&str>) -> String {
    let mut id = format!("{}.camera", holder.id);
    while ids.contains(&*id) {
        id.push('_');
    }
    let projection = match camera.lens {
        Lens::Perspective { fov } => format!("Perspective(fov: {fov:?})"),
        Lens::Orthographic { height } => format!("Orthographic(height: {height:?})"),
    };
    let endless = matches!(camera.lens, Lens::Perspective { .. }).then_some(ENDLESS);
    let far = camera.far.or(endless).map_or(String::new(), |far| format!(", far: {far:?}"));
    let fields = format!("projection: {projection}, near: {:?}{far}", camera.near);
    let (id, parent) = (quote(&id), quote(&holder.id));
    format!(
        "(id: {id}, parent: {parent}, active: false, components: {{{}\"Camera\": ({fields})}}),\n",
        placed(&Transform::IDENTITY)
    )
}
