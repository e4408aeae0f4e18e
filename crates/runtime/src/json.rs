//! JSON whose structure is decided at run time.

use windback_reflect::{Format, NoLinks, Reflect};

#[derive(Clone)]
pub(crate) enum Json {
    Written(String),
    Object(Vec<(String, Json)>),
    List(Vec<Json>),
}

impl Json {
    /// With every field, defaults too.
    pub(crate) fn of(value: &dyn Reflect) -> Self {
        Self::Written(windback_reflect::write(value, None, Format::Json, &NoLinks))
    }

    pub(crate) fn text(text: &str) -> Self {
        Self::of(&text.to_owned())
    }

    pub(crate) fn texts<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        Self::of(&texts.into_iter().map(str::to_owned).collect::<Vec<_>>())
    }

    pub(crate) fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Object(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }

    pub(crate) fn print(&self) -> String {
        let (brackets, items): (_, Vec<_>) = match self {
            Self::Written(text) => return text.clone(),
            Self::List(items) => (['[', ']'], items.iter().map(Self::print).collect()),
            Self::Object(fields) => {
                let field = |(name, value): &(String, Self)| {
                    format!("{}: {}", Self::text(name).print(), value.print())
                };
                (['{', '}'], fields.iter().map(field).collect())
            }
        };
        let [open, close] = brackets;
        if items.is_empty() {
            return format!("{open}{close}");
        }
        format!("{open}\n    {}\n{close}", items.join(",\n").replace('\n', "\n    "))
    }
}
