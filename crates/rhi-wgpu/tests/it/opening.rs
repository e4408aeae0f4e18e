//! Choosing an API, and failing to.

use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle,
};
use windback_rhi::{Capabilities, ErrorKind};
use windback_rhi_wgpu::{Api, DeviceDesc, OpenError};

#[test]
fn an_api_is_written_and_parsed_by_its_name() {
    let names: Vec<String> = Api::ALL.iter().map(Api::to_string).collect();
    assert_eq!(names, ["auto", "gl", "metal", "dx12", "vulkan"]);
    for api in Api::ALL {
        assert_eq!(api.name().to_uppercase().parse(), Ok(*api));
    }
    let error = "glide".parse::<Api>().unwrap_err().to_string();
    assert_eq!(error, r#""glide" is not a graphics API; use auto, gl, vulkan, metal or dx12"#);
}

#[test]
fn auto_is_opengl_off_screen_at_the_floor() {
    let mut device = DeviceDesc::default().open_blocking().unwrap();
    let (found, floor) = (device.capabilities(), Capabilities::default());
    assert_eq!(found.backend, "gl");
    assert!(!found.adapter.is_empty() && found.max_texture_size >= floor.max_texture_size);
    assert_eq!(device.acquire_frame().unwrap_err().kind(), ErrorKind::NoSurface);
}

#[test]
fn the_floor_is_what_wgpu_says_of_webgl2() {
    let (floor, webgl2) = (Capabilities::default(), wgpu::Limits::downlevel_webgl2_defaults());
    assert_eq!(floor.max_texture_size, webgl2.max_texture_dimension_2d);
    assert_eq!(floor.max_texture_layers, webgl2.max_texture_array_layers);
    assert_eq!(floor.max_buffer_size, webgl2.max_buffer_size);
    assert_eq!(u64::from(floor.max_uniform_size), webgl2.max_uniform_buffer_binding_size);
    assert_eq!(floor.uniform_alignment, webgl2.min_uniform_buffer_offset_alignment);
    assert_eq!(floor.max_uniforms, webgl2.max_uniform_buffers_per_shader_stage);
    assert_eq!(floor.max_textures, webgl2.max_sampled_textures_per_shader_stage);
    assert_eq!(floor.max_vertex_buffers, webgl2.max_vertex_buffers);
    assert_eq!(floor.max_vertex_attributes, webgl2.max_vertex_attributes);
    assert_eq!(floor.max_varyings, webgl2.max_inter_stage_shader_variables);
    assert_eq!(floor.max_color_targets, webgl2.max_color_attachments);
}

#[test]
#[cfg(target_os = "linux")]
fn an_api_of_another_platform_is_named_with_those_that_there_are() {
    let error = DeviceDesc::new(Api::Dx12).open_blocking().unwrap_err();
    assert_eq!(error, OpenError::NotBuiltIn(Api::Dx12));
    assert!(error.to_string().ends_with("it has: gl, vulkan"), "{error}");
}

#[test]
fn a_window_that_is_gone_is_an_error() {
    struct Gone;
    impl HasWindowHandle for Gone {
        fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
            Err(HandleError::Unavailable)
        }
    }
    impl HasDisplayHandle for Gone {
        fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
            Err(HandleError::Unavailable)
        }
    }
    let error = DeviceDesc::default().window(Gone, 64, 64).open_blocking().unwrap_err();
    assert!(error.to_string().contains("gl: it cannot draw into this window"), "{error}");
}

/// Runs `check` in a copy of this process whose driver loaders see only what `hide` leaves them.
#[cfg(target_os = "linux")]
fn without_drivers(test: &str, hide: &[&str], check: impl FnOnce()) {
    const INSIDE: &str = "WINDBACK_TEST_WITHOUT_DRIVERS";
    if std::env::var_os(INSIDE).is_some() {
        return check();
    }
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    child
        .args(["--exact", test])
        .env(INSIDE, "1")
        .envs(hide.iter().map(|name| (name, "/nonexistent.json")));
    let output = child.output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && text.contains("1 passed"), "{text}");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_driver_the_error_says_what_to_install() {
    let hide = ["__EGL_VENDOR_LIBRARY_FILENAMES", "VK_ICD_FILENAMES", "VK_DRIVER_FILES"];
    without_drivers("opening::with_no_driver_the_error_says_what_to_install", &hide, || {
        let error = DeviceDesc::default().open_blocking().unwrap_err().to_string();
        for words in ["gl: no driver", "libegl1", "vulkan: no driver", "mesa-vulkan-drivers"] {
            assert!(error.contains(words), "{error}");
        }
    });
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_opengl_auto_is_vulkan() {
    without_drivers(
        "opening::with_no_opengl_auto_is_vulkan",
        &["__EGL_VENDOR_LIBRARY_FILENAMES"],
        || {
            assert_eq!(
                DeviceDesc::default().open_blocking().unwrap().capabilities().backend,
                "vulkan"
            );
        },
    );
}
