//! A sphere circles the origin.

use windback::prelude::*;

fn set_up(world: &mut World) -> Result {
    let looking_in = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y);
    let floor = Shape::Cylinder { radius: 3.0, half_height: 0.1 };
    world.spawn_node("eye", (looking_in(0.0, 2.5, 6.0), Camera::default()))?;
    world.spawn_node("sun", (looking_in(3.0, 4.0, 2.0), DirectionalLight::default()))?;
    world.spawn_node("floor", (Transform::from_xyz(0.0, -0.8, 0.0), floor, Renderer::default()))?;
    world.spawn_node("ball", (Shape::Sphere { radius: 0.5 }, Renderer::new("red")))?;
    Ok(())
}

fn orbit(time: Single<Time>, mut nodes: Query<(&Node, &mut Transform)>) {
    for (_, ball) in nodes.iter_mut().filter(|(node, _)| node.name() == "ball") {
        ball.translation = Quat::from_rotation_y(time.elapsed as f32) * Vec3::new(2.0, 0.0, 0.0);
    }
}

fn main() -> Result {
    App::standard()
        .resource("red", Material::new(Color::srgb(0.85, 0.25, 0.2)))
        .system(stage::STARTUP, set_up)
        .system(stage::FIXED_UPDATE, orbit)
        .run()
}
