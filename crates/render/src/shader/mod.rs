mod compose;

use std::borrow::Cow;
use std::collections::HashMap;

use windback_rhi::{Device, Shader};

use crate::Result;

const LIBRARY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

/// WGSL with the entry points `vs_main` and `fs_main`, and the name that errors give for it.
///
/// A line may be `#include "FILE"`, which adds one of the crate's own files, or one of
/// `#if FLAG`, `#else` and `#end`, which keep or drop lines by the flags of a [`Draw`](crate::Draw).
/// Give each shader its own name: a new text under a known name replaces the old one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShaderFile {
    name: Cow<'static, str>,
    text: Cow<'static, str>,
}

impl ShaderFile {
    /// Nothing is checked until it is first drawn with.
    pub fn new(name: impl Into<Cow<'static, str>>, text: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// One of the crate's own files, such as `"tonemap.wgsl"`.
    pub fn built_in(name: &str) -> Option<Self> {
        LIBRARY.iter().find(|(file, _)| *file == name).map(|&(name, text)| Self::new(name, text))
    }

    /// For the built-in stages, whose files are all there.
    pub(crate) fn own(name: &'static str) -> Self {
        Self::built_in(name).unwrap_or(Self::new(name, ""))
    }

    pub(crate) fn name(&self) -> Cow<'static, str> {
        self.name.clone()
    }
}

/// Each shader that has been asked for, or the reason why it does not compile.
#[derive(Debug, Default)]
pub(crate) struct ShaderCache {
    files: HashMap<Cow<'static, str>, Variants>,
}

#[derive(Debug, Default)]
struct Variants {
    text: Cow<'static, str>,
    by_flags: HashMap<Vec<&'static str>, Result<Shader>>,
}

impl ShaderCache {
    pub(crate) fn get(
        &mut self,
        device: &mut Device,
        file: &ShaderFile,
        flags: &[&'static str],
    ) -> Result<Shader> {
        let variants = self.files.entry(file.name()).or_default();
        if variants.text != file.text {
            variants.text = file.text.clone();
            for old in variants.by_flags.drain().flat_map(|(_, shader)| shader) {
                device.destroy(old)?;
            }
        }
        if let Some(known) = variants.by_flags.get(flags) {
            return known.clone();
        }
        let made = compose::compose(file, flags).and_then(|desc| Ok(device.create_shader(&desc)?));
        variants.by_flags.insert(flags.to_vec(), made.clone());
        made
    }
}
