use windback::prelude::*;
use windback::window::WindowDesc;

use crate::file::{self, Kind};
use crate::viewer;

pub(crate) fn run(file: &str, flags: Vec<String>) -> Result {
    let mut app = match file::kind(file)? {
        Kind::Scene => file::scene_app(file),
        Kind::Model => viewer::app(file),
        _ => {
            return Err(Error::msg(format_args!("{file}: only scenes and models can be run")));
        }
    };
    app.plugin(WindowPlugin::new(WindowDesc::new(file))).run_with(flags)
}
