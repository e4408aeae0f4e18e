//! Static friction: before each solve, a manifold takes the coefficient that fits its motion.

use windback_math::Vec3;

use crate::Collider;
use crate::bodies::{Bodies, Rigid};
use crate::contacts::Block;
use crate::numeric::{max, min};

/// In metres a second: surfaces that pass each other more slowly than this are not sliding.
const CREEP: f32 = 0.01;
/// In metres a second: surfaces that pass each other faster than this are.
const SLIDE: f32 = 0.1;
/// A contact whose friction is less than this share of its limit has not let go.
const SPARE: f32 = 0.98;

pub(super) fn choose_friction(block: &mut Block, bodies: &Bodies, dt: f32) {
    for ((pair, manifold), load) in block.near.iter().zip(&block.manifolds).zip(&mut block.loads) {
        let [of_a, of_b] = [pair.a, pair.b].map(|slot| &bodies.solids[slot as usize].collider);
        if of_a.static_friction.is_none() && of_b.static_friction.is_none() {
            continue;
        }
        let [a, b] = [pair.a, pair.b].map(|slot| &bodies.rigids[slot as usize]);
        let (mut normal, mut arms) = (manifold.normal, [Vec3::ZERO; 2]);
        if pair.both_balls {
            normal = a.offset_to(b).normalize_or(Vec3::Y);
        } else {
            let anchors = &manifold.anchors[..usize::from(pair.points)];
            let middle =
                |rigid: &Rigid, sum: Vec3| rigid.frame().rotate(sum / anchors.len() as f32);
            arms[0] = middle(a, anchors.iter().map(|anchor| anchor.on_a).sum());
            arms[1] = middle(b, anchors.iter().map(|anchor| anchor.on_b).sum());
        }
        let passing = b.velocity_at_arm(arms[1] - normal * b.skin)
            - a.velocity_at_arm(arms[0] + normal * a.skin);
        let at_rest = |it: &Collider| max(it.static_friction.unwrap_or(0.0), it.friction);
        let (still, sliding) =
            ((at_rest(of_a) * at_rest(of_b)).sqrt(), (of_a.friction * of_b.friction).sqrt());
        if load.friction != still && load.friction != sliding {
            // A compound's part has a friction of its own here.
            continue;
        }
        let pressure = load.normal_forces.iter().sum::<f32>();
        // A body that stopped during the last step may have gained this much the other way since.
        let regained = (still - sliding) * pressure * (a.inverse_mass + b.inverse_mass) * dt;
        let has_spare = load.friction_force.length() < SPARE * load.friction * pressure;
        let most = if has_spare { SLIDE } else { max(min(regained, SLIDE), CREEP) };
        let holds = passing.reject_from_normalized(normal).length() < most;
        load.friction = if holds { still } else { sliding };
    }
}
