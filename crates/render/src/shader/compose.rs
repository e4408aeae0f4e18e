//! Resolves `#include "FILE"`, `#if FLAG`, `#else` and `#end`.

use std::collections::BTreeMap;

use windback_content::{Shader, ShaderText};
use windback_rhi::ShaderDesc;

use super::LIBRARY;
use crate::{Error, Result};

/// Plain WGSL from one file. Lines that are left out stay as blanks, so that errors name the right line.
#[derive(Clone, Debug, Default)]
pub(super) struct Part {
    pub(super) name: String,
    pub(super) wgsl: String,
}

/// Gathers files, each once, for one set of flags.
pub(super) struct Composer<'a> {
    flags: &'a [&'a str],
    /// Those that are not the library's.
    pub(super) own: Vec<Part>,
    pub(super) library: Vec<Part>,
    /// The library's files that have been asked for.
    wanted: Vec<&'static str>,
    /// Whether any file so far has an `#if`.
    pub(super) met_flags: bool,
}

impl<'a> Composer<'a> {
    pub(super) fn new(flags: &'a [&'a str]) -> Self {
        Self { flags, own: Vec::new(), library: Vec::new(), wanted: Vec::new(), met_flags: false }
    }

    /// Adds a file that can include only the library's.
    pub(super) fn add_text(&mut self, name: &str, text: &str) -> Result<()> {
        let part = self.resolve(name, text, None, &mut Vec::new())?;
        self.own.push(part);
        Ok(())
    }

    pub(super) fn add_shader(&mut self, shader: &Shader) -> Result<()> {
        let files = shader.files().map_err(|error| Error::Shader(error.to_string()))?;
        let (mut reached, mut next) = (vec![0], 0);
        while let Some(file) = reached.get(next).and_then(|&index| files.get(index)) {
            let part = self.resolve(&file.name, &file.text, Some(&file.includes), &mut reached)?;
            self.own.push(part);
            next += 1;
        }
        Ok(())
    }

    /// Adds one of the library's files, and says whether there is one of that name.
    pub(super) fn add_library(&mut self, name: &str) -> Result<bool> {
        let Some(&(name, text)) = LIBRARY.iter().find(|(file, _)| *file == name) else {
            return Ok(false);
        };
        if !self.wanted.contains(&name) {
            self.wanted.push(name);
            let part = self.resolve(name, text, None, &mut Vec::new())?;
            self.library.push(part);
        }
        Ok(true)
    }

    /// Whether any file so far has this in a line that is kept.
    pub(super) fn mentions(&self, wgsl: &str) -> bool {
        self.own.iter().chain(&self.library).any(|part| part.wgsl.contains(wgsl))
    }

    pub(super) fn finish(self) -> ShaderDesc {
        let mut parts = self.own.into_iter().chain(self.library);
        let first = parts.next().unwrap_or_default();
        let desc = ShaderDesc::new(first.name, &first.wgsl);
        parts.fold(desc, |desc, part| desc.include(part.name, &part.wgsl))
    }

    /// Adds the places of the `beside` files that it includes to `reached`.
    fn resolve(
        &mut self,
        name: &str,
        text: &str,
        beside: Option<&BTreeMap<String, usize>>,
        reached: &mut Vec<usize>,
    ) -> Result<Part> {
        let error = |line, cause| Error::Directive { file: name.to_owned(), line, cause };
        let mut wgsl = String::with_capacity(text.len());
        // For each open `#if`, its line and whether its present branch is taken.
        let mut conditions: Vec<(u32, bool)> = Vec::new();
        for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            let taken = conditions.iter().all(|&(_, taken)| taken);
            let Some(directive) = line.trim_start().strip_prefix('#') else {
                wgsl.extend([if taken { line } else { "" }, "\n"]);
                continue;
            };
            wgsl.push('\n');
            if let Some(other) = ShaderText::included_by(line) {
                match beside.and_then(|files| files.get(other)) {
                    Some(index) if taken && !reached.contains(index) => reached.push(*index),
                    Some(_) => {}
                    None if LIBRARY.iter().all(|(file, _)| *file != other) => {
                        return Err(error(number, cannot_include(other, beside.is_some())));
                    }
                    None if taken => self.add_library(other).map(drop)?,
                    None => {}
                }
                continue;
            }
            let words: Vec<_> =
                directive.split("//").take(1).flat_map(str::split_whitespace).collect();
            match (words.as_slice(), conditions.last_mut()) {
                (["if", flag], _) => {
                    self.met_flags = true;
                    conditions.push((number, self.flags.contains(flag)));
                }
                (["else"], Some((_, taken))) => *taken = !*taken,
                (["end"], Some(_)) => conditions.truncate(conditions.len() - 1),
                (["else" | "end"], None) => {
                    return Err(error(number, format!("#{} has no #if before it", words[0])));
                }
                _ => {
                    let expected = "expected #include \"FILE\", #if FLAG, #else or #end";
                    return Err(error(number, format!("{expected}, found {}", line.trim())));
                }
            }
        }
        match conditions.pop() {
            Some((number, _)) => Err(error(number, "#if has no #end".into())),
            None => Ok(Part { name: name.to_owned(), wgsl }),
        }
    }
}

fn cannot_include(name: &str, is_in_a_folder: bool) -> String {
    if is_in_a_folder {
        return format!(
            "cannot include {name:?}: there is no such file beside this one, nor in the renderer's library"
        );
    }
    let known: Vec<_> = LIBRARY.iter().map(|(name, _)| *name).collect();
    format!("cannot include {name:?}; there are {}", known.join(", "))
}
