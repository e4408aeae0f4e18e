//! The machine that we are running on.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use super::Machine;
use super::needs::Sign;

const LIBRARY_FOLDERS: [&str; 5] =
    ["/usr/lib64", "/usr/lib", "/lib64", "/usr/local/lib", "/run/opengl-driver/lib"];

const VULKAN_FOLDERS: [&str; 3] =
    ["/usr/share/vulkan/icd.d", "/etc/vulkan/icd.d", "/run/opengl-driver/share/vulkan/icd.d"];

pub(super) struct Host;

impl Machine for Host {
    fn has(&self, sign: Sign) -> bool {
        match sign {
            Sign::Library(name) => (search_path("LD_LIBRARY_PATH").into_iter())
                .chain([format!("/usr/lib/{}-linux-gnu", env::consts::ARCH).into()])
                .chain(LIBRARY_FOLDERS.map(PathBuf::from))
                .any(|folder| starts_a_file(&folder.join(name))),
            Sign::VulkanDriver(name) => {
                VULKAN_FOLDERS.iter().any(|folder| starts_a_file(&Path::new(folder).join(name)))
            }
            Sign::Program(name) => search_path("PATH").iter().any(|path| path.join(name).is_file()),
        }
    }

    fn is_root(&self) -> bool {
        Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0")
    }

    fn is_ci(&self) -> bool {
        env::var("CI").is_ok_and(|value| !matches!(value.as_str(), "" | "0" | "false"))
    }

    fn say(&mut self, text: &str) {
        eprintln!("{text}");
    }

    fn agrees(&mut self) -> bool {
        eprint!("Install them now? [Y/n] ");
        let mut answer = String::new();
        // The end of the input is nobody's yes.
        io::stdin().read_line(&mut answer).is_ok_and(|length| length > 0)
            && matches!(answer.trim().to_lowercase().as_str(), "" | "y" | "yes")
    }

    fn run(&mut self, command: &str) -> bool {
        let mut words = command.split(' ');
        let mut command = Command::new(words.next().unwrap_or_default());
        // Standard output is kept for what the user asked for, such as a report.
        command.args(words).env("DEBIAN_FRONTEND", "noninteractive").stdout(io::stderr());
        command.status().is_ok_and(|status| status.success())
    }
}

fn search_path(variable: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os(variable).unwrap_or_default()).collect()
}

/// Whether the path is the start of a file's path.
fn starts_a_file(start: &Path) -> bool {
    let (Some(folder), Some(name)) = (start.parent(), start.file_name()) else { return false };
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().as_encoded_bytes().starts_with(name.as_encoded_bytes()))
}
