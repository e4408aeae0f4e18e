//! Finds the system packages that are missing, and installs them.

mod host;
mod needs;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

pub(crate) use self::needs::Purpose;
use self::needs::{INSTALLERS, NEEDS, Need, Sign};
use crate::failure::{Failure, Result};

/// Set to go on whatever seems to be missing.
const SKIP: &str = "WINDBACK_SKIP_SETUP";

trait Machine {
    fn has(&self, sign: Sign) -> bool;
    fn is_root(&self) -> bool;
    fn is_ci(&self) -> bool;
    fn say(&mut self, text: &str);
    /// Asks the user whether to run the commands just shown.
    fn agrees(&mut self) -> bool;
    /// Whether the command, whose words hold no spaces, succeeds.
    fn run(&mut self, command: &str) -> bool;
}

/// Sees that this machine has what the purposes need. Other systems than Linux come with it all.
pub(crate) fn prepare(purposes: &[Purpose]) -> Result {
    if !cfg!(target_os = "linux") || std::env::var_os(SKIP).is_some() {
        return Ok(());
    }
    install(&mut host::Host, purposes).map_err(|cause| {
        Failure::error(format!("{cause}, then try again; or set {SKIP}=1 to go on without them"))
    })
}

fn install(machine: &mut impl Machine, purposes: &[Purpose]) -> std::result::Result<(), String> {
    let missing = find_missing(machine, purposes);
    if missing.is_empty() {
        return Ok(());
    }
    machine.say(&format!("These are missing: {}.", names(&missing)));
    let has = |program| machine.has(Sign::Program(program));
    let Some(kind) = INSTALLERS.iter().position(|installer| has(installer.program)) else {
        return Err(format!("install {} with this system's package manager", names(&missing)));
    };
    let (is_root, is_ci) = (machine.is_root(), machine.is_ci());
    let prefix = match ["sudo", "doas"].into_iter().find(|&program| has(program)) {
        _ if is_root => Some(String::new()),
        // Nobody is there to type a password.
        Some(program) if is_ci => Some(format!("{program} -n ")),
        program => program.map(|program| format!("{program} ")),
    };

    let installer = &INSTALLERS[kind];
    let program = format!("{}{}", prefix.as_deref().unwrap_or_default(), installer.program);
    let packages: BTreeSet<&str> = missing.iter().map(|need| need.packages[kind]).collect();
    let refresh = installer.refresh.map(|refresh| format!("{program} {refresh}"));
    let install = format!("{program} {} {}", installer.install, Vec::from_iter(packages).join(" "));
    for command in refresh.iter().chain([&install]) {
        machine.say(&format!("    {command}"));
    }
    if prefix.is_none() {
        return Err("run the above as root".to_owned());
    }
    if !is_root && !is_ci && !machine.agrees() {
        return Err("nothing was installed; run the above".to_owned());
    }

    // One unreachable repository fails a refresh, and need not matter.
    if let Some(refresh) = refresh {
        machine.run(&refresh);
    }
    if !machine.run(&install) {
        return Err(format!("`{install}` failed; install {}", names(&missing)));
    }
    let missing = find_missing(machine, purposes);
    if !missing.is_empty() {
        machine.say(&format!("warning: still cannot find {}; going on", names(&missing)));
    }
    Ok(())
}

fn find_missing(machine: &impl Machine, purposes: &[Purpose]) -> Vec<&'static Need> {
    let wanted = NEEDS.iter().filter(|need| purposes.contains(&need.purpose));
    wanted.filter(|need| !need.signs.iter().any(|&sign| machine.has(sign))).collect()
}

fn names(needs: &[&Need]) -> String {
    needs.iter().map(|need| need.what).collect::<Vec<_>>().join(", ")
}
