//! From a file's bytes to a recording.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::panic::catch_unwind;

use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatOptions, FormatReader};
use symphonia::core::io::{MediaSourceStream, MediaSourceStreamOptions};
use symphonia::core::packet::Packet;
use symphonia::default::formats::{OggReader, WavReader};

use super::container::{self, Container};
use super::{Data, Recording, check_form, check_samples};
use crate::SoundError;

/// Over 90 minutes at 48 kHz. A small file can hold days of silence.
const MOST_FRAMES: usize = 1 << 28;
/// A gigabyte.
const MOST_DECODED_SAMPLES: usize = 1 << 28;

/// A file taken apart but not decoded, so that playing it neither parses nor allocates, and can go
/// to any frame exactly.
pub(super) struct Packets {
    codec: AudioCodecParameters,
    /// Each with the frame at which its samples end.
    pub(super) list: Vec<(Packet, usize)>,
    /// For each number of samples that packets give, the place in the list of the largest.
    fullest: BTreeMap<usize, usize>,
}

impl Packets {
    /// One that has all the memory that it will need. Vorbis's takes some when it first meets each
    /// size of block, which must not be on the audio thread.
    pub(super) fn decoder(&self) -> Result<Box<dyn AudioDecoder>, Error> {
        let options = AudioDecoderOptions::default();
        let mut decoder =
            symphonia::default::get_codecs().make_audio_decoder(&self.codec, &options)?;
        for &index in self.fullest.values() {
            _ = decoder.decode(&self.list[index].0);
        }
        decoder.reset();
        Ok(decoder)
    }

    /// The most samples that one gives.
    pub(super) fn longest(&self) -> usize {
        self.fullest.last_key_value().map_or(0, |it| *it.0)
    }

    fn push(&mut self, packet: Packet, samples: usize, end: usize) {
        let (index, bytes) = (self.list.len(), packet.data.len());
        self.list.push((packet, end));
        let fullest = self.fullest.entry(samples).or_insert(index);
        if self.list[*fullest].0.data.len() < bytes {
            *fullest = index;
        }
    }
}

/// It is kept as samples if it is no longer than `longest_decoded` seconds.
pub(super) fn read(
    name: &str,
    bytes: &[u8],
    longest_decoded: f64,
) -> Result<Recording, SoundError> {
    // The Vorbis decoder trusts some of the numbers in a file whose checksums are right.
    catch_unwind(|| take_apart(name, bytes, longest_decoded))
        .unwrap_or_else(|_| Err("its data is corrupt".into()))
        .map_err(|cause| SoundError::new(name, cause))
}

fn take_apart(name: &str, bytes: &[u8], longest_decoded: f64) -> Result<Recording, String> {
    let corrupt = |error: Error| format!("its data is corrupt ({error})");
    let (container, bytes) = container::check(bytes)?;
    let source =
        MediaSourceStream::new(Box::new(Cursor::new(bytes)), MediaSourceStreamOptions::default());
    let options = FormatOptions::default();
    let mut file: Box<dyn FormatReader> = match container {
        Container::Wav => Box::new(WavReader::try_new(source, options).map_err(corrupt)?),
        Container::Ogg => Box::new(OggReader::try_new(source, options).map_err(corrupt)?),
    };
    let Some(CodecParameters::Audio(codec)) =
        file.tracks().first().and_then(|track| track.codec_params.clone())
    else {
        return Err("its headers are corrupt".into());
    };
    let rate = codec.sample_rate.unwrap_or(0);
    let channels = codec.channels.as_ref().map_or(0, |it| it.count());
    check_form(rate, channels)?;

    let mut packets = Packets { codec, list: Vec::new(), fullest: BTreeMap::new() };
    let mut decoder = packets.decoder().map_err(corrupt)?;
    let (mut samples, mut piece, mut frames) = (Some(Vec::new()), Vec::new(), 0);
    while let Some(mut packet) = file.next_packet().map_err(corrupt)? {
        // An empty packet is allowed, and means nothing.
        if packet.data.is_empty() {
            continue;
        }
        decoder.decode(&packet).map_err(corrupt)?.copy_to_vec_interleaved::<f32>(&mut piece);
        check_samples(&piece, frames, channels)?;
        frames += piece.len() / channels;
        let mut length = piece.len();
        // The PCM decoder allocates an error, and drops it, when a packet does not fill its buffer.
        if let (Container::Wav, Some(full)) = (&container, packets.codec.max_frames_per_packet) {
            let (mut data, sample_bytes) =
                (packet.data.to_vec(), packet.data.len() / length.max(1));
            length = length.max(full as usize * channels);
            data.resize(length * sample_bytes, 0);
            packet.data = data.into();
        }
        packets.push(packet, length, frames);
        samples.take_if(|_| frames as f64 > longest_decoded * f64::from(rate));
        samples.iter_mut().for_each(|samples: &mut Vec<f32>| samples.extend_from_slice(&piece));
        if frames > MOST_FRAMES {
            return Err(format!("it has more than {MOST_FRAMES} frames"));
        }
        if samples.as_ref().is_some_and(|it| it.len() >= MOST_DECODED_SAMPLES) {
            return Err("it would take more than a gigabyte decoded; stream it".into());
        }
    }
    if frames == 0 {
        return Err("it holds no samples".into());
    }
    samples.iter_mut().for_each(Vec::shrink_to_fit);
    let data = samples.map_or_else(|| Data::Packets(Box::new(packets)), Data::Samples);
    Ok(Recording { name: name.to_owned(), rate, channels, frames, data })
}
