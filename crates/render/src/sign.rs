use std::sync::Arc;

use windback_content::DrawList;
use windback_math::{Affine3A, Mat4, Vec3, Vec4};

use crate::Viewpoint;
use crate::flat::Placement;

/// A list of triangles that stands in a 3D scene, as a name over a head does. Light, fog and
/// exposure leave its colours as they are.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sign {
    /// In its own XY plane, with Y up. It shows from both sides.
    pub list: Arc<DrawList>,
    /// From its space to the world. If it is not finite, the sign is not drawn.
    pub transform: Affine3A,
    /// Whether it turns to lie flat and upright in the picture. It keeps its place and its scale.
    pub faces_camera: bool,
    /// Whether it shows through what is in front of it.
    pub on_top: bool,
}

impl Sign {
    /// One that stays as it is turned, and that objects hide.
    pub fn new(list: Arc<DrawList>, transform: Affine3A) -> Self {
        Self { list, transform, faces_camera: false, on_top: false }
    }

    /// Sets [`faces_camera`](Self::faces_camera).
    pub fn with_faces_camera(self, faces_camera: bool) -> Self {
        Self { faces_camera, ..self }
    }

    /// Sets [`on_top`](Self::on_top).
    pub fn with_on_top(self, on_top: bool) -> Self {
        Self { on_top, ..self }
    }

    /// The depth of its middle, and how it is drawn, unless it is out of view.
    pub(crate) fn placement(&self, viewpoint: &Viewpoint) -> Option<(f32, Placement)> {
        let (mut x, mut y) = (Vec3::from(self.transform.x_axis), Vec3::from(self.transform.y_axis));
        if self.faces_camera {
            (x, y) = (viewpoint.right * x.length(), viewpoint.up * y.length());
        }
        let origin = Vec3::from(self.transform.translation) - viewpoint.eye;
        let (min, max) = self.list.bounds()?;
        let (middle, half) = (min.midpoint(max), (max - min) / 2.0);
        let middle = origin + x * middle.x + y * middle.y;
        let radius = (x * half.x).length() + (y * half.y).length();
        let ball = windback_math::Sphere::new(middle, radius);
        if !(middle + radius).is_finite() || !viewpoint.relative_frustum().intersects_sphere(&ball)
        {
            return None;
        }
        let relative =
            Mat4::from_cols(x.extend(0.0), y.extend(0.0), Vec4::ZERO, origin.extend(1.0));
        let depth = relative.transpose() * viewpoint.forward.extend(0.0);
        let placement = Placement::spatial(viewpoint.clip_from_relative() * relative, depth);
        Some((middle.dot(viewpoint.forward), placement))
    }
}
