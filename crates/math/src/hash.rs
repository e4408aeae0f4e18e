use std::hash::Hasher;

/// 2⁶⁴ over the golden ratio.
pub(crate) const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's output function: one to one, and each bit in changes about half the bits out.
#[inline]
pub(crate) const fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A 64-bit hash that is the same whatever the platform, pointer width or release. It finds
/// accidents, such as a replay that diverges; it does not resist an adversary.
#[derive(Clone, Debug, Default)]
pub struct StableHasher {
    state: u64,
}

impl StableHasher {
    /// A hasher that has seen nothing.
    pub const fn new() -> Self {
        Self { state: 0 }
    }

    /// Adds a number's exact bits, so `0.0` and `-0.0` differ. All NaNs are alike, since processors
    /// disagree on their bits.
    #[inline]
    pub fn write_f32(&mut self, value: f32) {
        self.write_u32(if value.is_nan() { u32::MAX } else { value.to_bits() });
    }
}

macro_rules! as_one_word {
    ($($method:ident($type:ty)),+) => {$(
        #[inline]
        fn $method(&mut self, value: $type) {
            self.write_u64(value as u64);
        }
    )+};
}

impl Hasher for StableHasher {
    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.state = mix(self.state.wrapping_add(GOLDEN) ^ word);
    }

    as_one_word!(
        write_u8(u8),
        write_u16(u16),
        write_u32(u32),
        write_usize(usize),
        write_isize(isize)
    );

    fn write_u128(&mut self, value: u128) {
        self.write_u64(value as u64);
        self.write_u64((value >> 64) as u64);
    }

    fn write(&mut self, bytes: &[u8]) {
        self.write_usize(bytes.len());
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.write_u64(u64::from_le_bytes(word));
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.state
    }
}
