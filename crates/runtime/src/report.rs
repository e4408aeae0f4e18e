use std::collections::{HashMap, HashSet};

use windback_ecs::{Entity, World};
use windback_math::Transform;
use windback_reflect::Reflect;
use windback_scene::{Node, Transforms, Tree};

use crate::Time;
use crate::json::Json;

const FORMAT: u32 = 1;

/// The state of a game when its run ended, as `--report` writes it. Plugins add what they know.
pub struct Report {
    hash: u64,
    fields: Vec<(String, Json)>,
    nodes: Vec<(String, Vec<(String, Json)>)>,
    places: HashMap<Entity, usize>,
}

impl Report {
    pub(crate) fn new(ticks: u64, hash: u64, faults: &[String], worlds: [&World; 2]) -> Self {
        let mut report =
            Self { hash, fields: Vec::new(), nodes: Vec::new(), places: HashMap::new() };
        report.set("format", &FORMAT);
        report.set("tick", &ticks);
        report.set("time", &worlds[0].singleton::<Time>().map_or(0, |time| time.steps));
        report.set("hash", &format!("{hash:016x}"));
        report.set("faults", &faults.to_vec());
        let mut keys = HashSet::new();
        for world in worlds {
            for entity in world.descendants(None) {
                let id = world.get(entity).and_then(Node::id).filter(|id| keys.insert(*id));
                report.places.insert(entity, report.nodes.len());
                report
                    .nodes
                    .push((id.map_or_else(|| format!("#{entity}"), str::to_owned), Vec::new()));
                let place =
                    Transform::from_affine(&world.world_transform(entity).unwrap_or_default());
                report.set_for(entity, "position", &place.translation);
                report.set_for(entity, "rotation", &place.rotation);
            }
        }
        report
    }

    /// The last [hash](crate::Game::hash) of the simulation.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// Adds a field to the report.
    pub fn set(&mut self, name: &str, value: &dyn Reflect) {
        self.fields.push((name.to_owned(), Json::of(value)));
    }

    /// Adds a field to a node's entry. An entity outside the tree has none.
    pub fn set_for(&mut self, node: Entity, name: &str, value: &dyn Reflect) {
        if let Some(&place) = self.places.get(&node) {
            self.nodes[place].1.push((name.to_owned(), Json::of(value)));
        }
    }

    /// The content of the report's file.
    pub fn to_json(&self) -> String {
        let nodes =
            self.nodes.iter().map(|(id, fields)| (id.clone(), Json::Object(fields.clone())));
        let fields =
            self.fields.iter().cloned().chain([("nodes".into(), Json::Object(nodes.collect()))]);
        Json::Object(fields.collect()).print() + "\n"
    }
}
