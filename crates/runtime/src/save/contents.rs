//! What a save holds of a game: a [`SavedGame`], and then each of its worlds.

use std::collections::BTreeSet;
use std::sync::Arc;

use windback_ecs::World;
use windback_math::Rng;
use windback_reflect::Reflect;
use windback_resources::Resources;
use windback_scene::{LoadedWorld, Prefabs, SaveError, SaveReader, SaveWriter, Types};

use crate::flow::SavedFlow;
use crate::{Flow, Game, Result, Time};

const MAX_WORLDS: usize = 1000;
/// Any more are loaded when the save is.
const MOST_SCENES_AHEAD: usize = 1000;
/// No game runs this long, and one that had would soon overflow.
const MAX_STEPS: u64 = 1 << 62;

#[derive(Reflect, Default)]
struct SavedGame {
    tick_rate: u32,
    /// The main one first, and the rest by name.
    worlds: Vec<SavedWorld>,
}

/// The runtime's own state in one world.
#[derive(Reflect, Default)]
pub(crate) struct SavedWorld {
    name: String,
    steps: u64,
    random: Rng,
    flow: SavedFlow,
}

impl SavedWorld {
    pub(crate) fn of(name: &str, world: &World) -> Self {
        Self {
            name: name.to_owned(),
            steps: world.singleton::<Time>().map_or(0, |time| time.steps),
            random: world.singleton().cloned().unwrap_or_default(),
            flow: SavedFlow::of(world),
        }
    }
}

/// The scenes that loading a save will need; none if it is bad, which that will report.
pub(super) fn scenes_of(types: &Arc<Types>, bytes: &[u8]) -> Vec<String> {
    let game = SaveReader::new(types, bytes).and_then(|mut reader| reader.value::<SavedGame>());
    let worlds = game.iter().flat_map(|game| &game.worlds);
    let paths: BTreeSet<_> = worlds.flat_map(|world| world.flow.scene_paths()).collect();
    paths.into_iter().take(MOST_SCENES_AHEAD).map(str::to_owned).collect()
}

/// A save that has been found sound, with its scenes and resources loaded.
pub(super) struct ReadSave(Vec<ReadWorld>);

struct ReadWorld {
    time: Time,
    random: Rng,
    flow: Flow,
    resources: Resources,
    prefabs: Prefabs,
    content: LoadedWorld,
}

impl Game {
    pub(super) fn write_save(&self) -> Result<(Vec<u8>, Vec<String>), SaveError> {
        let mut writer = SaveWriter::new(&self.types);
        let worlds = self.worlds().map(|(name, world)| SavedWorld::of(name, world)).collect();
        writer.value(&SavedGame { tick_rate: self.settings.tick_rate.get(), worlds })?;
        self.worlds().try_for_each(|(_, world)| writer.world(world, &self.stages.schedule))?;
        writer.finish()
    }

    /// Changes no world. Returns what is lost, too.
    pub(super) fn read_save(&mut self, bytes: &[u8]) -> Result<(ReadSave, Vec<String>)> {
        let types = self.types.clone();
        let mut reader = SaveReader::new(&types, bytes)?;
        let SavedGame { tick_rate, worlds: saved } = reader.value()?;
        let names: BTreeSet<_> = saved.iter().map(|world| world.name.as_str()).collect();
        if saved.len() > MAX_WORLDS {
            return Err(SaveError::Limit(format!("it has over {MAX_WORLDS} worlds")).into());
        } else if names.len() < saved.len() || !names.contains(Flow::MAIN) {
            return Err(SaveError::Damaged("a world is missing, or there twice".into()).into());
        }

        let (rate, mut worlds, mut lost) = (self.settings.tick_rate.get(), Vec::new(), Vec::new());
        if rate != tick_rate {
            lost.push(format!("a second had {tick_rate} ticks and now has {rate}, so what is counted in ticks is off"));
        }
        for SavedWorld { name, steps, random, flow } in saved {
            let steps = (u128::from(steps) * u128::from(rate)).checked_div(tick_rate.into());
            let steps = steps.filter(|&steps| steps < MAX_STEPS.into());
            let time = self
                .clock
                .time(steps.ok_or(SaveError::Damaged("its time is out of range".into()))? as u64);
            let content = reader.world()?;
            let (flow, resources, prefabs) =
                self.prepare_flow(&name, flow, reader.take_resources(), &mut lost)?;
            worlds.push(ReadWorld { time, random, flow, resources, prefabs, content });
        }
        lost.extend(reader.losses().map(str::to_owned));
        Ok((ReadSave(worlds), lost))
    }

    pub(super) fn replace_worlds(&mut self, ReadSave(worlds): ReadSave) {
        let shown = self.worlds.shown();
        if let Some(read) = worlds.iter().find(|read| *read.flow.name() == *shown.name) {
            read.content.relink(&shown.world, &mut self.presentation);
        }
        let open = self.worlds.iter().map(|it| it.name.clone());
        let closing = open.filter(|name| worlds.iter().all(|read| *read.flow.name() != **name));
        closing.collect::<Vec<_>>().iter().for_each(|name| _ = self.worlds.remove(name));

        let defaults = self.furniture.singletons.defaults();
        for ReadWorld { time, random, flow, resources, prefabs, content } in worlds {
            let name = flow.name().to_owned();
            if self.worlds.get(&name).is_none() {
                let blank = self.blank_world(&name);
                self.worlds.insert(blank);
            }
            let Some(world) = self.worlds.get_mut(&name) else { continue };
            world.insert_singleton(time);
            world.insert_singleton(random);
            world.insert_singleton(flow);
            world.insert_singleton(resources);
            world.insert_singleton(prefabs);
            for error in content.replace(world, &self.stages.schedule, &defaults) {
                self.stages.fault(format!("after a save was loaded: {error}"));
            }
        }
    }
}
