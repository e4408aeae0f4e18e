//! From a file's bytes to its typed JSON.

use gltf_json::Root;
use serde_json::{Value, json};

use super::Result;
use crate::Error;

const SUPPORTED: [&str; 10] = [
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub(super) fn is_supported(extension: &str) -> bool {
    SUPPORTED.contains(&extension)
}

pub(super) struct Document<'a> {
    pub(super) root: Root,
    /// A GLB's own buffer.
    pub(super) binary: Option<&'a [u8]>,
    /// By mesh. Exporters agree to put them in its `extras`.
    pub(super) target_names: Vec<Vec<String>>,
}

pub(super) fn parse<'a>(file: &str, bytes: &'a [u8]) -> Result<Document<'a>, Error> {
    let fail = |cause: String| Error::new(file, cause);
    let is_glb = bytes.starts_with(b"glTF");
    let (text, binary) = if is_glb { chunks(bytes).map_err(fail)? } else { (bytes, None) };
    let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
    // Some exporters pad the chunk with zeros in place of spaces.
    let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let mut json: Value = match text.trim_ascii_start() {
        [] => Err(fail("the file is empty".into())),
        [b'{', ..] => serde_json::from_slice(text).map_err(|error| {
            let (message, line, column) = (error.to_string(), error.line(), error.column().max(1));
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            match is_glb {
                true => {
                    fail(format!("its JSON is broken at line {line}, column {column}: {cause}"))
                }
                false => fail(format!("the JSON is broken: {cause}")).at(line, column),
            }
        }),
        _ if text.starts_with(b"version https://git-lfs") => {
            Err(fail("this is a Git LFS pointer, not the model; run `git lfs pull`".into()))
        }
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            Err(fail("the file is UTF-16, and glTF must be saved as UTF-8".into()))
        }
        _ => Err(fail("this is neither glTF's JSON nor a GLB".into())),
    }?;
    check_needs(&json).map_err(fail)?;
    let names = |mesh: &Value| {
        let names = list(&mesh["extras"]["targetNames"]).iter();
        names.map(|name| name.as_str().unwrap_or_default().to_owned()).collect()
    };
    let target_names = list(&json["meshes"]).iter().map(names).collect();
    tidy(&mut json).map_err(|path| {
        fail(format!("{}: the number is too large", path.trim_start_matches('.')))
    })?;
    fill_gaps(&mut json);
    let root = serde_path_to_error::deserialize(json).map_err(|error| {
        // A value that is quoted may be a whole buffer.
        let cause: String = error.inner().to_string().chars().take(200).collect();
        fail(format!("{}: {cause}", error.path()))
    })?;
    Ok(Document { root, binary, target_names })
}

/// A GLB's JSON and buffer.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let header = word(bytes, 4).zip(word(bytes, 8));
    let (version, length) = header.ok_or("the file is cut short within its header")?;
    if version != 2 {
        return Err(format!("this is GLB version {version}; export it as glTF 2.0"));
    }
    let mut rest = bytes.get(12..length.max(12) as usize).ok_or_else(|| {
        format!("the file is cut short: it has {} of its {length} bytes", bytes.len())
    })?;
    let (mut text, mut binary) = (None, None);
    while let Some(size) = word(rest, 0).filter(|_| rest.len() >= 8) {
        let (chunk, after) = rest[8..].split_at_checked(size as usize).ok_or_else(|| {
            format!("the chunk at byte {} runs past the file's end", length as usize - rest.len())
        })?;
        match &rest[4..8] {
            b"JSON" => text = text.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        rest = after;
    }
    Ok((text.ok_or("the GLB has no JSON chunk")?, binary))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Comes first, since other errors in a file of another version or extension would mislead.
fn check_needs(json: &Value) -> Result {
    let asset = &json["asset"];
    match (asset["version"].as_str(), asset["minVersion"].as_str()) {
        (None, _) => return Err("asset.version: it is missing, so this is not glTF 2.0".into()),
        (Some(version), _) if version.split('.').next() != Some("2") => {
            return Err(format!("asset.version: this is glTF {version}; export it as glTF 2.0"));
        }
        (_, Some(least)) if least != "2.0" => {
            return Err(format!("asset.minVersion: it needs glTF {least}; export it as glTF 2.0"));
        }
        _ => {}
    }
    let required = list(&json["extensionsRequired"]).iter().filter_map(Value::as_str);
    match &required.filter(|name| !is_supported(name)).collect::<Vec<_>>()[..] {
        [] => Ok(()),
        [one] => Err(format!("extensionsRequired: {one} is not supported; export without it")),
        all => Err(format!(
            "extensionsRequired: {} are not supported; export without them",
            all.join(", ")
        )),
    }
}

/// Drops what is not read, and writes `1.0` as `1`, which glTF allows for an integer. It fails with
/// the path of a number that no `f32` can hold, so every number that is read later is finite.
fn tidy(value: &mut Value) -> Result {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, _| !matches!(&**name, "extras" | "min" | "max"));
            let mut fields = fields.iter_mut();
            fields.try_for_each(|(name, it)| tidy(it).map_err(|path| format!(".{name}{path}")))
        }
        Value::Array(items) => {
            let mut items = items.iter_mut().enumerate();
            items.try_for_each(|(index, it)| tidy(it).map_err(|path| format!("[{index}]{path}")))
        }
        Value::Number(number) if number.is_f64() => {
            let number = number.as_f64().filter(|&it| (it as f32).is_finite()).ok_or("")?;
            if number.fract() == 0.0 && (0.0..1e15).contains(&number) {
                *value = json!(number as u64);
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Mends what glTF allows and gltf-json does not: a scene with no nodes, and a channel with none.
fn fill_gaps(json: &mut Value) {
    fn items<'a>(owner: &'a mut Value, name: &str) -> impl Iterator<Item = &'a mut Value> {
        owner.get_mut(name).and_then(Value::as_array_mut).into_iter().flatten()
    }
    for scene in items(json, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for channel in items(json, "animations").flat_map(|it| items(it, "channels")) {
        if let Some(target) = channel.get_mut("target").and_then(Value::as_object_mut) {
            target.entry("node").or_insert(json!(ABSENT));
        }
    }
}

/// Stands for a channel's node or a texture's image where only an extension gives one.
pub(super) const ABSENT: usize = u32::MAX as usize;
