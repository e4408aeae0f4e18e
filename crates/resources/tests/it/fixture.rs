//! A database of texts that logs what it builds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use windback_resources::{File, Ref, Resources};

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
        text(&self.db, name)
    }

    /// The names built since the last call.
    pub(crate) fn built(&self) -> String {
        std::mem::take(&mut *self.log.lock().unwrap()).join(" ")
    }
}

/// Files in memory, which a test can change, and hold shut so that a reader blocks.
#[derive(Clone, Default)]
pub(crate) struct Disk(Arc<(Mutex<Files>, Condvar)>);

#[derive(Default)]
struct Files {
    texts: BTreeMap<String, String>,
    shut: BTreeSet<String>,
    reads: Vec<String>,
}

impl Disk {
    /// Builds a `File` as its text. A text `<other` stands for that file's, and `bad` is an error.
    pub(crate) fn serving(db: &Resources) -> Self {
        let disk = Self::default();
        let shared = disk.clone();
        db.register(move |file: &File, cx| {
            let mut text = shared.read(&file.path)?;
            if let Some(other) = text.strip_prefix('<') {
                cx.depends_on_file(other);
                text = shared.read(other)?;
            }
            if text == "bad" { Err("it is bad".into()) } else { Ok(Text(text)) }
        });
        disk
    }

    fn read(&self, path: &str) -> Result<String, String> {
        let (files, opened) = &*self.0;
        let mut files =
            opened.wait_while(files.lock().unwrap(), |it| it.shut.contains(path)).unwrap();
        files.reads.push(path.to_owned());
        files.texts.get(path).cloned().ok_or_else(|| format!("{path} is missing"))
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        self.0.0.lock().unwrap().texts.insert(path.into(), text.into());
    }

    pub(crate) fn shut(&self, path: &str) {
        self.0.0.lock().unwrap().shut.insert(path.into());
    }

    pub(crate) fn open(&self, path: &str) {
        self.0.0.lock().unwrap().shut.remove(path);
        self.0.1.notify_all();
    }

    /// The files read since the last call.
    pub(crate) fn reads(&self) -> String {
        std::mem::take(&mut self.0.0.lock().unwrap().reads).join(" ")
    }
}

pub(crate) fn text(db: &Resources, name: &str) -> String {
    db.get::<Text>(&name.into()).map_or_else(|e| e.to_string(), |text| text.0.clone())
}

/// Polls for what another thread is doing.
#[track_caller]
pub(crate) fn eventually<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let mut tries = (0..10_000).inspect(|_| std::thread::sleep(Duration::from_millis(2)));
    tries.find_map(|_| poll()).expect("it never happened")
}
