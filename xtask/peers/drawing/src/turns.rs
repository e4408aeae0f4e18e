//! A side reads a number of frames from a line of its standard input, draws them, and prints an
//! [`Answer`]. When its input ends, it saves a picture and exits.

use std::collections::BTreeSet;
use std::fmt;
use std::time::Instant;

/// Ids of threads.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Threads(pub BTreeSet<u32>);

impl Threads {
    /// Those that a process has now. Only Linux tells: elsewhere there are none.
    pub fn of(process: u32) -> Self {
        let entries = std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten();
        Self(entries.filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok()).collect())
    }

    /// Those that this process starts during `work`.
    pub fn started_by<R>(work: impl FnOnce() -> R) -> (Self, R) {
        let before = Self::of(std::process::id());
        let result = work();
        (Self(&Self::of(std::process::id()).0 - &before.0), result)
    }
}

/// What a side says when its frames are on the screen.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// From the order until the GPU was idle.
    pub seconds: f64,
    /// Whether no shader or mesh was still on its way.
    pub is_complete: bool,
    /// The threads that the graphics driver started.
    pub driver: Threads,
}

impl Answer {
    /// Reads what `Display` wrote.
    pub fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        Some(Self {
            seconds: words.next()?.parse().ok()?,
            is_complete: words.next()?.parse().ok()?,
            driver: Threads(words.map(|word| word.parse().ok()).collect::<Option<_>>()?),
        })
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.seconds, self.is_complete)?;
        self.driver.0.iter().try_for_each(|thread| write!(f, " {thread}"))
    }
}

/// A side's end of the conversation.
#[derive(Debug, Default)]
pub struct Turns {
    /// The threads that the graphics driver started.
    pub driver: Threads,
    frames_left: u32,
    began: Option<Instant>,
}

impl Turns {
    /// Call it before each frame; false means that the run is over. Between turns it calls `finish`,
    /// which waits for the GPU and says whether the picture is complete, and then sleeps.
    pub fn wait(&mut self, finish: impl FnOnce() -> bool) -> bool {
        if self.frames_left == 0 {
            if let Some(began) = self.began.take() {
                let is_complete = finish();
                let (seconds, driver) = (began.elapsed().as_secs_f64(), self.driver.clone());
                println!("{}", Answer { seconds, is_complete, driver });
            }
            let order = std::io::stdin().lines().next().and_then(|it| it.ok()?.parse().ok());
            let Some(frames @ 1..) = order else { return false };
            (self.frames_left, self.began) = (frames, Some(Instant::now()));
        }
        self.frames_left -= 1;
        true
    }
}
