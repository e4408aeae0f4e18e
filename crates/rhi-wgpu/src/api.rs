//! Choosing a graphics API.

use std::fmt;
use std::str::FromStr;

/// A graphics API. As text it is `auto`, `gl`, `vulkan`, `metal` or `dx12`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Api {
    /// OpenGL where it works, and otherwise the platform's own API. The choice is logged.
    #[default]
    Auto,
    /// OpenGL 3.3, OpenGL ES 3.0 or WebGL2; the cargo feature `gl`.
    Gl,
    /// Vulkan; the cargo feature `vulkan`.
    Vulkan,
    /// Metal; always there on Apple's platforms.
    Metal,
    /// Direct3D 12; the cargo feature `dx12`.
    Dx12,
}

impl Api {
    /// Every choice. After `Auto` itself, this is the order in which `Auto` tries them.
    pub const ALL: &'static [Self] = &[Self::Auto, Self::Gl, Self::Metal, Self::Dx12, Self::Vulkan];

    /// The choice as text.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Gl => "gl",
            Self::Vulkan => "vulkan",
            Self::Metal => "metal",
            Self::Dx12 => "dx12",
        }
    }

    /// Whether this program was built with the API. The machine may still lack a driver for it.
    pub fn is_built_in(self) -> bool {
        wgpu::Instance::enabled_backend_features().intersects(self.backends())
    }

    pub(crate) fn backends(self) -> wgpu::Backends {
        use wgpu::Backends as B;
        match self {
            Self::Auto => B::GL | B::VULKAN | B::METAL | B::DX12,
            Self::Gl => B::GL,
            Self::Vulkan => B::VULKAN,
            Self::Metal => B::METAL,
            Self::Dx12 => B::DX12,
        }
    }

    /// What to do when the API is built in and does not work.
    pub(crate) fn remedy(self) -> &'static str {
        match self {
            _ if cfg!(target_arch = "wasm32") => {
                "use a browser with WebGL2, and turn on its hardware acceleration"
            }
            Self::Gl if cfg!(target_os = "linux") => {
                "install your GPU's OpenGL driver, or Mesa, which also draws with no GPU \
                 (Debian and Ubuntu: libegl1 libgl1-mesa-dri; Fedora: mesa-libEGL mesa-dri-drivers; \
                 Arch: mesa)"
            }
            Self::Vulkan if cfg!(target_os = "linux") => {
                "install your GPU's Vulkan driver, or Mesa's, which also draws with no GPU \
                 (Debian and Ubuntu: libvulkan1 mesa-vulkan-drivers; Fedora: vulkan-loader \
                 mesa-vulkan-drivers; Arch: vulkan-icd-loader vulkan-swrast)"
            }
            _ => "install the latest driver from your GPU's maker",
        }
    }
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Text that names no [`Api`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a graphics API; use auto, gl, vulkan, metal or dx12")]
pub struct ParseApiError(String);

impl FromStr for Api {
    type Err = ParseApiError;

    fn from_str(text: &str) -> Result<Self, ParseApiError> {
        let found = Self::ALL.iter().find(|api| api.name().eq_ignore_ascii_case(text));
        found.copied().ok_or_else(|| ParseApiError(text.to_owned()))
    }
}
