//! A game's types as JSON, for tools that do not link its code.

use windback_reflect::{Field, Kind, TypeInfo, Variant};
use windback_scene::{Registered, Role, Types};

use crate::json::Json;

const FORMAT: u32 = 1;

pub(crate) fn schema(types: &Types) -> String {
    let role =
        |role| Json::List(types.iter().filter(|it| it.role() == role).map(registered).collect());
    let schema = Json::object([
        ("format", Json::of(&FORMAT)),
        ("components", role(Role::Component)),
        ("aspects", role(Role::Aspect)),
        ("singletons", role(Role::Singleton)),
        ("resources", role(Role::Resource)),
        ("signals", Json::texts(types.signals())),
    ]);
    schema.print() + "\n"
}

fn registered(registered: &Registered) -> Json {
    let info = registered.info();
    let mut fields = named(info.name, info.docs, info.former);
    fields.push(("qualified_name", Json::text(&registered.qualified_name())));
    fields.push(("default", Json::of(&*info.initial())));
    fields.push(("type", structure(info, &mut Vec::new())));
    if registered.role() == Role::Aspect {
        fields.push(("signals", Json::texts(registered.signals())));
        fields.push(("handlers", Json::texts(registered.handlers())));
    }
    Json::object(fields)
}

fn named(name: &str, docs: &str, former: &[&str]) -> Vec<(&'static str, Json)> {
    let mut fields = vec![("name", Json::text(name))];
    fields.extend((!docs.is_empty()).then(|| ("docs", Json::text(docs))));
    fields.extend((!former.is_empty()).then(|| ("former", Json::texts(former.iter().copied()))));
    fields
}

/// `around` holds the structs and enums being described, so that one which contains itself ends.
fn structure(info: &'static TypeInfo, around: &mut Vec<&'static str>) -> Json {
    let is_record = !info.variants().is_empty();
    let recurs = is_record && around.contains(&info.name);
    around.push(info.name);
    let (kind, details) = match info.kind {
        _ if recurs => ("enclosing", Vec::new()),
        Kind::Bool => ("bool", Vec::new()),
        Kind::Integer { .. } => ("integer", Vec::new()),
        Kind::Single | Kind::Double => ("float", Vec::new()),
        Kind::Text => ("text", Vec::new()),
        Kind::Node => ("node", Vec::new()),
        Kind::Resource(target) => ("resource", vec![("target", Json::text(target()))]),
        Kind::Option(item) => ("option", vec![("item", structure(item(), around))]),
        Kind::List(item) => ("list", vec![("item", structure(item(), around))]),
        Kind::Map(item) => ("map", vec![("item", structure(item(), around))]),
        Kind::Struct(only) => ("struct", fields(only, around)),
        Kind::Enum(variants) => {
            let variant = |it: &Variant| {
                Json::object(
                    named(it.name, it.docs, it.former).into_iter().chain(fields(it, around)),
                )
            };
            ("enum", vec![("variants", Json::List(variants.iter().map(variant).collect()))])
        }
        _ => ("other", Vec::new()),
    };
    around.pop();
    Json::object(
        [("kind", Json::text(kind)), ("name", Json::text(info.name))].into_iter().chain(details),
    )
}

fn fields(variant: &Variant, around: &mut Vec<&'static str>) -> Vec<(&'static str, Json)> {
    let field = |field: &Field| {
        let mut parts = named(field.name, field.docs, field.former);
        parts.extend(field.min.map(|min| ("min", Json::of(&min))));
        parts.extend(field.max.map(|max| ("max", Json::of(&max))));
        parts.extend(field.is_path.then(|| ("path", Json::of(&true))));
        parts.push(("type", structure((field.ty)(), around)));
        Json::object(parts)
    };
    let style = format!("{:?}", variant.style).to_lowercase();
    vec![
        ("style", Json::text(&style)),
        ("fields", Json::List(variant.fields.iter().map(field).collect())),
    ]
}
