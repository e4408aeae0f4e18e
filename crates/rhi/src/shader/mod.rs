//! Checking WGSL with naga, alone and against a pipeline's layouts.

mod bindings;
mod reflection;
mod source;
mod stages;

use std::error::Error;

use naga::valid::{ModuleInfo, ValidationFlags, Validator};
use naga::{Span, WithSpan};

pub use self::reflection::{Declared, ShaderScalar, Variable};
pub use self::source::ShaderDesc;
use crate::error::{Checked, Fault};
use crate::{ErrorKind, SourceLocation};

/// A valid shader.
pub(crate) struct Module {
    source: ShaderDesc,
    ir: naga::Module,
    info: ModuleInfo,
}

impl Module {
    pub(crate) fn compile(source: &ShaderDesc) -> Checked<Self> {
        Self::validate(source, ValidationFlags::all())
    }

    fn validate(source: &ShaderDesc, checks: ValidationFlags) -> Checked<Self> {
        let invalid = |span: Option<Span>, cause: String| {
            // A fault that naga cannot place is still in this file.
            let offset = span.and_then(Span::to_range).map_or(0, |range| range.start);
            Fault::new(ErrorKind::InvalidShader, "wgsl", cause).at(source.locate(offset))
        };
        let ir = naga::front::wgsl::parse_str(source.wgsl()).map_err(|error| {
            let notes = error.notes().map(|note| format!("; {note}"));
            let cause = error.message().to_owned() + &notes.collect::<String>();
            invalid(error.labels().map(|(span, _)| span).find(Span::is_defined), cause)
        })?;
        // No optional capability: what validates here runs on WebGL2.
        let capabilities = naga::valid::Capabilities::empty();
        let info = Validator::new(checks, capabilities)
            .validate(&ir)
            .map_err(|error| invalid(narrowest(&error), causes(error.as_inner())))?;
        Ok(Self { source: source.clone(), ir, info })
    }

    fn locate(&self, span: Span) -> Option<SourceLocation> {
        self.source.locate(span.to_range()?.start)
    }
}

/// naga gives the enclosing function's span as well as the faulty expression's.
fn narrowest<E>(error: &WithSpan<E>) -> Option<Span> {
    let spans = error.spans().map(|(span, _)| *span);
    spans.min_by_key(|span| span.to_range().map_or(usize::MAX, |range| range.len()))
}

fn causes(error: &(dyn Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
