//! Counts primes in parallel, with the same answer on any number of threads.

use windback_tasks::TaskPool;

const BLOCK: usize = 10_000;

fn is_prime(number: usize) -> bool {
    number >= 2 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}

fn main() {
    let pool = TaskPool::default();
    let mut counts = [0; 100];
    pool.for_each_mut(&mut counts, |block, count| {
        *count = (block * BLOCK..(block + 1) * BLOCK).filter(|&number| is_prime(number)).count();
    });
    println!(
        "{} primes below a million, on {} threads",
        counts.iter().sum::<usize>(),
        pool.threads()
    );
}
