//! Another process's CPU time, thread by thread, as Linux counts it.

use peers_drawing::Threads;

/// The seconds that its threads have run, but for those `left_out`, and NaN on other systems. It
/// first lets the process fall asleep, since a running thread's count lags.
pub fn seconds(process: u32, left_out: &Threads) -> f64 {
    let threads = Threads::of(process).0;
    let read = |thread: &u32, file: &str| {
        std::fs::read_to_string(format!("/proc/{process}/task/{thread}/{file}")).unwrap_or_default()
    };
    let is_running = |thread| read(thread, "stat").contains(") R ");
    for _ in (0..1000).take_while(|_| threads.iter().any(is_running)) {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    let nanoseconds = |thread| read(thread, "schedstat").split(' ').next()?.parse::<f64>().ok();
    let counted = threads.difference(&left_out.0).filter_map(nanoseconds);
    counted.reduce(|sum, one| sum + one).map_or(f64::NAN, |sum| sum / 1e9)
}
