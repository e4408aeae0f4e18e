//! Embeds every file of `shaders/`, which is a link to the workspace's folder of that name.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").ok_or("run this through cargo")?);
    let mut folder = root.join("shaders");
    // Where git cannot make links, as is usual on Windows, it writes the link's target as text.
    if folder.is_file() {
        folder = root.join(fs::read_to_string(&folder)?.trim());
    }
    println!("cargo::rerun-if-changed={}", folder.display());

    let mut paths: Vec<PathBuf> =
        fs::read_dir(&folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "wgsl"));
    paths.sort();

    let mut table = String::from("&[\n");
    for path in &paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        writeln!(table, "    ({name:?}, include_str!({:?})),", path.to_string_lossy())?;
    }
    table.push(']');
    let out = env::var_os("OUT_DIR").ok_or("run this through cargo")?;
    Ok(fs::write(Path::new(&out).join("shaders.rs"), table)?)
}
