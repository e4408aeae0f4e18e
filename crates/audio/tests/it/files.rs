use windback_audio::Sound;
use windback_math::Rng;

use crate::fixture::*;

fn wav(tag: u32, channels: u32, rate: u32, bits: u32, data: &[u8]) -> Vec<u8> {
    let stride = channels * bits / 8;
    let format = [16, tag | channels << 16, rate, rate.wrapping_mul(stride), stride | bits << 16];
    let (format, length) = (format.map(u32::to_le_bytes).concat(), data.len() as u32);
    // A chunk of an odd length, as tags are, comes first.
    [b"RIFF\0\0\0\0WAVEnote\x01\0\0\0a\0fmt ", &format[..], b"data", &length.to_le_bytes(), data]
        .concat()
}

/// Where each page starts, and the last ends.
fn pages(ogg: &[u8]) -> Vec<usize> {
    let next = |&start: &usize| {
        let sizes = &ogg.get(start + 27..)?[..ogg[start + 26].into()];
        Some(start + 27 + sizes.len() + sizes.iter().map(|&it| usize::from(it)).sum::<usize>())
    };
    std::iter::successors(Some(0), next).collect()
}

/// `SWEEP` with some bytes changed, and checksums that hide it.
fn forged(change: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let mut ogg = SWEEP.to_vec();
    change(&mut ogg);
    for page in pages(SWEEP).windows(2) {
        let page = &mut ogg[page[0]..page[1]];
        page[22..26].fill(0);
        let shift = |sum: u32, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7);
        let sum = page.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte) << 24, shift));
        page[22..26].copy_from_slice(&sum.to_le_bytes());
    }
    ogg
}

#[test]
fn every_kind_of_wav_sample_decodes_and_streams_to_its_value() {
    let kinds: [(u32, u32, Vec<u8>); 6] = [
        (1, 8, vec![192, 96]),
        (1, 16, vec![0, 0x40, 0, 0xe0]),
        (1, 24, vec![0, 0, 0x40, 0, 0, 0xe0]),
        (1, 32, vec![0, 0, 0, 0x40, 0, 0, 0, 0xe0]),
        (3, 32, [0.5, -0.25].map(f32::to_le_bytes).concat()),
        (3, 64, [0.5, -0.25].map(f64::to_le_bytes).concat()),
    ];
    for ((tag, bits, data), read) in kinds
        .iter()
        .flat_map(|it| [(it, Sound::decode as fn(&str, &[u8]) -> _), (it, Sound::stream)])
    {
        let samples =
            |channels| read("a", &wav(*tag, channels, RATE, *bits, data)).unwrap().samples();
        assert!(samples(1).eq([[0.5; 2], [-0.25; 2]]), "{bits} bits");
        assert!(samples(2).eq([[0.5, -0.25]]), "{bits} bits");
    }
}

#[test]
fn a_wav_that_was_written_to_a_pipe_is_as_long_as_its_file() {
    let mut bytes = wav(1, 1, RATE, 16, &[0; 20]);
    bytes[50..54].fill(0xff);
    assert_eq!(Sound::load("a", &bytes).unwrap().frames(), 10);
}

#[test]
fn only_a_long_file_is_streamed_unless_that_is_asked_for() {
    let lasting = |frames| Sound::load("a", &wav(1, 1, 1000, 8, &vec![0; frames])).unwrap();
    assert_eq!([5000, 5001].map(|frames| lasting(frames).is_streamed()), [false, true]);
}

#[test]
fn an_ogg_decodes_to_what_was_encoded() {
    let sound = Sound::decode("a", SWEEP).unwrap();
    assert_eq!((sound.sample_rate(), sound.channels(), sound.frames()), (44_100, 2, 44_100));
    let errors = sound.samples().enumerate().map(|(frame, [left, right])| {
        let time = frame as f32 / 44_100.0;
        (left - 0.5 * sine((200.0 + 400.0 * time) * time)).abs()
            + (right - 0.25 * sine(441.0 * time)).abs()
    });
    // One frame out of step would give 0.037.
    let mean = errors.sum::<f32>() / 44_100.0;
    assert!(mean < 0.015, "{mean}");
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let pages = pages(SWEEP);
    let mut flipped = SWEEP.to_vec();
    flipped[pages[2] + 200] ^= 1;
    let cases = [
        (Vec::new(), "the file is empty"),
        (b"\x89PNG\r\n".to_vec(), "not a WAV or an Ogg Vorbis file"),
        (b"ID3\x04".to_vec(), "an MP3 file"),
        (wav(1, 1, RATE, 16, &[0; 20])[..60].to_vec(), "cut off after 60 bytes"),
        (wav(1, 1, RATE, 16, &[]), "no samples"),
        (wav(1, 1, 0, 16, &[0; 20]), "sample rate is 0 Hz"),
        (wav(1, 1, u32::MAX, 16, &[0; 20]), "sample rate is 4294967295 Hz"),
        (wav(1, 6, RATE, 16, &[0; 24]), "6 channels"),
        (wav(2, 1, RATE, 4, &[0; 20]), "compressed"),
        (wav(3, 1, RATE, 32, &[0.0, f32::NAN].map(f32::to_le_bytes).concat()), "frame 1 holds NaN"),
        (SWEEP[..SWEEP.len() - 1].to_vec(), "cut off"),
        (SWEEP[..pages[2]].to_vec(), "cut off"),
        (flipped, "is damaged"),
        ([&SWEEP[..pages[1]], &SWEEP[pages[2]..]].concat(), "a page is missing"),
        (SWEEP.repeat(2), "several streams"),
        (forged(|it| it[28..36].copy_from_slice(b"OpusHead")), "holds Opus"),
        (forged(|it| it[39] = 255), "255 channels"),
    ];
    for (bytes, cause) in cases {
        let error = Sound::load("sounds/a.ogg", &bytes).unwrap_err().to_string();
        assert!(error.starts_with("sounds/a.ogg: ") && error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_mutated_file_is_refused_or_plays() {
    let (mut rng, mut refused) = (Rng::new(1), 0);
    let rounds = std::env::var("WINDBACK_MUTATIONS").map_or(300, |it| it.parse().unwrap());
    for round in 0..rounds {
        let mut mutate = |bytes: &mut [u8]| {
            let reach = [60, 400, bytes.len()][rng.below(3)].min(bytes.len());
            (0..=rng.below(3)).for_each(|_| bytes[rng.below(reach)] = rng.next_u32() as u8);
        };
        let mut bytes = wav(1, 2, RATE, 16, &[7; 64]);
        if round % 2 == 0 {
            bytes = forged(mutate)
        } else {
            mutate(&mut bytes)
        }
        match Sound::stream("a", &bytes) {
            Ok(sound) => {
                let (mut mixer, start) = (mixer(), f64::from(rng.next_f32()));
                play(&mut mixer, &sound, looped().with_start(start));
                assert!(render(&mut mixer, 0.05).as_flattened().iter().all(|it| it.abs() <= 1.0));
            }
            Err(_) => refused += 1,
        }
    }
    assert!((rounds / 10..rounds).contains(&refused), "{refused}");
}
