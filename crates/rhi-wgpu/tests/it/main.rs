//! Pictures with known values, drawn on OpenGL and on Vulkan. They fail without a driver for each.

/// Runs each named `fn(&mut Rig)` as one test on each API, each with a device of its own.
macro_rules! on_each_api {
    ($($test:ident),* $(,)?) => {
        on_each_api!(@ gl Gl $($test)*);
        #[cfg(not(target_vendor = "apple"))]
        on_each_api!(@ vulkan Vulkan $($test)*);
    };
    (@ $module:ident $api:ident $($test:ident)*) => {
        mod $module {
            $(#[test]
            fn $test() {
                super::$test(&mut crate::rig::Rig::new(windback_rhi_wgpu::Api::$api));
            })*
        }
    };
}

mod depth;
mod geometry;
mod lifetime;
mod opening;
mod output;
mod rig;
mod sampling;
mod transfer;
