//! Describing a window.

use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::window::{Fullscreen, WindowAttributes};

/// The longest side that X11 can address, and more than any GPU draws.
const MAX_SIDE: u32 = i16::MAX as u32;

/// Describes the window to open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WindowDesc {
    title: String,
    size: (u32, u32),
    physical: bool,
    resizable: bool,
    fullscreen: bool,
}

impl WindowDesc {
    /// A resizable window of 1280x720 logical pixels. On the web it is a canvas, added to the page.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            size: (1280, 720),
            physical: false,
            resizable: true,
            fullscreen: false,
        }
    }

    /// Sets what its title bar says.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets the size in logical pixels, which the display's scale multiplies.
    #[must_use]
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: (width, height), physical: false, ..self }
    }

    /// Sets the size in physical pixels, whatever the display's scale.
    #[must_use]
    pub fn physical_size(self, width: u32, height: u32) -> Self {
        Self { size: (width, height), physical: true, ..self }
    }

    /// Sets whether the user can resize it.
    #[must_use]
    pub fn resizable(self, resizable: bool) -> Self {
        Self { resizable, ..self }
    }

    /// Sets whether it starts out covering its monitor.
    #[must_use]
    pub fn fullscreen(self, fullscreen: bool) -> Self {
        Self { fullscreen, ..self }
    }

    pub(crate) fn attributes(&self) -> WindowAttributes {
        let size = possible_size(self.size.0, self.size.1);
        let size: Size = if self.physical {
            size.into()
        } else {
            LogicalSize::new(size.width, size.height).into()
        };
        let attributes = WindowAttributes::default()
            .with_title(possible_title(&self.title))
            .with_inner_size(size)
            .with_resizable(self.resizable)
            .with_fullscreen(self.fullscreen.then_some(Fullscreen::Borderless(None)));
        #[cfg(target_arch = "wasm32")]
        let attributes =
            winit::platform::web::WindowAttributesExtWebSys::with_append(attributes, true);
        attributes
    }
}

/// X11 takes a side of zero as a fatal error.
pub(crate) fn possible_size(width: u32, height: u32) -> PhysicalSize<u32> {
    PhysicalSize::new(width.clamp(1, MAX_SIDE), height.clamp(1, MAX_SIDE))
}

/// Titles become C strings.
pub(crate) fn possible_title(title: &str) -> String {
    title.replace('\0', " ")
}
