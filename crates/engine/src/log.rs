use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

use crate::runtime::{App, Plugin};

/// Logs to standard error, unless the process has a `tracing` subscriber already.
///
/// `WINDBACK_LOG` sets how much, as in `warn` or `info,windback_render=debug`; the default is
/// `info,winit=error`, as winit warns of quirks of a display that nobody can act on.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct LogPlugin;

impl Plugin for LogPlugin {
    fn build(&mut self, _: &mut App) {
        let asked = std::env::var("WINDBACK_LOG")
            .ok()
            .filter(|text| !text.is_empty())
            .map(|text| text.parse::<Targets>());
        let filter = asked.iter().flatten().next().cloned().unwrap_or_else(|| {
            Targets::new().with_default(Level::INFO).with_target("winit", Level::ERROR)
        });
        let lines = tracing_subscriber::fmt::layer()
            .with_writer(std::io::stderr)
            .without_time()
            .with_target(false);
        _ = tracing::subscriber::set_global_default(
            tracing_subscriber::registry().with(lines).with(filter),
        );
        if let Some(Err(error)) = asked {
            tracing::warn!("WINDBACK_LOG is ignored: {error}");
        }
    }
}
