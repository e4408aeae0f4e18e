//! Finds what leads nowhere, where the text alone shows it. A merge reads no prefabs and may not
//! know a game's aspects, so loading the scene may not find these.

use std::collections::HashMap;
use std::ptr::from_ref;

use windback_reflect::Value;

use super::knots::Member;
use crate::authoring::parts::{self, Seat};
use crate::authoring::survey::{Section, Survey};
use crate::{Role, Types};

/// Each is a member, what is wrong with it, and the node that it relies on.
pub(super) fn find(types: &Types, scene: Value<'_>) -> Vec<(Member, String, Member)> {
    let nodes: HashMap<_, _> = Section::Nodes.members(scene).into_iter().collect();
    let mut found = Vec::new();
    let mut report = |member: Member, cause: String, id: &str| {
        found.push((member, cause, (Section::Nodes, parts::owner(id).to_owned())));
    };
    for section in Section::ALL {
        // Only an id with a `/` leads into an instance.
        for (name, value) in
            section.members(scene).into_iter().filter(|it| it.1.source().contains('/'))
        {
            let references = Survey::of(types, section, &name, value).references.into_iter();
            let to_nodes = references.filter(|it| it.target != Some(Section::Resources));
            for id in to_nodes.filter_map(|it| it.value.text().ok()) {
                if is_left_out(&nodes, &id) {
                    report((section, name.clone()), format!("an override removes {id:?}"), &id);
                }
            }
        }
    }
    for (name, connection) in Section::Connections.members(scene) {
        let [to, handler] = ["to", "handler"].map(|it| parts::text_field(connection, it));
        if let Some((to, handler)) = to.zip(handler)
            && let Some((aspect, _)) = handler.rsplit_once('.')
            && lacks(types, &nodes, &to, aspect)
        {
            report((Section::Connections, name), format!("{to:?} has no {aspect}"), &to);
        }
    }
    found
}

type Nodes<'a> = HashMap<String, Value<'a>>;

/// The overrides of the instance that an id lies in, and what they call that node.
fn overrides<'a, 'i>(nodes: &Nodes<'a>, id: &'i str) -> Option<(Value<'a>, &'i str)> {
    let (instance, inner) = id.split_once('/')?;
    Some((parts::field(*nodes.get(instance)?, "overrides")?, inner))
}

fn is_left_out(nodes: &Nodes<'_>, id: &str) -> bool {
    overrides(nodes, id).is_some_and(|(overrides, inner)| {
        parts::entries(Some(overrides)).any(|it| {
            let rest = inner.strip_prefix(&*it.name);
            it.value.is_none() && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    })
}

fn lacks(types: &Types, nodes: &Nodes<'_>, id: &str, aspect: &str) -> bool {
    match nodes.get(id) {
        Some(&node) => {
            let meaning = |name: &str| Seat::Own(Role::Aspect).find(types, name).map(from_ref);
            let is_it = |name: &str| {
                name == aspect || meaning(name).is_some_and(|it| Some(it) == meaning(aspect))
            };
            let mut aspects = parts::entries(parts::field(node, "aspects"));
            !parts::is_instance(node) && !aspects.any(|it| is_it(&it.name))
        }
        None => overrides(nodes, id)
            .and_then(|(overrides, inner)| parts::field(overrides, inner))
            .is_some_and(|changes| parts::field(changes, &format!("-{aspect}")).is_some()),
    }
}
