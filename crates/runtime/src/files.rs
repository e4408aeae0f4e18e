use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{Error, Result};

/// Reads a file, unless it is larger than `limit` bytes. An error names it.
pub(crate) fn read_at_most(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let read = || {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        // A pipe or a device does not know its length.
        if file.metadata()?.len() > limit as u64
            || file.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit
        {
            return Err(io::Error::other(format!(
                "it is larger than the limit of {} MiB",
                limit >> 20
            )));
        }
        Ok(bytes)
    };
    read().map_err(|error| Error::msg(format_args!("{}: cannot be read: {error}", path.display())))
}
