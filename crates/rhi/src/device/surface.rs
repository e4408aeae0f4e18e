//! The window's frames.

use super::Device;
use crate::error::{Checked, ensure, fail};
use crate::{Format, Frame, Result, TextureDesc};

impl Device {
    /// The format of the window's frames, or `None` if the device is off-screen.
    pub fn surface_format(&self) -> Option<Format> {
        self.backend.surface_format()
    }

    /// Gives the window's size in physical pixels, from the next frame on. While a side is zero,
    /// frames are skipped. Off-screen, it does nothing.
    pub fn resize_surface(&mut self, width: u32, height: u32) {
        if self.surface_format().is_some() {
            let most = self.capabilities.max_texture_size;
            self.backend.resize_surface(width.min(most), height.min(most));
        }
    }

    /// Sets whether presenting waits for the display, from the next frame on. Off-screen, it does
    /// nothing.
    pub fn set_vsync(&mut self, vsync: bool) {
        if self.surface_format().is_some() {
            self.backend.set_vsync(vsync);
        }
    }

    /// The window's next picture, to draw into and then [`present`](Self::present).
    ///
    /// `None` is no failure: the window has no size, is hidden, or has just changed. Skip drawing,
    /// and ask again next frame.
    pub fn acquire_frame(&mut self) -> Result<Option<Frame>> {
        self.acquire().map_err(|fault| fault.in_call("acquire_frame"))
    }

    fn acquire(&mut self) -> Checked<Option<Frame>> {
        let Some(format) = self.surface_format() else {
            fail!(NoSurface, "", "the device was made without a window; draw into a texture");
        };
        ensure!(self.frame.is_none(), FrameOrder, "", "the last frame has not been presented");
        let desc = |width, height| TextureDesc::new("window", format, width, height).target();
        let texture = self.textures.insert(desc(0, 0));
        let size = self.backend.acquire_frame(texture);
        let Ok(Some((width, height))) = size else {
            self.textures.remove(texture)?;
            return Ok(size.map(|_| None)?);
        };
        self.textures.replace(texture, desc(width, height));
        self.frame = Some(texture);
        Ok(Some(Frame { texture, format, width, height }))
    }

    /// Shows the acquired frame, with what was submitted to it.
    pub fn present(&mut self) -> Result<()> {
        self.show().map_err(|fault| fault.in_call("present"))
    }

    fn show(&mut self) -> Checked {
        let Some(texture) = self.frame.take() else {
            fail!(FrameOrder, "", "no frame has been acquired");
        };
        self.textures.remove(texture)?;
        Ok(self.backend.present(texture)?)
    }
}
