//! Watches a game's files on disk, and has those that are saved reloaded.

use windback_resources::Watcher;

use crate::Game;

#[derive(Default)]
pub(super) enum Watch {
    #[default]
    Unstarted,
    Started(Box<Watcher>),
    Impossible,
}

impl Game {
    pub(super) fn watch_files(&mut self) {
        let mut watcher = match std::mem::replace(&mut self.hot_reload.watch, Watch::Impossible) {
            Watch::Started(watcher) => watcher,
            Watch::Impossible => return,
            Watch::Unstarted => {
                let Some(locate) = self.loads.loader.locate.clone() else { return };
                match Watcher::new(move |path| locate(path)) {
                    Ok(watcher) => Box::new(watcher),
                    Err(error) => return tracing::warn!("files cannot be watched: {error}"),
                }
            }
        };
        let texts = self.scene_files().map(|(_, file)| file).chain(self.input_maps());
        texts.for_each(|path| watcher.watch(path));
        for (scene, files) in &self.hot_reload.unopened {
            files.iter().chain([scene]).for_each(|path| watcher.watch(path));
        }
        watcher.follow(&self.loads.loader.resources);
        self.reload(watcher.changed().iter().map(String::as_str));
        self.hot_reload.watch = Watch::Started(watcher);
    }
}
