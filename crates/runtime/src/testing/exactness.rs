use std::cell::RefCell;
use std::fmt::{self, Display};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::rc::Rc;

use windback_input::{Key, RawEvent};
use windback_math::Rng;
use windback_scene::{Trace, TraceReader};

use crate::save::SavedWorld;
use crate::{App, Error, Game, InputFrame, Plugin, Result, Rewind};

/// Each key is pressed about this often in a short run, which leaves time for things to happen between.
const PRESSES: f32 = 3.0;
/// How likely a key is to go down in a tick of a long run, and to come up in any.
const PRESS: f32 = 0.01;
const RELEASE: f32 = 0.08;
const DIFFERENCES_SHOWN: usize = 10;

/// Checks that a game keeps all its state where the engine can see it.
///
/// It records a run with keys pressed at random. On 1 thread and on 2 it then replays the file, goes
/// back to random ticks by snapshot and by rewinding, and compares the hash of every later tick. Last,
/// a save from the middle must leave nothing out, and go on the same way on both.
pub struct Exactness {
    app: Box<dyn Fn() -> App>,
    keys: Vec<Key>,
    ticks: u32,
    seed: u64,
    snapshots: usize,
    rewinds: usize,
}

/// The run that the others are held to.
struct Reference {
    /// The input that follows each tick but the last.
    inputs: Vec<InputFrame>,
    hashes: Vec<u64>,
    /// At each tick, how far time could have gone back. It stands in a pause.
    behind: Vec<u32>,
    /// A save, and the tick that it is from.
    save: (Vec<u8>, usize),
}

impl Exactness {
    /// A check of the game that `app` makes, over 120 ticks in which no key is pressed.
    pub fn new(app: impl Fn() -> App + 'static) -> Self {
        Self { app: Box::new(app), keys: Vec::new(), ticks: 120, seed: 1, snapshots: 2, rewinds: 2 }
    }

    /// Sets the keys to press and release.
    #[must_use]
    pub fn keys(self, keys: impl IntoIterator<Item = Key>) -> Self {
        Self { keys: keys.into_iter().collect(), ..self }
    }

    /// Sets the length of the run.
    #[must_use]
    pub fn ticks(self, ticks: u32) -> Self {
        Self { ticks, ..self }
    }

    /// Seeds the game, the keys and the ticks to go back to.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets how many snapshots are restored on each number of threads; 2 by default.
    #[must_use]
    pub fn snapshots(self, snapshots: usize) -> Self {
        Self { snapshots, ..self }
    }

    /// Sets how many rewinds are made on each number of threads; 2 by default. A game that exempts
    /// something from rewinding, or rewinds by itself, is not meant to come back the same, and sets 0.
    #[must_use]
    pub fn rewinds(self, rewinds: usize) -> Self {
        Self { rewinds, ..self }
    }

    /// Runs the check. The error says which way back failed, at which tick, and in which fields.
    pub fn check(&self) -> Result {
        let (file, mut rng) = (TemporaryFile::new(), Rng::new(self.seed));
        let file = &*file.0.to_string_lossy();
        let reference = self.record(file, &mut rng)?;
        let one = self.go_over(file, "1", &reference, &mut rng)?;
        let two = self.go_over(file, "2", &reference, &mut rng)?;
        match one.iter().zip(two).position(|(one, two)| *one != two) {
            Some(ticks) => Err(Error::msg(format_args!(
                "two loads of one save differ after {} ticks",
                ticks + 1
            ))),
            None => Ok(()),
        }
    }

    fn record(&self, file: &str, rng: &mut Rng) -> Result<Reference> {
        let mut run = self.start(&["--record", file, "--seed", &self.seed.to_string()])?;
        let (mut inputs, mut hashes, mut behind) = (Vec::new(), vec![run.game.hash()], vec![0]);
        let (mut save, mut held) = (None, vec![false; self.keys.len()]);
        while inputs.len() < self.ticks as usize && run.game.is_running() {
            if inputs.len() == self.ticks as usize / 2 || save.is_none() {
                save = Some((run.game.save_to_bytes()?, inputs.len()));
            }
            for (&key, held) in self.keys.iter().zip(&mut held) {
                if rng.chance(if *held { RELEASE } else { PRESS.max(PRESSES / self.ticks as f32) })
                {
                    *held = !*held;
                    run.game.input(&RawEvent::Key { key, pressed: *held });
                }
            }
            inputs.push(run.step(None)?);
            hashes.push(run.game.hash());
            behind.push(run.game.presentation().singleton().map_or(0, Rewind::behind));
        }
        run.game.finish()?;
        let ((save, omitted), at) = save.ok_or_else(|| Error::msg("the game ran no tick"))?;
        if !omitted.is_empty() {
            return Err(Error::msg(format_args!("a save leaves out {}", omitted.join(", "))));
        }
        if !self.keys.is_empty() && inputs.iter().all(|input| *input == inputs[0]) {
            return Err(Error::msg("the keys made no difference to the input; are they bound?"));
        }
        Ok(Reference { inputs, hashes, behind, save: (save, at) })
    }

    /// Returns the hashes that follow the save.
    fn go_over(
        &self,
        file: &str,
        threads: &str,
        reference: &Reference,
        rng: &mut Rng,
    ) -> Result<Vec<u64>> {
        let Reference { inputs, behind, save: (save, saved_at), .. } = reference;
        let mut run = self.start(&["--replay", file, "--unchecked", "--threads", threads])?;
        let compare = |run: &Run, tick: usize, after: &dyn Display| {
            self.compare(
                &run.game,
                reference,
                tick,
                &format_args!("{after}, with --threads {threads}"),
            )
        };
        let play_on = |run: &mut Run, from: usize, after: &dyn Display| {
            compare(run, from, after)?;
            (from..inputs.len()).try_for_each(|tick| {
                run.step(Some(inputs[tick].clone()))?;
                compare(run, tick + 1, after)
            })
        };

        let picks: Vec<_> = (0..self.snapshots).map(|_| rng.below(inputs.len())).collect();
        let mut snapshots = Vec::new();
        for tick in 0..inputs.len() {
            compare(&run, tick, &"in a replay")?;
            if picks.contains(&tick) {
                snapshots.push((tick, run.game.snapshot()?));
            }
            run.step(None)?;
        }
        compare(&run, inputs.len(), &"in a replay")?;
        for (tick, snapshot) in snapshots {
            run.game.restore(&snapshot);
            play_on(&mut run, tick, &format_args!("after a snapshot of tick {tick} was restored"))?;
        }
        for _ in 0..self.rewinds {
            let moment = behind[rng.below(inputs.len())];
            let tick = behind.iter().position(|&it| it == moment).unwrap_or(0);
            run.game.rewind(behind[inputs.len()].saturating_sub(moment))?;
            play_on(&mut run, tick, &format_args!("after a rewind to tick {tick}"))?;
        }

        let lost = run.game.load_from_bytes("a save", save)?;
        if !lost.is_empty() {
            return Err(Error::msg(format_args!(
                "a save does not load whole: {}",
                lost.join("; ")
            )));
        }
        let mut rest = inputs[*saved_at..].to_vec();
        rest[0].load.get_or_insert_with(|| save.as_slice().into());
        rest.into_iter().map(|input| run.step(Some(input)).map(|_| run.game.hash())).collect()
    }

    fn start(&self, flags: &[&str]) -> Result<Run> {
        let (mut app, tap) = ((self.app)(), Tap::default());
        if self.rewinds > 0 {
            app.rewind_reach(self.ticks);
        }
        let mut game =
            app.plugin(tap.clone()).build_with(flags.iter().copied().chain(["--headless"]))?;
        game.saving.is_replaying = true;
        Ok(Run { game, tap })
    }

    fn compare(
        &self,
        game: &Game,
        reference: &Reference,
        tick: usize,
        when: &dyn Display,
    ) -> Result {
        if game.hash() == reference.hashes[tick] {
            return Ok(());
        }
        // The run is made once more, to have its state and not only its hash.
        let mut twin = self.start(&["--seed", &self.seed.to_string()])?;
        reference.inputs[..tick]
            .iter()
            .try_for_each(|input| twin.step(Some(input.clone())).map(drop))?;
        let mut differences = Vec::new();
        for (name, world, twin) in
            game.worlds().filter_map(|(name, world)| Some((name, world, twin.game.world(name)?)))
        {
            let (mut bytes, mut reader) = (Vec::new(), TraceReader::default());
            Trace::default().write(&game.types, twin, &[&SavedWorld::of(name, twin)], &mut bytes);
            reader.read(&bytes)?;
            differences.extend(reader.differences(
                &game.types,
                world,
                &[&SavedWorld::of(name, world)],
            ));
        }
        let shown = differences.iter().take(DIFFERENCES_SHOWN).flat_map(|it| ["\n  ", it]);
        Err(Error::msg(format_args!("tick {tick} differs {when}{}", shown.collect::<String>())))
    }
}

impl fmt::Debug for Exactness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Exactness")
            .field("ticks", &self.ticks)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}

struct Run {
    game: Game,
    tap: Tap,
}

impl Run {
    /// Runs a tick with this input or else its own, and returns the one that it had.
    fn step(&mut self, input: Option<InputFrame>) -> Result<InputFrame> {
        self.tap.0.borrow_mut().next = input;
        self.game.step()?;
        match self.game.faults().first() {
            Some(fault) => Err(Error::msg(fault)),
            None => Ok(std::mem::take(&mut self.tap.0.borrow_mut().last)),
        }
    }
}

#[derive(Clone, Default)]
struct Tap(Rc<RefCell<Tapped>>);

#[derive(Default)]
struct Tapped {
    next: Option<InputFrame>,
    last: InputFrame,
}

impl Plugin for Tap {
    fn before_tick(&mut self, game: &mut Game, input: &mut InputFrame) -> Result {
        // Keys pressed at random must not write over anybody's saves.
        game.saving.is_replaying = true;
        let tapped = &mut *self.0.borrow_mut();
        if let Some(next) = tapped.next.take() {
            *input = next;
        }
        tapped.last.clone_from(input);
        Ok(())
    }
}

struct TemporaryFile(PathBuf);

impl TemporaryFile {
    fn new() -> Self {
        let unique = RandomState::new().hash_one(std::process::id());
        Self(std::env::temp_dir().join(format!("windback-{unique:016x}.replay")))
    }
}

impl Drop for TemporaryFile {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.0);
    }
}
