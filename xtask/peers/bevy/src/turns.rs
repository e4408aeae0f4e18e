//! Holds Bevy's own loop at the start of a frame until the suite asks for one.

use std::sync::mpsc;

use bevy::prelude::*;
use bevy::render::render_resource::{PipelineCache, PollType};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::render::{Render, RenderApp, RenderSystems};
use peers_drawing::{Threads, Turns};

pub fn add(app: &mut App, driver: Threads, picture: String) {
    let (sender, receiver) = mpsc::channel();
    let report = move |pipelines: Res<PipelineCache>| {
        _ = sender.send(pipelines.waiting_pipelines().next().is_none());
    };
    app.sub_app_mut(RenderApp).add_systems(Render, report.in_set(RenderSystems::PostCleanup));

    let receiver = std::sync::Mutex::new(receiver);
    let (mut turns, mut unanswered, mut picture) = (Turns::default(), 0, Some(picture));
    turns.driver = driver;
    // It takes the whole world so as to sleep on the main thread, and not on one of the pool's.
    app.add_systems(First, move |world: &mut World| {
        if picture.is_none() {
            return;
        }
        let goes_on = turns.wait(|| {
            let rendered = receiver.lock().expect("nothing else locks it");
            let last = rendered.iter().take(std::mem::take(&mut unanswered)).last();
            let device = world.resource::<RenderDevice>();
            device.poll(PollType::wait_indefinitely()).expect("the GPU should finish");
            last == Some(true)
        });
        unanswered += 1;
        if let Some(path) = picture.take_if(|_| !goes_on) {
            world.spawn(Screenshot::primary_window()).observe(save_to_disk(path)).observe(
                |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
                    exit.write(AppExit::Success);
                },
            );
        }
    });
}
