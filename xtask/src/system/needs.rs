//! What the engine needs of a Linux system, and what each distribution calls it.

/// Why something is needed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    /// Compiling the engine with its default features.
    Building,
    Drawing,
    Vulkan,
    X11,
    Wayland,
    /// Opening and driving windows where there is no display.
    Testing,
    WebAssembly,
}

/// A sign that something is installed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sign {
    /// A file in a library folder whose name starts so.
    Library(&'static str),
    /// A Vulkan driver's manifest whose name starts so.
    VulkanDriver(&'static str),
    Program(&'static str),
}

pub(super) struct Need {
    pub(super) purpose: Purpose,
    pub(super) what: &'static str,
    /// Any one is enough.
    pub(super) signs: &'static [Sign],
    /// In the order of [`INSTALLERS`].
    pub(super) packages: [&'static str; 4],
}

/// A package manager. Each is told to ask nothing: the user has already agreed.
pub(super) struct Installer {
    pub(super) program: &'static str,
    /// For one that does not fetch its package lists by itself.
    pub(super) refresh: Option<&'static str>,
    pub(super) install: &'static str,
}

pub(super) const INSTALLERS: [Installer; 4] = [
    Installer {
        program: "apt-get",
        refresh: Some("update"),
        install: "install -y --no-install-recommends",
    },
    Installer { program: "dnf", refresh: None, install: "install -y" },
    Installer { program: "pacman", refresh: None, install: "-S --needed --noconfirm" },
    Installer { program: "zypper", refresh: None, install: "--non-interactive install" },
];

pub(super) const NEEDS: &[Need] = &[
    Need {
        purpose: Purpose::Building,
        what: "libudev's development files, for gamepads",
        signs: &[Sign::Library("pkgconfig/libudev.pc")],
        packages: ["libudev-dev", "systemd-devel", "systemd-libs", "systemd-devel"],
    },
    Need {
        purpose: Purpose::Building,
        what: "ALSA's development files, for sound",
        signs: &[Sign::Library("pkgconfig/alsa.pc")],
        packages: ["libasound2-dev", "alsa-lib-devel", "alsa-lib", "alsa-devel"],
    },
    Need {
        purpose: Purpose::Building,
        what: "pkg-config",
        signs: &[Sign::Program("pkg-config")],
        packages: ["pkg-config", "pkgconf-pkg-config", "pkgconf", "pkg-config"],
    },
    Need {
        purpose: Purpose::Drawing,
        what: "EGL (libEGL.so.1)",
        signs: &[Sign::Library("libEGL.so.1")],
        packages: ["libegl1", "libglvnd-egl", "libglvnd", "libglvnd"],
    },
    Need {
        purpose: Purpose::Drawing,
        what: "an EGL driver (Mesa)",
        signs: &[Sign::Library("libEGL_")],
        packages: ["libegl-mesa0", "mesa-libEGL", "mesa", "Mesa-libEGL1"],
    },
    Need {
        purpose: Purpose::Drawing,
        what: "an OpenGL driver (Mesa)",
        signs: &[
            Sign::Library("dri/swrast_dri.so"),
            Sign::Library("libgallium"),
            Sign::Library("libEGL_nvidia"),
        ],
        packages: ["libgl1-mesa-dri", "mesa-dri-drivers", "mesa", "Mesa-dri"],
    },
    Need {
        purpose: Purpose::Vulkan,
        what: "the Vulkan loader (libvulkan.so.1)",
        signs: &[Sign::Library("libvulkan.so.1")],
        packages: ["libvulkan1", "vulkan-loader", "vulkan-icd-loader", "libvulkan1"],
    },
    Need {
        purpose: Purpose::Vulkan,
        what: "a Vulkan driver (Mesa's lavapipe)",
        signs: &[Sign::VulkanDriver("lvp_icd"), Sign::VulkanDriver("nvidia_icd")],
        packages: ["mesa-vulkan-drivers", "mesa-vulkan-drivers", "vulkan-swrast", "libvulkan_lvp"],
    },
    Need {
        purpose: Purpose::X11,
        what: "libX11-xcb",
        signs: &[Sign::Library("libX11-xcb.so.1")],
        packages: ["libx11-xcb1", "libX11-xcb", "libx11", "libX11-xcb1"],
    },
    Need {
        purpose: Purpose::X11,
        what: "libxkbcommon-x11",
        signs: &[Sign::Library("libxkbcommon-x11.so.0")],
        packages: [
            "libxkbcommon-x11-0",
            "libxkbcommon-x11",
            "libxkbcommon-x11",
            "libxkbcommon-x11-0",
        ],
    },
    Need {
        purpose: Purpose::X11,
        what: "libXcursor",
        signs: &[Sign::Library("libXcursor.so.1")],
        packages: ["libxcursor1", "libXcursor", "libxcursor", "libXcursor1"],
    },
    Need {
        purpose: Purpose::X11,
        what: "libXi",
        signs: &[Sign::Library("libXi.so.6")],
        packages: ["libxi6", "libXi", "libxi", "libXi6"],
    },
    Need {
        purpose: Purpose::Wayland,
        what: "libwayland-egl",
        signs: &[Sign::Library("libwayland-egl.so.1")],
        packages: ["libwayland-egl1", "libwayland-egl", "wayland", "libwayland-egl1"],
    },
    Need {
        purpose: Purpose::Wayland,
        what: "libxkbcommon",
        signs: &[Sign::Library("libxkbcommon.so.0")],
        packages: ["libxkbcommon0", "libxkbcommon", "libxkbcommon", "libxkbcommon0"],
    },
    Need {
        purpose: Purpose::Testing,
        what: "Xvfb",
        signs: &[Sign::Program("Xvfb")],
        packages: ["xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb", "xorg-x11-server-Xvfb"],
    },
    Need {
        purpose: Purpose::Testing,
        what: "xdotool",
        signs: &[Sign::Program("xdotool")],
        packages: ["xdotool"; 4],
    },
    Need {
        purpose: Purpose::WebAssembly,
        what: "Node.js",
        signs: &[Sign::Program("node")],
        packages: ["nodejs", "nodejs", "nodejs", "nodejs-default"],
    },
];
