//! Moving through the air.

use windback_math::DVec3;

use super::ground::{Ground, SHEER};
use super::mover::Mover;
use super::planes::{MOST_SLIDES, Normals, Plane, nearest, slide};

impl Mover<'_> {
    /// Whether a velocity leaves ground that moves at another.
    pub(super) fn rises(&self, velocity: DVec3, ground_velocity: DVec3) -> bool {
        // A level velocity that was worked out in `f32` is not quite level.
        (velocity - ground_velocity).dot(self.up) > 1e-4 * velocity.length()
    }

    /// Flies until the time is up or it lands. Gives what is left of the velocity and of the time.
    ///
    /// The velocity is relative to `frame`, or to the world if there is none.
    pub(super) fn fly(
        &mut self,
        velocity: DVec3,
        mut time: f64,
        frame: Option<&Ground>,
    ) -> (DVec3, f64) {
        let mut normals = Normals::default();
        for _ in 0..MOST_SLIDES {
            let motion = self.glide(velocity, &normals, true) * time;
            if self.is_nothing(motion) {
                break;
            }
            let Some((share, hit)) = self.advance(motion) else { break };
            time *= 1.0 - share;
            self.note(hit);
            if !self.is_slight(motion * share) {
                normals.clear();
                self.corners.push(self.position);
            }
            let ground_velocity =
                if frame.is_some() { DVec3::ZERO } else { self.velocity_of(&hit) };
            if !self.rises(velocity, ground_velocity)
                && (hit.normal.dot(self.up) >= SHEER || !normals.is_empty())
                && let Some(ground) = self.support_at(hit)
            {
                self.ground = Some(ground);
                return (self.flat(velocity), time);
            }
            if !normals.add(hit.normal) {
                break;
            }
        }
        (self.glide(velocity, &normals, false), 0.0)
    }

    /// What some surfaces leave of a velocity.
    ///
    /// Running at a steep slope gains no height and does not slow a slide down it, even where the
    /// game sets the level velocity afresh for each move. Running at walkable ground in a jump lifts
    /// the character over it, but is no part of the velocity that it keeps.
    fn glide(&self, velocity: DVec3, normals: &Normals, is_lifted: bool) -> DVec3 {
        if normals.is_empty() {
            return velocity;
        }
        let (up, mut rise) = (self.up, velocity.dot(self.up));
        let steep = normals.iter().filter(|&normal| !self.is_walkable(normal));
        let level = |rise: f64| {
            let slopes =
                steep.clone().filter(|normal| normal.dot(up) > -SHEER).map(move |normal| {
                    let out = self.flat(normal);
                    Plane {
                        normal: out.normalize(),
                        least: -rise * normal.dot(up).abs() / out.length(),
                    }
                });
            nearest(self.flat(velocity), slopes)
        };
        let slip = if self.slip > 0.0 { -self.slip } else { 0.0 };
        let level = level(if rise > slip { rise } else { slip }).or_else(|| level(0.0));
        let level = level.unwrap_or(DVec3::ZERO);
        if !is_lifted {
            return slide(level + up * rise, steep);
        }
        for floor in normals.iter().filter(|&normal| self.is_walkable(normal)) {
            let needed = -level.dot(floor) / floor.dot(up);
            rise = if needed > rise { needed } else { rise };
        }
        slide(level + up * rise, normals.iter())
    }
}
