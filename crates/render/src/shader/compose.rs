//! Resolves `#include "FILE"`, `#if FLAG`, `#else` and `#end`.

use windback_rhi::ShaderDesc;

use super::{LIBRARY, ShaderFile};
use crate::{Error, Result};

/// Plain WGSL. Lines that are left out stay as blanks, so that errors name the right line.
pub(super) fn compose(root: &ShaderFile, flags: &[&str]) -> Result<ShaderDesc> {
    let mut included = Vec::new();
    let mut desc = ShaderDesc::new(root.name.clone(), &resolve(root, flags, &mut included)?);
    let mut next = 0;
    while let Some(file) = included.get(next).cloned() {
        desc = desc.include(file.name.clone(), &resolve(&file, flags, &mut included)?);
        next += 1;
    }
    Ok(desc)
}

fn resolve(file: &ShaderFile, flags: &[&str], included: &mut Vec<ShaderFile>) -> Result<String> {
    let error = |line, cause| Error::Directive { file: file.name.to_string(), line, cause };
    let mut wgsl = String::with_capacity(file.text.len());
    // For each open `#if`, its line and whether its present branch is taken.
    let mut conditions: Vec<(u32, bool)> = Vec::new();
    for (line, number) in file.text.trim_start_matches('\u{feff}').lines().zip(1..) {
        let taken = conditions.iter().all(|&(_, taken)| taken);
        let Some(directive) = line.trim_start().strip_prefix('#') else {
            wgsl.extend([if taken { line } else { "" }, "\n"]);
            continue;
        };
        wgsl.push('\n');
        let words: Vec<_> = directive.split("//").take(1).flat_map(str::split_whitespace).collect();
        match (words.as_slice(), conditions.last_mut()) {
            (["if", flag], _) => conditions.push((number, flags.contains(flag))),
            (["else"], Some((_, taken))) => *taken = !*taken,
            (["end"], Some(_)) => conditions.truncate(conditions.len() - 1),
            (["else" | "end"], None) => {
                return Err(error(number, format!("#{} has no #if before it", words[0])));
            }
            (["include", name], _) => {
                let Some(other) = ShaderFile::built_in(name.trim_matches('"')) else {
                    let known =
                        LIBRARY.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
                    return Err(error(number, format!("cannot include {name}; there are {known}")));
                };
                if taken && included.iter().all(|file| file.name != other.name) {
                    included.push(other);
                }
            }
            _ => {
                let expected = "expected #include \"FILE\", #if FLAG, #else or #end";
                return Err(error(number, format!("{expected}, found {}", line.trim())));
            }
        }
    }
    match conditions.pop() {
        Some((number, _)) => Err(error(number, "#if has no #end".into())),
        None => Ok(wgsl),
    }
}
