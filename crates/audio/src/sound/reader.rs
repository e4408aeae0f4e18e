use std::ops::Range;
use std::sync::Arc;

use kira::Frame;
use symphonia::core::codecs::audio::AudioDecoder;

use super::decode::Packets;
use super::{Data, Recording};

/// Gives any frame of a recording, and of a streamed one most quickly the next.
pub(crate) struct Reader {
    recording: Arc<Recording>,
    stream: Option<Stream>,
}

struct Stream {
    decoder: Box<dyn AudioDecoder>,
    /// The packet that the decoder is ready for.
    next: usize,
    /// The frames of the last packet, and their samples.
    held: Range<usize>,
    samples: Vec<f32>,
}

impl Reader {
    pub(crate) fn new(recording: &Arc<Recording>) -> Self {
        let stream = match &recording.data {
            Data::Samples(_) => None,
            Data::Packets(packets) => packets.decoder().ok().map(|decoder| Stream {
                decoder,
                next: 0,
                held: 0..0,
                samples: Vec::with_capacity(packets.longest()),
            }),
        };
        Self { recording: recording.clone(), stream }
    }

    /// Beyond the end there is silence.
    #[inline]
    pub(crate) fn frame(&mut self, index: usize) -> Frame {
        let Recording { channels, frames, ref data, .. } = *self.recording;
        let (samples, index) = match (data, &mut self.stream) {
            (Data::Samples(samples), _) if index < frames => (samples, index),
            (Data::Packets(packets), Some(stream)) if index < frames => {
                if !stream.held.contains(&index) {
                    stream.go_to(packets, index);
                }
                (&stream.samples, index - stream.held.start)
            }
            _ => return Frame::ZERO,
        };
        match samples.get(index * channels..(index + 1) * channels) {
            Some(&[both]) => Frame::from_mono(both),
            Some(&[left, right]) => Frame::new(left, right),
            _ => Frame::ZERO,
        }
    }
}

impl Stream {
    fn go_to(&mut self, packets: &Packets, frame: usize) {
        let wanted = packets.list.partition_point(|&(_, end)| end <= frame);
        let before = wanted.checked_sub(1).map(|index| &packets.list[index]);
        if wanted != self.next {
            // A Vorbis packet overlaps the one before it, and depends on no other.
            self.decoder.reset();
            _ = before.map(|(packet, _)| self.decoder.decode(packet).is_ok());
        }
        let (packet, end) = &packets.list[wanted];
        match self.decoder.decode(packet) {
            Ok(decoded) => decoded.copy_to_vec_interleaved(&mut self.samples),
            Err(_) => self.samples.clear(),
        }
        (self.next, self.held) = (wanted + 1, before.map_or(0, |it| it.1)..*end);
    }
}
