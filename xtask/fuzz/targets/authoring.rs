//! The readers behind editing, `fmt` and `merge`: what they accept, they write back soundly.
#![no_main]

use std::sync::{Arc, LazyLock};

use windback_fuzz::{DIVIDER, LAMP, YARD, real_scenes, register, seed, split};
use windback_reflect::{Document, Format};
use windback_scene::{SceneDocument, Types, format_scene, merge_scenes};

static TYPES: LazyLock<Arc<Types>> = LazyLock::new(|| {
    let mut types = Types::new();
    register(&mut types);
    Arc::new(types)
});

fn seeds() {
    let thrice = [YARD, LAMP].map(|file| [file; 3].join(DIVIDER));
    seed("authoring", real_scenes().chain(thrice));
}

libfuzzer_sys::fuzz_target!(init: seeds(), |input: &[u8]| {
    let [base, ours, theirs] = split(input, YARD);
    if let Ok(document) = SceneDocument::parse(&TYPES, "base", base) {
        assert!(document.to_bytes() == base, "an untouched file saves byte for byte");
    }
    for format in [Format::Ron, Format::Json] {
        if let Ok(formatted) = format_scene(&TYPES, "base", base, format) {
            Document::parse("formatted", formatted.text.as_bytes()).unwrap();
        }
    }
    if let Ok(merged) = merge_scenes(&TYPES, base, ours, theirs) {
        Document::parse("ours", merged.ours.as_bytes()).unwrap();
        Document::parse("theirs", merged.theirs.as_bytes()).unwrap();
    }
});
