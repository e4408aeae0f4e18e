use windback_math::{Affine3A, Frustum, Mat4, Plane, Ray, Vec2, Vec3, Vec4, scalar};

use crate::{Camera, Projection};

/// A [`Camera`] at a pose, with a picture of a given shape: the volume that a pass draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    pub(crate) eye: Vec3,
    /// With `up` and `forward`, orthonormal and right-handed, whatever the pose was.
    pub(crate) right: Vec3,
    pub(crate) up: Vec3,
    pub(crate) forward: Vec3,
    /// Half the picture's width and height: in metres, or in perspective for each metre of depth.
    pub(crate) half_size: Vec2,
    pub(crate) perspective: bool,
    pub(crate) near: f32,
    pub(crate) far: f32,
}

impl Viewpoint {
    /// `aspect` is the picture's width over its height. The pose's scale is ignored, and what is
    /// senseless in the pose or the camera is replaced by its default.
    pub fn new(camera: &Camera, pose: Affine3A, aspect: f32) -> Self {
        let camera = camera.sanitized();
        let forward = (-Vec3::from(pose.z_axis)).normalize_or(Vec3::NEG_Z);
        let right =
            forward.cross(pose.y_axis.into()).normalize_or(forward.any_orthonormal_vector());
        let (half_height, perspective) = match camera.projection {
            Projection::Perspective { fov } => (scalar::tan(fov * 0.5), true),
            Projection::Orthographic { height } => (height * 0.5, false),
        };
        let aspect = crate::range::within(aspect, 1e-6..=1e6, 1.0);
        Self {
            eye: if pose.translation.is_finite() { pose.translation.into() } else { Vec3::ZERO },
            right,
            up: right.cross(forward),
            forward,
            half_size: Vec2::new(half_height * aspect, half_height),
            perspective,
            near: camera.near,
            far: camera.far,
        }
    }

    /// Where the camera is.
    pub fn eye(&self) -> Vec3 {
        self.eye
    }

    /// The unit direction in which it looks.
    pub fn forward(&self) -> Vec3 {
        self.forward
    }

    /// The unit direction that is to the right in the picture.
    pub fn right(&self) -> Vec3 {
        self.right
    }

    /// The unit direction that is up in the picture.
    pub fn up(&self) -> Vec3 {
        self.up
    }

    /// The ray through a point of the picture, from (0, 0) at top left to (1, 1) at bottom right.
    pub fn ray(&self, point: Vec2) -> Ray {
        let across = (point * 2.0 - 1.0) * self.half_size;
        let offset = self.right * across.x - self.up * across.y;
        if self.perspective {
            Ray::new(self.eye, self.forward + offset)
        } else {
            Ray::new(self.eye + offset, self.forward)
        }
    }

    /// From positions relative to the eye to clip space. Depth is reversed: 1 is near, 0 is far.
    pub fn clip_from_relative(&self) -> Mat4 {
        let span = self.far - self.near;
        let (z, w) = if self.perspective {
            let scale = self.near / span;
            ((self.forward * -scale).extend(self.far * scale), self.forward.extend(0.0))
        } else {
            ((self.forward / -span).extend(self.far / span), Vec4::W)
        };
        let x = (self.right / self.half_size.x).extend(0.0);
        let y = (self.up / self.half_size.y).extend(0.0);
        Mat4::from_cols(x, y, z, w).transpose()
    }

    /// What is in view, for positions relative to the eye.
    pub fn relative_frustum(&self) -> Frustum {
        let side = |outward: Vec3, half: f32| {
            if self.perspective {
                Plane::new(Vec3::ZERO, self.forward * half - outward)
            } else {
                Plane::new(outward * half, -outward)
            }
        };
        Frustum {
            planes: [
                side(-self.right, self.half_size.x),
                side(self.right, self.half_size.x),
                side(-self.up, self.half_size.y),
                side(self.up, self.half_size.y),
                Plane::new(self.forward * self.far, -self.forward),
                Plane::new(self.forward * self.near, self.forward),
            ],
        }
    }

    /// A relative position as distances right, up and ahead.
    pub(crate) fn to_local(self, relative: Vec3) -> Vec3 {
        Vec3::new(relative.dot(self.right), relative.dot(self.up), relative.dot(self.forward))
    }
}
