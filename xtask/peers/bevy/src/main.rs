//! Bevy's side of the render suite, which starts it as `peers-bevy SCENE PICTURE [OPTION]...`.

mod options;
mod scene;
mod swarm;
mod turns;

use bevy::app::{TaskPoolOptions, TerminalCtrlCHandlerPlugin};
use bevy::light::cluster::GlobalClusterSettings;
use bevy::log::{Level, LogPlugin};
use bevy::pbr::DefaultOpaqueRendererMethod;
use bevy::prelude::*;
use bevy::render::batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::{Backends, InstanceFlags, WgpuSettings};
use bevy::render::{RenderApp, RenderPlugin, RenderStartup, init_gpu_resource};
use bevy::tasks::available_parallelism;
use bevy::transform::systems::StaticTransformOptimizations;
use bevy::window::{PresentMode, WindowResolution};
use bevy::winit::WinitSettings;
use options::Options;
use peers_drawing::{SIZE, Threads};

fn main() -> Result<AppExit, String> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [scene, picture, options @ ..] = &arguments[..] else {
        return Err("usage: SCENE PICTURE [OPTION]...".into());
    };
    let (scene, options) = (peers_drawing::Scene::named(scene)?, Options::parse(options)?);

    // Bevy's own threads start first, so that those which follow are the driver's.
    let mut pools = TaskPoolOptions::default();
    if options.all_cores {
        pools.compute.min_threads = available_parallelism();
    }
    pools.create_default_pools();
    let mut app = App::new();
    let (driver, ()) = Threads::started_by(|| _ = app.add_plugins(plugins(options)));

    app.insert_resource(WinitSettings::continuous());
    if options.deferred {
        app.insert_resource(DefaultOpaqueRendererMethod::deferred());
    }
    if options.no_static_trees {
        app.insert_resource(StaticTransformOptimizations::Disabled);
    }
    if options.cpu_clusters {
        app.add_systems(Startup, |mut it: ResMut<GlobalClusterSettings>| it.gpu_clustering = None);
    }
    if options.cpu_instances {
        // `PbrPlugin`'s own switch for this draws nothing on a device that has compute shaders.
        const NONE: GpuPreprocessingSupport =
            GpuPreprocessingSupport { max_supported_mode: GpuPreprocessingMode::None };
        let deny = |mut support: ResMut<GpuPreprocessingSupport>| *support = NONE;
        let deny = deny.after(init_gpu_resource::<GpuPreprocessingSupport>);
        app.sub_app_mut(RenderApp).insert_resource(NONE).add_systems(RenderStartup, deny);
    }
    match scene.swarm {
        Some(swarm) => swarm::add(&mut app, swarm, options),
        None => scene::add(&mut app, scene, options),
    }
    turns::add(&mut app, driver, picture.clone());
    Ok(app.run())
}

fn plugins(options: Options) -> impl PluginGroup {
    let window = Window {
        resolution: WindowResolution::new(SIZE[0], SIZE[1]).with_scale_factor_override(1.0),
        present_mode: PresentMode::AutoNoVsync,
        resizable: false,
        ..default()
    };
    let wgpu = WgpuSettings {
        backends: Some(Backends::VULKAN),
        instance_flags: InstanceFlags::empty(),
        ..default()
    };
    let plugins = DefaultPlugins
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(RenderPlugin {
            render_creation: wgpu.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<TerminalCtrlCHandlerPlugin>();
    if options.unpipelined { plugins.disable::<PipelinedRenderingPlugin>() } else { plugins }
}
