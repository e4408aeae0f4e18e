#![doc = include_str!("../README.md")]

mod attributes;
mod expand;

use proc_macro::TokenStream;
use quote::quote;

/// Makes a struct's or an enum's fields readable and writable as data. The type needs `Default`.
#[proc_macro_derive(Reflect, attributes(reflect))]
pub fn reflect(input: TokenStream) -> TokenStream {
    derive(input, &quote!(::windback_reflect))
}

/// Makes a struct's or an enum's fields readable and writable as data. The type needs `Default`.
// The engine exports this one as `Reflect`, for games that do not name windback-reflect themselves.
#[proc_macro_derive(ReflectThroughEngine, attributes(reflect))]
pub fn reflect_through_engine(input: TokenStream) -> TokenStream {
    derive(input, &quote!(::windback::reflect))
}

fn derive(input: TokenStream, root: &proc_macro2::TokenStream) -> TokenStream {
    syn::parse(input)
        .and_then(|input| expand::expand(&input, root))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
