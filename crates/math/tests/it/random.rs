use std::hash::{Hash, Hasher};

use windback_math::{Rng, StableHasher, Vec3};

#[test]
fn the_sequence_is_splitmix64() {
    let mut rng = Rng::new(1234567);
    assert_eq!([rng.next_u64(), rng.next_u64()], [6457827717110365317, 3203168211198807973]);
}

#[test]
fn whole_numbers_are_evenly_spread() {
    let (mut rng, mut counts) = (Rng::new(1), [0; 6]);
    (0..60_000).for_each(|_| counts[rng.below(6)] += 1);
    // Five standard deviations of a binomial count.
    assert!(counts.iter().all(|count| (9544..10456).contains(count)), "{counts:?}");
    assert_eq!(rng.pick::<u8>(&[]), None);
}

#[test]
fn directions_and_rotations_favour_no_side() {
    let mut rng = Rng::new(2);
    let (mut sum, mut squares) = (Vec3::ZERO, Vec3::ZERO);
    for _ in 0..10_000 {
        for direction in [rng.direction(), rng.rotation() * Vec3::X] {
            assert!((direction.length() - 1.0).abs() < 1e-5);
            sum += direction;
            squares += direction * direction;
        }
    }
    assert!((sum / 20_000.0).abs_diff_eq(Vec3::ZERO, 0.02));
    assert!((squares / 20_000.0).abs_diff_eq(Vec3::splat(1.0 / 3.0), 0.01));
}

#[test]
fn a_shuffle_keeps_every_item() {
    let mut items: Vec<_> = (0..50).collect();
    Rng::new(3).shuffle(&mut items);
    assert!(!items.is_sorted());
    items.sort();
    assert!(items.into_iter().eq(0..50));
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = StableHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[test]
fn a_hash_sees_order_and_length_but_not_pointer_width() {
    assert_ne!(hash((1, 2)), hash((2, 1)));
    assert_ne!(hash(0), hash((0, 0)));
    assert_ne!(hash("a"), hash("a\0"));
    assert_eq!(hash(7usize), hash(7u32));
}
