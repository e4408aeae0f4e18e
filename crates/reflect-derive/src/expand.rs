//! Writes the `Reflect` and `Record` implementations. A struct is treated as an enum of one variant.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Ident, Member, Type, parse_quote};

use crate::attributes::{Attributes, Place};

struct Field<'a> {
    member: Member,
    ty: &'a Type,
    attributes: Attributes,
}

struct Variant<'a> {
    name: &'a Ident,
    /// How a pattern names it.
    path: TokenStream,
    style: TokenStream,
    attributes: Attributes,
    fields: Vec<Field<'a>>,
}

impl<'a> Variant<'a> {
    fn parse(
        name: &'a Ident,
        path: TokenStream,
        attributes: Attributes,
        fields: &'a Fields,
    ) -> syn::Result<Self> {
        let style = match fields {
            Fields::Unit => quote!(Unit),
            Fields::Named(_) if !attributes.tuple => quote!(Named),
            _ => quote!(Tuple),
        };
        let fields = fields.iter().zip(fields.members()).map(|(field, member)| {
            Ok(Field {
                member,
                ty: &field.ty,
                attributes: Attributes::parse(&field.attrs, Place::Field)?,
            })
        });
        Ok(Self { name, path, style, attributes, fields: fields.collect::<syn::Result<_>>()? })
    }

    fn shown(&self) -> impl Iterator<Item = &Field<'a>> {
        self.fields.iter().filter(|field| !field.attributes.skip)
    }

    fn table(&self, root: &TokenStream) -> TokenStream {
        let fields = self.shown().map(|field| field.table(root));
        let Self { style, attributes: Attributes { docs, former, .. }, .. } = self;
        let name = self.name.unraw().to_string();
        let bare = self.attributes.bare.then(|| quote!(.bare()));
        quote!(#root::Variant::new(#name, #root::Style::#style, const { &[#(#fields),*] }).docs(#docs).former(&[#(#former),*]) #bare)
    }

    fn constructor(&self, root: &TokenStream) -> TokenStream {
        let fields =
            self.fields.iter().map(|Field { member, ty, attributes }| match &attributes.default {
                Some(default) => quote!(#member: #default),
                None if attributes.skip => quote!(#member: ::core::default::Default::default()),
                None => quote!(#member: <#ty as #root::Reflect>::initial()),
            });
        let path = &self.path;
        quote!(#path { #(#fields),* })
    }

    fn field_arms(&self) -> impl Iterator<Item = TokenStream> {
        let path = &self.path;
        self.shown().enumerate().map(move |(index, Field { member, .. })| {
            quote!((#path { #member: __field, .. }, #index) => ::core::option::Option::Some(__field),)
        })
    }
}

impl Field<'_> {
    fn table(&self, root: &TokenStream) -> TokenStream {
        let name = match &self.member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(place) => place.index.to_string(),
        };
        let Self { ty, attributes: Attributes { docs, former, min, max, .. }, .. } = self;
        let (min, max) = (min.iter(), max.iter());
        let optional = self.attributes.default.is_some().then(|| quote!(.optional()));
        let path = self.attributes.path.then(|| quote!(.path()));
        quote! {
            #root::Field::new::<#ty>(#name).docs(#docs).former(&[#(#former),*])
                #(.min((#min) as f64))* #(.max((#max) as f64))* #optional #path
        }
    }
}

pub(crate) fn expand(input: &DeriveInput, root: &TokenStream) -> syn::Result<TokenStream> {
    let attributes = || Attributes::parse(&input.attrs, Place::Type);
    let variants = match &input.data {
        Data::Struct(data) => {
            vec![Variant::parse(&input.ident, quote!(Self), attributes()?, &data.fields)?]
        }
        Data::Enum(data) if !data.variants.is_empty() => {
            let variants = data.variants.iter().map(|variant| {
                let (name, attributes) =
                    (&variant.ident, Attributes::parse(&variant.attrs, Place::Variant)?);
                Variant::parse(name, quote!(Self::#name), attributes, &variant.fields)
            });
            variants.collect::<syn::Result<_>>()?
        }
        _ => {
            return Err(syn::Error::new(
                input.ident.span(),
                "Reflect needs a struct, or an enum with a variant",
            ));
        }
    };
    let tables = variants.iter().map(|variant| variant.table(root));
    let (kind, variant_methods) = match &input.data {
        Data::Enum(_) => {
            (quote!(Enum(const { &[#(#tables),*] })), Some(variant_methods(&variants, root)))
        }
        _ => (quote!(Struct(const { &#(#tables)* })), None),
    };
    let arms: Vec<_> = variants.iter().flat_map(Variant::field_arms).collect();
    let Attributes { docs, former, text, .. } = attributes()?;
    let text_methods = text.then(|| text_methods(root));

    let mut generics = input.generics.clone();
    generics
        .type_params_mut()
        .for_each(|parameter| parameter.bounds.push(parse_quote!(#root::Reflect)));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let (ty, name) = (&input.ident, input.ident.unraw().to_string());
    Ok(quote! {
        #[automatically_derived]
        impl #parameters #root::Reflect for #ty #arguments #bounds {
            fn type_info() -> &'static #root::TypeInfo {
                const { &#root::TypeInfo::new::<Self>(#name, #root::Kind::#kind).docs(#docs).former(&[#(#former),*]) }
            }
            fn initial() -> Self {
                ::core::default::Default::default()
            }
            fn info(&self) -> &'static #root::TypeInfo {
                <Self as #root::Reflect>::type_info()
            }
            fn view(&self) -> #root::View<'_> {
                #root::View::Record(self)
            }
            fn view_mut(&mut self) -> #root::ViewMut<'_> {
                #root::ViewMut::Record(self)
            }
        }

        #[automatically_derived]
        impl #parameters #root::Record for #ty #arguments #bounds {
            fn field(&self, __index: usize) -> ::core::option::Option<&dyn #root::Reflect> {
                match (self, __index) { #(#arms)* _ => ::core::option::Option::None }
            }
            fn field_mut(&mut self, __index: usize) -> ::core::option::Option<&mut dyn #root::Reflect> {
                match (self, __index) { #(#arms)* _ => ::core::option::Option::None }
            }
            #variant_methods
            #text_methods
        }
    })
}

fn variant_methods(variants: &[Variant<'_>], root: &TokenStream) -> TokenStream {
    let indices: Vec<_> = (0..variants.len()).collect();
    let paths = variants.iter().map(|variant| &variant.path);
    let constructors = variants.iter().map(|variant| variant.constructor(root));
    quote! {
        fn variant(&self) -> usize {
            match self { #(#paths { .. } => #indices,)* }
        }
        fn set_variant(&mut self, __index: usize) {
            match __index { #(#indices => *self = #constructors,)* _ => {} }
        }
    }
}

fn text_methods(root: &TokenStream) -> TokenStream {
    quote! {
        fn text(&self) -> ::core::option::Option<::std::string::String> {
            #root::TextForm::to_text(self)
        }
        fn set_text(&mut self, __text: &str) -> ::core::option::Option<::core::result::Result<(), ::std::string::String>> {
            ::core::option::Option::Some(#root::TextForm::from_text(__text).map(|__value| *self = __value))
        }
    }
}
