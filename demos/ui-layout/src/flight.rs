//! The game behind the menu: a ship that gathers gems in a round arena.

use std::f32::consts::FRAC_PI_2;

use windback::prelude::*;

const ARENA_RADIUS: f32 = 3.7;
const GEMS: usize = 6;

#[derive(Reflect, Clone, Default)]
pub(crate) struct Ship {
    velocity: Vec2,
    /// How much of the boost has been used, from 0 to 1.
    heat: f32,
    score: u32,
    gems: Vec<Entity>,
    score_label: Entity,
    boost_bar: Entity,
}

fn somewhere(cx: &mut Context) -> Result<Transform> {
    let rng = cx.rng()?;
    let (sin, cos) = scalar::sin_cos(rng.range(0.0..std::f32::consts::TAU));
    Ok(Transform::from_translation(Vec3::new(cos, sin, 0.0) * rng.range(1.0..ARENA_RADIUS - 0.2)))
}

impl Ship {
    fn scatter(&mut self, cx: &mut Context) -> Result {
        for &gem in &self.gems {
            let place = somewhere(cx)?;
            cx.world_mut().teleport(gem, place)?;
        }
        cx.play_sound("join");
        Ok(())
    }
}

impl Aspect for Ship {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler("scatter", Self::scatter);
    }

    fn start(&mut self, cx: &mut Context) -> Result {
        let points = [[0.0, 0.2], [0.14, 0.0], [0.0, -0.2], [-0.14, 0.0]].map(Vec2::from).to_vec();
        let look = Renderer2d::filled(Color::srgb(1.0, 0.8, 0.3));
        for _ in 0..GEMS {
            let parts = (somewhere(cx)?, Shape2d::Polygon { points: points.clone() }, look);
            self.gems.push(cx.world_mut().spawn_node("gem", parts)?);
        }
        Ok(())
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let (stick, dt) = (cx.action("fly").vec2().clamp_length_max(1.0), cx.dt());
        let wants_boost = cx.action("boost").held();
        self.heat = (self.heat + dt * if wants_boost { 0.6 } else { -0.3 }).clamp(0.0, 1.0);
        let speed = if wants_boost && self.heat < 1.0 { 7.0 } else { 3.5 };
        self.velocity = self.velocity.lerp(stick * speed, 6.0 * dt);

        let place = cx.get_mut::<Transform>()?;
        let position = (place.xy() + self.velocity * dt).clamp_length_max(ARENA_RADIUS);
        place.set_xy(position);
        if self.velocity.length() > 0.1 {
            place.set_angle(scalar::atan2(self.velocity.y, self.velocity.x) - FRAC_PI_2);
        }

        if cx.action("scatter").pressed() {
            self.scatter(cx)?;
        }
        for &gem in &self.gems {
            if cx.get_at::<Transform>(gem)?.xy().distance(position) < 0.45 {
                self.score += 1;
                let place = somewhere(cx)?;
                cx.world_mut().teleport(gem, place)?;
                cx.play_sound("score");
            }
        }
        // Writing what is there already costs no layout and no drawing.
        cx.get_mut_at::<Label>(self.score_label)?.text = self.score.to_string();
        cx.get_mut_at::<ProgressBar>(self.boost_bar)?.value = 1.0 - self.heat;
        Ok(())
    }
}

/// What the menu asks of the simulation.
#[derive(Reflect, Default)]
pub(crate) struct Outfit {
    pub(crate) name: Option<String>,
    pub(crate) color: Option<Color>,
}

pub(crate) fn outfit(world: &mut World, Outfit { name, color }: Outfit) -> Result {
    let [ship, badge, pilot] =
        ["ship", "badge", "pilot"].map(|id| world.find_id(id).unwrap_or_default());
    if let Some((name, label)) = name.zip(world.get_mut::<Label>(pilot)) {
        label.text = if name.trim().is_empty() { "Nobody".into() } else { name };
    }
    if let Some(color) = color {
        world.get_mut(ship).into_iter().for_each(|it: &mut Renderer2d| it.fill = Some(color));
        world.get_mut(badge).into_iter().for_each(|it: &mut UiImage| it.color = color);
    }
    Ok(())
}

/// On the camera: strews stars, and keeps the arena in the part of the window that the menu leaves.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Sky {
    menu: Entity,
}

impl Aspect for Sky {
    fn start(&mut self, cx: &mut Context) -> Result {
        let mut rng = Rng::new(3);
        for _ in 0..220 {
            let place = rng.point(Vec3::new(-16.0, -9.0, -1.0), Vec3::new(12.0, 9.0, -1.0));
            let shape = Shape2d::Circle { radius: rng.range(0.01..0.035) };
            let look = Renderer2d::filled(Color::rgba(0.7, 0.8, 1.0, rng.range(0.15..0.7)));
            cx.world_mut().spawn_node("star", (Transform::from_translation(place), shape, look))?;
        }
        Ok(())
    }

    fn update(&mut self, cx: &mut Context) -> Result {
        let size = cx.singleton::<Screen>()?.size.as_vec2().max(Vec2::ONE);
        let covered = cx.singleton::<UiState>()?.rect(self.menu).map_or(0.0, |rect| rect.max.x);
        let free = (size.x - covered).max(size.x / 4.0);
        let units = 10.5 * (size.y / free).max(1.0);
        let (wanted, ease) = (-covered / 2.0 * units / size.y, (12.0 * cx.dt()).min(1.0));
        let x = &mut cx.get_mut::<Transform>()?.translation.x;
        *x += (wanted - *x) * ease;
        let zoom = &mut cx.get_mut::<Camera2d>()?.zoom;
        *zoom += (10.0 / units - *zoom) * ease;
        Ok(())
    }
}
