//! The bytes that URIs and buffer views stand for.

use std::borrow::Cow;
use std::fmt::Display;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use gltf_json::Index;
use gltf_json::buffer::View;
use percent_encoding::percent_decode_str;

use super::{Importer, Result, item};
use crate::import::search::find;

impl<'a> Importer<'a> {
    pub(super) fn buffers(&self, mut binary: Option<&'a [u8]>) -> Result<Vec<Cow<'a, [u8]>>> {
        let buffers = self.root.buffers.iter().enumerate().map(|(index, buffer)| {
            let at = format!("buffers[{index}]");
            let bytes = match (&buffer.uri, binary.take()) {
                (Some(uri), _) => {
                    let fetched = self.fetch(uri, &at);
                    Cow::Owned(fetched.map_err(|cause| format!("{at}.uri: {cause}"))?.1)
                }
                (None, Some(binary)) => Cow::Borrowed(binary),
                // That is an error once something reads it.
                (None, None) => return Ok(Cow::Borrowed(&[][..])),
            };
            let (found, length) = (bytes.len() as u64, buffer.byte_length.0);
            if found < length {
                return Err(format!("{at}: it is cut short, with {found} of its {length} bytes"));
            }
            self.spend(found, &at)?;
            Ok(bytes)
        });
        buffers.collect()
    }

    /// A URI's bytes, with their file's path unless they are in the URI itself.
    pub(super) fn fetch(&self, uri: &str, at: &str) -> Result<(Option<String>, Vec<u8>)> {
        if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            let (kind, data) = uri.split_once(',').ok_or("the data URI has no comma")?;
            let data: Cow<'_, [u8]> = percent_decode_str(data).into();
            if !kind.ends_with(";base64") {
                return Ok((None, data.into_owned()));
            }
            let bytes = STANDARD_PAD_INDIFFERENT.decode(data);
            return Ok((None, bytes.map_err(|error| format!("the base64 is broken: {error}"))?));
        }
        let decoded = percent_decode_str(uri).decode_utf8_lossy();
        let shown: String = decoded.chars().take(200).collect();
        // Some exporters write a `%` in a file's name as it is.
        let found = find(self.source, self.path, &decoded)
            .or_else(|| (decoded != uri).then(|| find(self.source, self.path, uri))?)
            .ok_or_else(|| format!("{shown:?} was not found; put it beside this file"))?;
        let file = self.source.describe(&found.path);
        if !found.is_exact {
            self.advise(at, format_args!("{shown:?} is not at that path; {file:?} is used"));
        }
        let bytes = found.bytes.map_err(|error| format!("{file:?} cannot be read: {error}"))?;
        Ok((Some(found.path), bytes))
    }

    /// A view's bytes and stride.
    pub(super) fn view(&self, index: Index<View>, at: impl Display) -> Result<(&[u8], usize)> {
        let view = item(&self.root.buffer_views, "bufferViews", index, at)?;
        let at = format_args!("bufferViews[{index}].buffer");
        let buffer = item(&self.buffers, "buffers", view.buffer, at)?;
        let (start, length) = (view.byte_offset.map_or(0, |it| it.0), view.byte_length.0);
        let bytes = range(buffer, start, length).ok_or_else(|| {
            format!(
                "bufferViews[{index}]: {length} bytes from byte {start} do not fit in buffers[{}], \
                 which has {}",
                view.buffer,
                buffer.len()
            )
        })?;
        Ok((bytes, view.byte_stride.map_or(0, |stride| stride.0)))
    }
}

pub(super) fn range(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}
