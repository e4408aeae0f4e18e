//! What the physics sees, drawn over the picture.

use windback_render::Lines;

use super::{Pane, Viewports};
use crate::collision2d::Collision2d;
use crate::ecs::{Entity, World};
use crate::input::{Actions, Binding, Key};
use crate::math::{Aabb, Affine3A, Color, Vec2, Vec3};
use crate::physics::{DebugKind, DebugLine, DebugOptions, Physics};
use crate::runtime::{App, Flag, Flags, Game, Plugin, Settings, stage};
use crate::scene::{Result, Simulation, WorldTransform};

const TOGGLE: &str = "render.debug_physics";
const FLAG: &str = "debug-physics";
/// A static edge that looks shorter than this, in radians, is drawn fainter.
const FULL_ANGLE: f32 = 0.08;

/// The presentation's singleton that says what [`PhysicsOverlayPlugin`] draws.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PhysicsOverlay {
    /// Whether anything is drawn.
    pub shown: bool,
    /// What is. With no region, that is whatever lies within `reach`.
    pub options: DebugOptions,
    /// Metres from the camera along each axis, so that a large level is not drawn whole.
    pub reach: f32,
}

impl Default for PhysicsOverlay {
    fn default() -> Self {
        Self { shown: false, options: DebugOptions::default(), reach: 100.0 }
    }
}

/// Draws colliders, contacts and joints. The action `render.debug_physics`, on F3, turns it on and
/// off, and with `--debug-physics` it starts on.
#[derive(Debug, Default)]
pub struct PhysicsOverlayPlugin {
    overlay: PhysicsOverlay,
}

impl Plugin for PhysicsOverlayPlugin {
    fn build(&mut self, app: &mut App) {
        app.bind_presentation(TOGGLE, Binding::button(Key::F3).always())
            .flag(Flag::switch(FLAG, "draw colliders, contacts and joints, as F3 does"))
            .system(stage::LATE_UPDATE, draw_overlay);
    }

    fn configure(&mut self, flags: &Flags, _: &mut Settings) -> Result {
        self.overlay.shown = flags.has(FLAG);
        Ok(())
    }

    fn start(&mut self, game: &mut Game) -> Result {
        game.presentation_mut().exempt::<PhysicsOverlay>();
        game.presentation_mut().insert_singleton(self.overlay.clone());
        Ok(())
    }
}

fn draw_overlay(world: &mut World) -> Result {
    let presses = world.singleton::<Actions>().map_or(0, |actions| actions.get(TOGGLE).presses());
    let Some(overlay) = world.singleton_mut::<PhysicsOverlay>() else { return Ok(()) };
    overlay.shown ^= presses % 2 == 1;
    let PhysicsOverlay { shown: true, mut options, reach } = *overlay else { return Ok(()) };

    let drawn = world.with_singleton(|world, lines: &mut Lines| {
        let simulation = world.singleton::<Simulation>().filter(|_| !lines.is_muted())?;
        let viewports = Viewports::of(world);
        let is_of_it = |pane: &&Pane<'_>| pane.world.is_some_and(|(world, _)| world == 0);
        let shot = viewports.panes().iter().filter(is_of_it).find_map(|pane| pane.shot.as_ref());
        let eye = shot.map_or(Vec3::ZERO, |(_, pose)| pose.translation.into());
        let region = *options.region.get_or_insert(Aabb::from_center(eye, Vec3::splat(reach)));
        let mut painter = LinePainter { lines, simulation, eye, last: None };
        painter.draw_flat(region.min.truncate(), region.max.truncate());
        let physics = simulation.singleton::<Physics>()?;
        Some(physics.world().debug_draw(&options, |line| painter.draw(line)))
    });
    Ok(drawn.flatten().unwrap_or(Ok(()))?)
}

struct LinePainter<'a> {
    lines: &'a mut Lines,
    simulation: &'a Simulation,
    eye: Vec3,
    /// A body's lines come together, so its user data and its lag are kept for the next.
    last: Option<(u64, Affine3A)>,
}

impl LinePainter<'_> {
    fn draw(&mut self, DebugLine { from, to, kind, user_data, .. }: DebugLine) {
        let lag = self.kept_lag(user_data);
        let (color, mut width, on_top) = style(kind);
        if kind == DebugKind::Static {
            // At full width, the far triangles of a level would merge into solid white.
            width *= (from.distance(to) / from.distance(self.eye) / FULL_ANGLE).clamp(0.02, 1.0);
        }
        let pen = self.lines.pen(color).width(width).at(lag);
        (if on_top { pen.on_top() } else { pen }).line(from, to);
    }

    /// Outlines the 2D colliders in a box.
    fn draw_flat(&mut self, min: Vec2, max: Vec2) {
        let Some(collision) = self.simulation.singleton::<Collision2d>() else { return };
        collision.outline(min, max, |entity, from, to| {
            let (color, width, _) = style(match collision.collider(entity) {
                Some(collider) if collider.trigger => DebugKind::Sensor,
                _ if collision.mover(entity).is_some() => DebugKind::Kinematic,
                _ => DebugKind::Static,
            });
            let lag = self.kept_lag(entity.to_bits());
            self.lines
                .pen(color)
                .width(width)
                .at(lag)
                .on_top()
                .line(from.extend(0.0), to.extend(0.0));
        });
    }

    fn kept_lag(&mut self, user_data: u64) -> Affine3A {
        let kept = self.last.filter(|&(body, _)| body == user_data).map(|(_, lag)| lag);
        let lag = kept.or_else(|| self.lag(user_data)).unwrap_or(Affine3A::IDENTITY);
        self.last = Some((user_data, lag));
        lag
    }

    /// From where the last tick left a body to where this frame draws it.
    fn lag(&self, user_data: u64) -> Option<Affine3A> {
        let place = self.simulation.get::<WorldTransform>(Entity::from_bits(user_data)?)?;
        let can_undo =
            self.simulation.is_moving(place) && place.affine().matrix3.determinant() != 0.0;
        can_undo.then(|| self.simulation.drawn(place) * place.affine().inverse())
    }
}

/// The colour, the width, and whether it is on top: contacts and joints are mostly inside things.
fn style(kind: DebugKind) -> (Color, f32, bool) {
    let ([r, g, b], width, on_top) = match kind {
        DebugKind::Static => ([1.0, 1.0, 1.0], 1.5, false),
        DebugKind::Kinematic => ([0.0, 0.9, 1.0], 1.5, false),
        DebugKind::Awake => ([0.1, 1.0, 0.02], 1.5, false),
        DebugKind::Asleep => ([0.03, 0.1, 1.0], 1.5, false),
        DebugKind::Sensor => ([1.0, 0.85, 0.0], 1.5, false),
        DebugKind::ContactPoint => ([1.0, 0.01, 0.01], 5.0, true),
        DebugKind::ContactNormal => ([1.0, 0.25, 0.0], 1.0, true),
        DebugKind::JointAnchor | DebugKind::JointAxis => ([1.0, 0.02, 0.8], 2.0, true),
        DebugKind::JointLimit => ([0.45, 0.15, 1.0], 2.0, true),
        _ => ([1.0, 0.01, 0.01], 3.0, true),
    };
    (Color::rgb(r, g, b), width, on_top)
}
