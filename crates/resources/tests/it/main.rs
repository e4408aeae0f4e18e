//! The public behaviour of the resource database.

mod building;
mod changing;
mod fixture;
mod freeing;
mod threads;
