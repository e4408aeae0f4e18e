//! A database of texts that logs what it builds.

use std::sync::{Arc, Mutex};

use windback_resources::{Ref, Resources};

#[derive(Debug)]
pub(crate) struct Text(pub(crate) String);

pub(crate) struct Literal(pub(crate) &'static str);

/// The texts of other resources, one after another.
pub(crate) struct Join(Vec<Ref<Text>>);

pub(crate) fn join(names: &[&str]) -> Join {
    Join(names.iter().map(|&name| Ref::new(name)).collect())
}

/// Describes each pair as a literal, and is the texts of the names in `uses`.
pub(crate) struct Model {
    pub(crate) parts: &'static [(&'static str, &'static str)],
    pub(crate) uses: &'static [&'static str],
}

pub(crate) struct Texts {
    pub(crate) db: Resources,
    log: Arc<Mutex<Vec<String>>>,
}

impl Texts {
    pub(crate) fn new() -> Self {
        let (db, log) = (Resources::new(), Arc::new(Mutex::new(Vec::new())));
        let shared = log.clone();
        let note = move |name: &str| shared.lock().unwrap().push(name.to_owned());
        let (a, b, c) = (note.clone(), note.clone(), note);
        db.register(move |literal: &Literal, cx| {
            a(cx.name());
            if literal.0 == "bad" { Err("it is bad".into()) } else { Ok(Text(literal.0.into())) }
        });
        db.register(move |join: &Join, cx| {
            b(cx.name());
            let texts = join.0.iter().map(|part| cx.get(part).map(|text| text.0.clone()));
            Ok(Text(texts.collect::<Result<_, _>>()?))
        });
        db.register(move |model: &Model, cx| {
            c(cx.name());
            for &(name, text) in model.parts {
                cx.describe::<Text>(name, Literal(text));
            }
            let texts = model.uses.iter().map(|&n| cx.get::<Text>(&n.into()).map(|t| t.0.clone()));
            Ok(Text(texts.collect::<Result<_, _>>()?))
        });
        Self { db, log }
    }

    /// The text, or the error's message.
    pub(crate) fn text(&self, name: &str) -> String {
        self.db.get::<Text>(&name.into()).map_or_else(|e| e.to_string(), |text| text.0.clone())
    }

    /// The names built since the last call.
    pub(crate) fn built(&self) -> String {
        std::mem::take(&mut *self.log.lock().unwrap()).join(" ")
    }
}
