//! The facts that only the rows of glTF files give.

use windback_content::{Image, Model};

use super::checks::Checks;
use super::table::numbers;

impl Checks {
    /// A fact that is not understood is a mismatch, and one that is not listed must not be so.
    pub(super) fn gltf_facts(&mut self, model: &Model, facts: &str) {
        let facts: Vec<_> = facts.split(';').map(str::trim).filter(|it| !it.is_empty()).collect();
        let mut unread = facts.clone();
        let mut fact = |mark: &str| {
            unread.retain(|fact| !fact.contains(mark));
            facts.iter().copied().find(|fact| fact.contains(mark)).unwrap_or_default()
        };
        self.images(model, fact("images "));
        self.clips(model, fact(" animation(s)"));

        let joints = model.skins.iter().map(|skin| skin.joints.len()).sum();
        let drawn = model.shown_nodes().filter(|node| node.mesh.is_some());
        let mirrored = drawn.filter(|node| node.in_model.matrix3.determinant() < 0.0).count();
        for (what, count) in [("joints", joints), ("mirrored mesh nodes", mirrored)] {
            let listed = numbers(fact(what)).first().copied().unwrap_or(0.0);
            self.near(what, &[count as f64], &[listed], |_| 0.0);
        }
        for (mark, found) in
            [("uses ", &model.extensions_used), ("requires ", &model.extensions_required)]
        {
            let (listed, found) = (fact(mark).trim_start_matches(mark), found.join(", "));
            self.holds(listed == found, &format!("it {mark}{found:?}, expected {listed:?}"));
        }
        if !fact("no normals").is_empty() {
            self.holds(is_flat(model), "the normals are not those of the faces");
        }
        let damage: Vec<_> = model.warnings.iter().filter(|it| !it.is_advice()).collect();
        self.holds(damage.is_empty(), &format!("it warns of {damage:?}"));
        self.holds(unread.is_empty(), &format!("there is no check for {unread:?}"));
    }

    /// Sizes, in any order.
    fn images(&mut self, model: &Model, fact: &str) {
        let image = |file: &String| {
            let mut images = model.images.iter();
            images
                .find(|(name, _)| name.name().trim_end_matches("#linear") == file)
                .map(|it| &*it.1)
        };
        let size = |image: &Image| format!("{}x{}", image.width(), image.height());
        let mut found: Vec<_> = model.texture_files.iter().filter_map(image).map(size).collect();
        let mut listed: Vec<_> = fact.split([' ', ',']).filter(|it| it.contains('x')).collect();
        found.sort_unstable();
        listed.sort_unstable();
        self.holds(found == listed, &format!("images {found:?}, expected {listed:?}"));
    }

    /// As in `2 animation(s): Walk 0.708 s, unnamed 1.5 s`, or `9 animation(s): longest 1.708 s`.
    fn clips(&mut self, model: &Model, fact: &str) {
        let (count, lengths) = fact.split_once(':').unwrap_or((fact, ""));
        let count = numbers(count).first().copied().unwrap_or(0.0);
        self.near("animations", &[model.clips.len() as f64], &[count], |_| 0.0);
        for length in lengths.split(',').map(str::trim).filter(|it| !it.is_empty()) {
            let (name, seconds) =
                length.trim_end_matches(" s").rsplit_once(' ').unwrap_or_default();
            let clips = model.clips.iter().filter(|clip| match name {
                "longest" => true,
                "unnamed" => clip.name.is_empty(),
                _ => clip.name == name,
            });
            let found = clips.map(|clip| f64::from(clip.duration)).reduce(f64::max);
            self.near(name, found.as_slice(), &numbers(seconds), |_| 0.000_6);
        }
    }
}

fn is_flat(model: &Model) -> bool {
    model.parts.iter().map(|part| &part.mesh).all(|mesh| {
        mesh.triangle_indices().iter().zip(mesh.triangles()).all(|(corners, [a, b, c])| {
            (b - a).cross(c - a).try_normalize().is_none_or(|face| {
                corners.iter().all(|&index| mesh.normals()[index as usize].dot(face) > 0.999)
            })
        })
    })
}
