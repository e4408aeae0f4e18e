//! wgpu's device and queue, with its errors caught and turned into the RHI's.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use windback_rhi::ErrorKind;
use windback_rhi::backend::{BackendError, BackendResult};

pub(crate) struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    failure: Failure,
}

/// The first error since the last check. A lost device outranks any other, and is never cleared.
#[derive(Clone, Default)]
struct Failure(Arc<Mutex<Option<BackendError>>>);

impl Failure {
    fn lock(&self) -> MutexGuard<'_, Option<BackendError>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Gpu {
    pub(crate) fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let failure = Failure::default();
        // wgpu calls these before the call at fault returns. Without them, it panics.
        let sink = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            let kind = match error {
                wgpu::Error::OutOfMemory { .. } => ErrorKind::OutOfMemory,
                wgpu::Error::Validation { .. } | wgpu::Error::Internal { .. } => ErrorKind::Backend,
            };
            sink.lock()
                .get_or_insert_with(|| BackendError::new(kind, one_line(&error.to_string())));
        }));
        let sink = failure.clone();
        device.set_device_lost_callback(move |_, message| *sink.lock() = Some(lost(&message)));
        Self { device, queue, failure }
    }

    /// Whether wgpu has reported an error since the last check.
    pub(crate) fn check(&self) -> BackendResult {
        let mut failure = self.failure.lock();
        match &*failure {
            Some(error) if error.kind == ErrorKind::DeviceLost => Err(error.clone()),
            _ => failure.take().map_or(Ok(()), Err),
        }
    }

    /// Passes on what wgpu has just made, unless making it failed.
    pub(crate) fn checked<T>(&self, made: T) -> BackendResult<T> {
        self.check().map(|()| made)
    }

    pub(crate) fn wait(&self) -> BackendResult {
        self.check()?;
        // A browser cannot wait.
        let how = if cfg!(target_arch = "wasm32") {
            wgpu::PollType::Poll
        } else {
            wgpu::PollType::wait_indefinitely()
        };
        // This is the one call in which wgpu panics, handler or none, if the device is lost meanwhile.
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(how))) {
            Ok(Ok(_)) => self.check(),
            Ok(Err(error)) => Err(BackendError::new(ErrorKind::Backend, error.to_string())),
            Err(_) => Err(lost("the driver failed while the GPU was waited for")),
        }
    }
}

fn lost(cause: &str) -> BackendError {
    BackendError::new(ErrorKind::DeviceLost, format!("the GPU was lost: {cause}"))
}

/// wgpu writes a chain of causes as an indented tree under two headings.
fn one_line(report: &str) -> String {
    let lines = report.lines().map(str::trim);
    let lines = lines.filter(|line| !["", "Validation Error", "Caused by:"].contains(line));
    lines.collect::<Vec<_>>().join(": ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gpu() -> Gpu {
        let mut desc = wgpu::InstanceDescriptor::new_without_display_handle();
        desc.backends = wgpu::Backends::GL;
        let adapter = wgpu::Instance::new(desc).request_adapter(&Default::default());
        let adapter = pollster::block_on(adapter).expect("an OpenGL driver");
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
        let desc = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&desc)).unwrap();
        Gpu::new(device, queue)
    }

    #[test]
    fn a_lost_device_fails_every_later_call() {
        let gpu = gpu();
        assert_eq!(gpu.wait(), Ok(()));
        gpu.device.destroy();
        for _ in 0..2 {
            assert_eq!(gpu.wait().unwrap_err().kind, ErrorKind::DeviceLost);
            assert_eq!(gpu.check().unwrap_err().kind, ErrorKind::DeviceLost);
        }
    }
}
