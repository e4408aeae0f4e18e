//! Reads `#[reflect(...)]` and doc comments.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, Meta};

/// What an attribute is written on.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Type,
    Variant,
    Field,
}

impl Place {
    fn allowed(self) -> &'static [&'static str] {
        match self {
            Self::Type => &["former", "text", "tuple"],
            Self::Variant => &["former", "bare"],
            Self::Field => &["former", "skip", "path", "min", "max", "default"],
        }
    }
}

#[derive(Default)]
pub(crate) struct Attributes {
    pub(crate) docs: String,
    pub(crate) former: Vec<LitStr>,
    pub(crate) text: bool,
    pub(crate) tuple: bool,
    pub(crate) bare: bool,
    pub(crate) skip: bool,
    pub(crate) path: bool,
    pub(crate) min: Option<TokenStream>,
    pub(crate) max: Option<TokenStream>,
    pub(crate) default: Option<TokenStream>,
}

impl Attributes {
    pub(crate) fn parse(attributes: &[Attribute], place: Place) -> syn::Result<Self> {
        let mut found = Self { docs: docs(attributes), ..Self::default() };
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("reflect"))
        {
            attribute.parse_nested_meta(|meta| {
                match place.allowed().iter().find(|name| meta.path.is_ident(name)).copied() {
                    Some("former") => found.former.push(meta.value()?.parse()?),
                    Some("text") => found.text = true,
                    Some("tuple") => found.tuple = true,
                    Some("bare") => found.bare = true,
                    Some("skip") => found.skip = true,
                    Some("path") => found.path = true,
                    Some("min") => found.min = Some(until_comma(meta.value()?)?),
                    Some("max") => found.max = Some(until_comma(meta.value()?)?),
                    Some("default") => found.default = Some(until_comma(meta.value()?)?),
                    _ => {
                        return Err(
                            meta.error(format!("expected one of: {}", place.allowed().join(", ")))
                        );
                    }
                }
                Ok(())
            })?;
        }
        Ok(found)
    }
}

/// An expression, left for the compiler to parse: syn's own parser for them is slow to build.
fn until_comma(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(syn::Token![,]) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    Ok(tokens)
}

fn docs(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    });
    lines.collect::<Vec<_>>().join("\n")
}
