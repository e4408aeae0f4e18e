//! Where the mix goes.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use kira::backend::{Backend, Renderer};
use kira::sound::{Sound, SoundData};
use kira::{AudioManager, AudioManagerSettings};

use crate::mix::{BLOCK, Desk, Graph};

pub(crate) enum Output {
    Buffer(Box<AudioManager<OnDemand>>),
    #[cfg(feature = "device")]
    Device {
        /// The stream lasts as long as this does.
        _manager: Box<AudioManager<kira::backend::cpal::CpalBackend>>,
    },
    Silent,
}

/// A back end that mixes when it is asked to.
pub(crate) struct OnDemand(Option<Renderer>);

impl Backend for OnDemand {
    type Settings = u32;
    type Error = Infallible;

    fn setup(rate: u32, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

impl SoundData for Graph {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

fn start<B: Backend>(
    backend_settings: B::Settings,
    desk: &Arc<Mutex<Desk>>,
) -> Result<Box<AudioManager<B>>, B::Error> {
    let mut manager = AudioManager::new(AudioManagerSettings {
        capacities: kira::Capacities::default(),
        main_track_builder: kira::track::MainTrackBuilder::new(),
        internal_buffer_size: BLOCK,
        backend_settings,
    })?;
    // A new manager has room for it.
    _ = manager.play(Graph::new(desk.clone()));
    Ok(Box::new(manager))
}

impl Output {
    pub(crate) fn buffer(rate: u32, desk: &Arc<Mutex<Desk>>) -> Self {
        let Ok(manager) = start(rate, desk);
        Self::Buffer(manager)
    }

    pub(crate) fn render(&mut self, frames: &mut [[f32; 2]]) {
        if let Self::Buffer(manager) = self
            && let OnDemand(Some(renderer)) = manager.backend_mut()
        {
            renderer.on_start_processing();
            renderer.process(frames.as_flattened_mut(), 2);
        } else {
            frames.fill([0.0; 2]);
        }
    }

    /// The system's default device and its sample rate, or why there is none.
    #[cfg(all(feature = "device", not(target_os = "linux")))]
    pub(crate) fn device(desk: &Arc<Mutex<Desk>>) -> Result<(Self, u32), String> {
        Self::open(desk)
    }

    /// The system's default device and its sample rate, or why there is none.
    #[cfg(all(feature = "device", target_os = "linux"))]
    pub(crate) fn device(desk: &Arc<Mutex<Desk>>) -> Result<(Self, u32), String> {
        // ALSA prints its troubles unless the thread has a handler, and a handler cannot be taken off.
        let quietly = || {
            let said = alsa::Output::local_error_handler();
            Self::open(desk).map_err(|error| {
                let said = said.map(|it| it.borrow().to_string()).unwrap_or_default();
                match said.lines().next().and_then(|line| line.split_once(": ")) {
                    Some((_, first)) => format!("ALSA: {first}"),
                    None => error,
                }
            })
        };
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().spawn_scoped(scope, quietly);
            let opened = thread.map_err(|error| error.to_string())?.join();
            opened.unwrap_or_else(|_| Err("its driver failed".into()))
        })
    }

    #[cfg(feature = "device")]
    fn open(desk: &Arc<Mutex<Desk>>) -> Result<(Self, u32), String> {
        use kira::backend::cpal::cpal::traits::{DeviceTrait, HostTrait};
        use kira::backend::cpal::{CpalBackendSettings, cpal};

        let device = cpal::default_host().default_output_device().ok_or("the system has none")?;
        let config = device.default_output_config().map_err(|error| error.to_string())?.config();
        let rate = config.sample_rate;
        // With no device named, kira looks for a new default twice a second. ALSA's default follows
        // the player's choice by itself, and looking would open it again each time.
        let device = cfg!(target_os = "linux").then_some(device);
        let manager = start(CpalBackendSettings { device, config: Some(config) }, desk);
        let manager = manager.map_err(|error: kira::backend::cpal::Error| error.to_string())?;
        Ok((Self::Device { _manager: manager }, rate))
    }
}
