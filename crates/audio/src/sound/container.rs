//! Tells what a file is, and whether it is whole. The decoder would skip a damaged page without a
//! word, and play a file that is cut off as far as it goes.

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::check_form;

pub(super) enum Container {
    Wav,
    Ogg,
}

/// What `bytes` are, and those of them that the decoder needs.
pub(super) fn check(bytes: &[u8]) -> Result<(Container, Vec<u8>), String> {
    let at =
        |offset: usize, mark: &[u8]| bytes.get(offset..).is_some_and(|it| it.starts_with(mark));
    let foreign = match () {
        () if bytes.is_empty() => return Err("the file is empty".into()),
        () if at(0, b"RIFF") && at(8, b"WAVE") => return Ok((Container::Wav, wav(bytes)?)),
        () if at(0, b"OggS") => return Ok((Container::Ogg, ogg(bytes)?.to_vec())),
        () if at(0, b"RIFF") && bytes.len() < 12 => return Err(cut_off(bytes)),
        () if at(0, b"ID3") || matches!(bytes, [0xff, 0xe2..=0xfb, ..]) => "an MP3 file",
        () if at(0, b"fLaC") => "a FLAC file",
        () if at(0, b"FORM") => "an AIFF file",
        () if at(4, b"ftyp") => "an MP4 file",
        () if at(0, b"MThd") => "a MIDI file",
        () if at(0, b"version https://git-lfs") => {
            return Err("it is a Git LFS pointer; fetch the sound with `git lfs pull`".into());
        }
        () => return Err("it is not a WAV or an Ogg Vorbis file".into()),
    };
    Err(format!("it is {foreign}; convert it to WAV or Ogg Vorbis"))
}

fn cut_off(bytes: &[u8]) -> String {
    format!("the file is cut off after {} bytes", bytes.len())
}

/// The little-endian number in these bytes.
fn number(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |so_far, &byte| so_far << 8 | usize::from(byte))
}

/// The file with its format and its samples alone, and lengths that are true.
fn wav(bytes: &[u8]) -> Result<Vec<u8>, String> {
    const PCM: usize = 1;
    const FLOAT: usize = 3;
    const EXTENSIBLE: usize = 0xfffe;
    /// Programs that write to a pipe give a length of about 2 or 4 GB.
    const UNKNOWN: usize = 0x7fff_0000;

    let (mut rest, mut format) = (&bytes[12..], None);
    let data = loop {
        let (header, after) = rest.split_at_checked(8).ok_or_else(|| cut_off(bytes))?;
        let length = number(&header[4..]);
        if header.starts_with(b"data") && length >= UNKNOWN {
            break after;
        }
        let (body, after) = after.split_at_checked(length).ok_or_else(|| cut_off(bytes))?;
        match &header[..4] {
            b"data" => break body,
            b"fmt " => format = Some(body),
            _ => {}
        }
        rest = after.get(length % 2..).unwrap_or_default();
    };
    let format = format.filter(|it| it.len() >= 16).ok_or("it does not say its format")?;
    let [tag, channels, rate, stride, bits] =
        [0..2, 2..4, 4..8, 12..14, 14..16].map(|field| number(&format[field]));
    let tag = format.get(24..26).filter(|_| tag == EXTENSIBLE).map_or(tag, number);
    check_form(rate as u32, channels)?;
    let bits = bits.next_multiple_of(8);
    match (tag, bits) {
        (PCM, 8 | 16 | 24 | 32) | (FLOAT, 32 | 64) => {}
        (PCM | FLOAT, _) => return Err(format!("its samples have {bits} bits")),
        _ => return Err(format!("it is compressed (format {tag:#x}); save it as plain PCM")),
    }
    if stride != channels * bits / 8 {
        return Err(format!("its frames have {stride} bytes for {channels} x {bits} bits"));
    }

    let data = &data[..data.len().min(UNKNOWN) / stride * stride];
    let mut plain = Vec::with_capacity(44 + data.len());
    let fields = [
        (&b"RIFF"[..], 36 + data.len()),
        (b"WAVEfmt ", 16),
        (b"", tag | channels << 16),
        (b"", rate),
        (b"", rate * stride),
        (b"", stride | bits << 16),
        (b"data", data.len()),
    ];
    for (mark, value) in fields {
        plain.extend(mark.iter().chain(&(value as u32).to_le_bytes()));
    }
    plain.extend_from_slice(data);
    Ok(plain)
}

/// The file up to the end of its last page.
fn ogg(bytes: &[u8]) -> Result<&[u8], String> {
    const HEADER: usize = 27;
    const FIRST: u8 = 2;
    const LAST: u8 = 4;
    let several = || "it holds several streams; save one alone".to_owned();

    let (mut start, mut sequence) = (0, None);
    loop {
        let rest = &bytes[start..];
        let part = |length: usize| rest.get(..length).ok_or_else(|| cut_off(bytes));
        let damaged = || format!("the page at byte {start} is damaged");
        let header = part(HEADER).and_then(|it| {
            if it.starts_with(b"OggS") {
                part(HEADER + usize::from(it[26]))
            } else {
                Err(damaged())
            }
        })?;
        let body: usize = header[HEADER..].iter().copied().map(usize::from).sum();
        let page = part(header.len() + body)?;
        let mut checksum = Crc32::new(0);
        [&page[..22], &[0; 4], &page[26..]].iter().for_each(|it| checksum.process_buf_bytes(it));
        if checksum.crc() as usize != number(&page[22..26]) {
            return Err(damaged());
        }
        let place = number(&page[18..22]);
        match sequence.replace(place) {
            None => vorbis(&page[header.len()..])?,
            Some(_) if page[5] & FIRST != 0 => return Err(several()),
            Some(before) if place.wrapping_sub(before) != 1 => {
                return Err(format!("a page is missing before byte {start}"));
            }
            Some(_) => {}
        }
        start += page.len();
        if page[5] & LAST != 0 {
            let (whole, rest) = bytes.split_at(start);
            return if rest.starts_with(b"OggS") { Err(several()) } else { Ok(whole) };
        }
    }
}

/// Checks the packet that says what an Ogg stream is.
fn vorbis(packet: &[u8]) -> Result<(), String> {
    if packet.starts_with(b"\x01vorbis") && packet.len() >= 16 {
        return check_form(number(&packet[12..16]) as u32, packet[11].into());
    }
    let codec = if packet.starts_with(b"OpusHead") { "Opus" } else { "something else" };
    Err(format!("it is an Ogg file that holds {codec}; convert it to Vorbis"))
}
