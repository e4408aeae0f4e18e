//! What most games use. A game's own item of the same name hides one of these.

#[cfg(feature = "audio")]
pub use crate::audio::{
    AudioPlugin, Bus, Falloff, Sound, SoundContext, SoundEffect, SoundEmitter, SoundListener,
    SoundParameters, Sounds, Soundtrack,
};
#[cfg(feature = "physics")]
pub use crate::collision2d::{
    Collider2d, Collision2d, Collision2dContext, Filter2d, MOVER_HIT, Mover2d, Side2d,
    TRIGGER_ENTERED, TRIGGER_LEFT, Touch2d,
};
pub use crate::content::{ContentPlugin, Image, Material, MaterialInstance, Mesh, Model, Shape};
pub use crate::ecs::{
    Added, Changed, Commands, Entity, Mut, Query, Single, SingleMut, With, Without, World,
};
pub use crate::fade::{FADED_IN, FADED_OUT, Fades};
pub use crate::input::{
    Actions, Binding, Controls, InputContext, Key, MouseButton, PadAxis, PadButton, Rumble, Source,
};
pub use crate::math::{
    Aabb, Color, EulerRot, Quat, Ray, Rng, Sphere, Transform, Vec2, Vec3, scalar,
};
#[cfg(feature = "physics")]
pub use crate::physics::{
    Body, BodyKind, COLLISION_ENDED, COLLISION_STARTED, Character, Collider, Contact, Filter, Hull,
    JOINT_BROKEN, Joins, Joint, JointKind, Physics, PhysicsPlugin, PhysicsSettings, PointGravity,
    SENSOR_ENTERED, SENSOR_LEFT,
};
#[cfg(all(feature = "render", feature = "spatial"))]
pub use crate::picking::{
    DRAG_ENDED, DRAG_MOVED, DRAG_STARTED, POINTER_CLICKED, POINTER_ENTERED, POINTER_LEFT,
    POINTER_PRESSED, POINTER_RELEASED, Pick, Pickable, Picking,
};
pub use crate::reflect::Reflect;
#[cfg(feature = "render")]
pub use crate::render::{
    AmbientOcclusion, AutoExposure, Bloom, Camera, DebugDraw, DirectionalLight, Fog, Lines,
    Outline, Pen, PointLight, RenderPlugin, Renderer, Sky, SpotLight, ToneCurve,
};
#[cfg(feature = "render")]
pub use crate::render::{
    Camera2d, Framing, Paint, Place, RenderStats, Screen, Stroke, Viewport, Viewports,
};
pub use crate::resources::{File, Ref, Resources};
pub use crate::runtime::{
    App, Flow, Game, GameContext, Keep, OwnWorld, Plugin, Preferences, Rewind, Saves, Time, stage,
};
pub use crate::scene::{
    Aspect, Aspects, Context, Error, Inactive, Instance, Interface, Node, Prefab, Result,
    Simulation, Timer, Timers, Transforms, Tree, WorldTransform,
};
pub use crate::signals::Signal;
#[cfg(feature = "spatial")]
pub use crate::spatial::{Bounds, Convex, NodeHit, Spatial, SpatialContext, SpatialWorld};
pub use crate::sprites::{
    Atlas, AtlasClip, AtlasGrid, FLIPBOOK_FINISHED, Flipbook, Frame, Order2d, Playback, Sampling,
    Shape2d, Sprite, SpriteSheet, Tile, TileMap,
};
#[cfg(feature = "render")]
pub use crate::sprites::{Renderer2d, Sketch};
#[cfg(feature = "ui")]
pub use crate::statistics::Statistics;
#[cfg(feature = "ui")]
pub use crate::text::{Font, Text, TextAlign, TextOutline, TextShadow, TextStyle, TextWrap};
#[cfg(feature = "ui")]
pub use crate::ui::{
    Button, CANCELLED, CHANGED, Checkbox, EDITED, FOCUSED, Label, Layout, PRESSED, Panel,
    ProgressBar, SETTLED, SUBMITTED, ScrollArea, Slider, TOGGLED, TextField, Theme, UiGroup,
    UiImage, UiInput, UiPlugin, UiState,
};
#[cfg(feature = "window")]
pub use crate::window::WindowPlugin;
pub use crate::{FlyCamera, Standard};
