//! The loop.

use std::time::Duration;

use windback_input::RawEvent;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use crate::error::cause;
use crate::typing::Typing;
use crate::{Error, Event, Handler, Window, WindowDesc, display, translate};

/// A hidden window has no vsync to wait for, and would otherwise spin a core.
const HIDDEN_FRAME: Duration = Duration::from_millis(16);

/// Opens a window and calls `handler` until it closes.
///
/// On the web it returns at once, the loop runs on in the browser, and a later error is logged. A
/// process can call it once; on macOS, only from the main thread.
pub fn run<H: Handler>(desc: WindowDesc, handler: H) -> Result<(), H::Error> {
    let event_loop = display::connect()?;
    let runner = Runner {
        desc,
        handler: Some(handler),
        window: None,
        reported_size: (0, 0),
        typing: Typing::default(),
        result: Ok(()),
    };

    #[cfg(target_arch = "wasm32")]
    {
        winit::platform::web::EventLoopExtWebSys::spawn_app(event_loop, runner);
        Ok(())
    }
    #[cfg(not(target_arch = "wasm32"))]
    {
        let mut runner = runner;
        let ended = event_loop.run_app(&mut runner);
        runner.result?;
        Ok(ended.map_err(|error| Error::System(cause(&error)))?)
    }
}

struct Runner<H: Handler> {
    desc: WindowDesc,
    /// `None` once the loop has ended.
    handler: Option<H>,
    /// `Some` from when the handler has accepted it until the loop ends.
    window: Option<Window>,
    reported_size: (u32, u32),
    typing: Typing,
    result: Result<(), H::Error>,
}

impl<H: Handler> Runner<H> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), H::Error> {
        let raw = event_loop.create_window(self.desc.attributes());
        let window = Window::new(raw.map_err(|error| Error::System(cause(&error)))?);
        self.reported_size = window.size();
        if let Some(handler) = &mut self.handler {
            handler.opened(&window)?;
        }
        self.window = Some(window);
        Ok(())
    }

    /// Calls the handler, unless the window is on its way out.
    fn call(
        &mut self,
        event_loop: &ActiveEventLoop,
        callback: impl FnOnce(&mut H, &Window) -> Result<(), H::Error>,
    ) {
        let (Some(handler), Some(window)) = (&mut self.handler, &self.window) else { return };
        if self.result.is_ok() && !window.state().closing {
            self.result = callback(handler, window);
        }
        if self.result.is_err() || window.state().closing {
            event_loop.exit();
        }
    }

    fn send(&mut self, event_loop: &ActiveEventLoop, event: Event) {
        self.call(event_loop, |handler, window| handler.event(window, event));
    }

    fn frame(&mut self, event_loop: &ActiveEventLoop) {
        let Some((width, height)) = self.window.as_ref().map(Window::size) else { return };
        if std::mem::replace(&mut self.reported_size, (width, height)) != (width, height) {
            self.send(event_loop, Event::Resized { width, height });
        }
        self.call(event_loop, H::frame);
    }
}

impl<H: Handler> ApplicationHandler for Runner<H> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() && self.result.is_ok() {
            self.result = self.open(event_loop);
        }
        self.call(event_loop, |_, _| Ok(()));
        if self.result.is_err() {
            event_loop.exit();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = self.window.clone() else { return };
        match event {
            WindowEvent::RedrawRequested => self.frame(event_loop),
            WindowEvent::Resized(size) => window.state().size = size.into(),
            WindowEvent::Occluded(occluded) => window.state().occluded = occluded,
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                let scale = scale_factor as f32;
                let before = std::mem::replace(&mut window.state().scale, scale);
                if before != scale {
                    self.send(event_loop, Event::ScaleChanged(scale));
                }
            }
            WindowEvent::Focused(focused) => {
                let before = std::mem::replace(&mut window.state().focused, focused);
                if before != focused {
                    if window.is_cursor_captured() {
                        window.apply_capture();
                    }
                    self.send(
                        event_loop,
                        if focused {
                            Event::FocusGained
                        } else {
                            Event::Input(RawEvent::FocusLost)
                        },
                    );
                }
            }
            WindowEvent::CloseRequested => self.call(event_loop, |handler, window| {
                window.close();
                handler.event(window, Event::CloseRequested)
            }),
            WindowEvent::Destroyed => {
                window.state().destroyed = true;
                window.close();
                event_loop.exit();
            }
            other => {
                let input = translate::input(&other, window.scale());
                // A browser grants the cursor only in answer to a click.
                if matches!(input, Some(RawEvent::MouseButton { pressed: true, .. }))
                    && window.is_cursor_captured()
                {
                    window.apply_capture();
                }
                for input in input.into_iter().chain(self.typing.read(&other)) {
                    self.send(event_loop, Event::Input(input));
                }
            }
        }
    }

    fn device_event(&mut self, event_loop: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && self.window.as_ref().is_some_and(Window::is_focused)
        {
            self.send(
                event_loop,
                Event::Input(RawEvent::MouseMotion { delta: translate::vector(x, y) }),
            );
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.frame(event_loop);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = &self.window else { return };
        let (width, height) = window.size();
        let hidden = width == 0 || height == 0 || window.state().occluded;
        if hidden && !cfg!(target_arch = "wasm32") {
            if event_loop.control_flow() == ControlFlow::Wait {
                event_loop.set_control_flow(ControlFlow::wait_duration(HIDDEN_FRAME));
            }
        } else if let Some(raw) = window.raw() {
            raw.request_redraw();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The handler goes first: its graphics device must not outlive the window or the display.
        let window = self.window.take();
        if let Some(mut handler) = self.handler.take()
            && window.is_some()
        {
            match (&self.result, handler.closed()) {
                (Err(_), Err(later)) => tracing::error!("{later}"),
                (Ok(()), closed) => self.result = closed,
                (Err(_), Ok(())) => {}
            }
        }
        drop(window);
        if let (Err(error), true) = (&self.result, cfg!(target_arch = "wasm32")) {
            tracing::error!("{error}");
        }
    }
}
