//! JSON whose structure is decided at run time.

use windback_reflect::{Format, NoLinks, Reflect};

#[derive(Clone)]
pub(crate) enum Json {
    Written(String),
    Object(Vec<(String, Json)>),
}

impl Json {
    /// With every field, defaults too.
    pub(crate) fn of(value: &dyn Reflect) -> Self {
        Self::Written(windback_reflect::write(value, None, Format::Json, &NoLinks))
    }

    pub(crate) fn text(text: &str) -> Self {
        Self::of(&text.to_owned())
    }

    pub(crate) fn print(&self) -> String {
        let fields = match self {
            Self::Written(text) => return text.clone(),
            Self::Object(fields) if fields.is_empty() => return "{}".to_owned(),
            Self::Object(fields) => fields.iter(),
        };
        let fields: Vec<_> = fields
            .map(|(name, value)| format!("{}: {}", Self::text(name).print(), value.print()))
            .collect();
        format!("{{\n    {}\n}}", fields.join(",\n").replace('\n', "\n    "))
    }
}
