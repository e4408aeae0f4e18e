//! The public behaviour of the resource database.

mod building;
mod changing;
mod fixture;
mod freeing;
mod loading;
mod reloading;
mod scopes;
mod threads;
#[cfg(feature = "watch")]
mod watching;
