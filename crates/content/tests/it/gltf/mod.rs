//! glTF, from files that each test builds.

mod faults;
mod materials;
mod meshes;
mod nodes;

use serde_json::{Value, json};
use windback_content::{Error, MemorySource, Model};
use windback_math::Vec3;

/// Counter-clockwise from +Z.
const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

/// A document and its one buffer.
#[derive(Clone)]
struct File {
    json: Value,
    bytes: Vec<u8>,
    beside: MemorySource,
}

impl File {
    /// One node that draws one primitive with these positions, which are accessor 0.
    fn new(positions: &[f32]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}],
            "accessors": [],
            "bufferViews": [],
        });
        let mut file = Self { json, bytes: Vec::new(), beside: MemorySource::new() };
        file.attribute("POSITION", 3, positions);
        file
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, width: usize, component: u32, count: usize, bytes: &[u8]) -> usize {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
        let view = self.view(bytes);
        let json =
            json!({"bufferView": view, "type": kind, "componentType": component, "count": count});
        self.push("accessors", json)
    }

    fn floats(&mut self, width: usize, values: &[f32]) -> usize {
        self.accessor(width, FLOAT, values.len() / width, &bytes_of(values))
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn attribute(&mut self, name: &str, width: usize, values: &[f32]) {
        self.primitive()["attributes"][name] = self.floats(width, values).into();
    }

    fn indices(&mut self, indices: &[u8]) {
        self.primitive()["indices"] =
            self.accessor(1, UNSIGNED_BYTE, indices.len(), indices).into();
    }

    fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json.get("buffers").is_none() {
            json["buffers"] = json!([{"byteLength": self.bytes.len()}]);
        }
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = 28 + text.len() + self.bytes.len();
        let header = [*b"glTF", word(2), word(length), word(text.len()), *b"JSON"].concat();
        [&header[..], &text, &word(self.bytes.len()), b"BIN\0", &self.bytes].concat()
    }

    fn try_load(&self) -> Result<Model, Error> {
        Model::load(&self.beside.clone().with("art/a.glb", self.glb()), "art/a.glb")
    }

    #[track_caller]
    fn load(&self) -> Model {
        self.try_load().unwrap()
    }
}

fn bytes_of(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

#[track_caller]
fn assert_at(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-5), "{found} is not {expected:?}");
}
