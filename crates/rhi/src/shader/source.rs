//! WGSL joined from named parts, and the way back from a place in it to a file and a line.

use crate::{Label, SourceLocation};

/// Describes a [`Shader`](crate::Shader): WGSL from one file, or from several joined together.
///
/// An error names the part that it is in, and the line within that part.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ShaderDesc {
    wgsl: String,
    /// Each part's name, and where in `wgsl` it starts.
    parts: Vec<(Label, usize)>,
}

impl ShaderDesc {
    /// A shader from the text of one file, whose name is also its label.
    pub fn new(file: impl Into<Label>, wgsl: &str) -> Self {
        Self { wgsl: String::new(), parts: Vec::new() }.include(file, wgsl)
    }

    /// Adds another file's declarations. Their order does not matter in WGSL.
    #[must_use]
    pub fn include(mut self, file: impl Into<Label>, wgsl: &str) -> Self {
        if !self.parts.is_empty() {
            self.wgsl.push('\n');
        }
        self.parts.push((file.into(), self.wgsl.len()));
        self.wgsl.push_str(wgsl.strip_prefix('\u{feff}').unwrap_or(wgsl));
        self
    }

    /// The name of the first file.
    pub fn name(&self) -> &str {
        &self.parts[0].0
    }

    /// All the parts, joined.
    pub fn wgsl(&self) -> &str {
        &self.wgsl
    }

    /// Where a byte of the joined text came from.
    pub(super) fn locate(&self, offset: usize) -> Option<SourceLocation> {
        let (file, start) = self.parts.iter().rfind(|(_, start)| *start <= offset)?;
        let before = self.wgsl.get(*start..offset)?.replace("\r\n", "\n");
        let lines = before.split(['\n', '\r']);
        let column = lines.clone().next_back()?.chars().count() as u32 + 1;
        Some(SourceLocation { file: file.to_string(), line: lines.count() as u32, column })
    }
}
