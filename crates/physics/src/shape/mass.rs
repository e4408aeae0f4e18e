//! Mass and inertia of the shapes that have no closed form.

use windback_math::glam::{DMat3, DQuat};
use windback_math::{DVec3, Mat3, Vec3};

use crate::numeric::Rotation;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mass {
    pub(super) volume: f32,
    /// About the principal axes, for 1 kg.
    pub(super) unit_inertia: Vec3,
    /// The centre of mass and the principal axes in the user's frame, unless they are that frame.
    pub(super) frame: Option<(Vec3, Rotation)>,
}

impl Mass {
    /// Of the solid within triangles that are wound anticlockwise from outside.
    pub(super) fn within(triangles: &[[DVec3; 3]]) -> Self {
        let apex = triangles[0][0];
        let (mut volume, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| corner - apex);
            let (share, sum) = (a.dot(b.cross(c)) / 6.0, a + b + c);
            volume += share;
            first += sum * (share / 4.0);
            second += (spread(a) + spread(b) + spread(c) + spread(sum)) * (share / 20.0);
        }
        let centre = first / volume;
        Self::new(volume, apex + centre, second * volume.recip() - spread(centre))
    }

    /// `tensor` is the inertia of 1 kg about `centre`.
    pub(super) fn new(volume: f64, centre: DVec3, tensor: DMat3) -> Self {
        let (moments, axes) = diagonalise(tensor);
        // A symmetric shape keeps its own frame, though rounding has moved its centre.
        let is_centred = centre.length_squared() <= 1e-12 * moments.element_sum();
        let centre = if is_centred { Vec3::ZERO } else { centre.as_vec3() };
        let frame = (!is_centred || axes != DMat3::IDENTITY).then(|| (centre, rotation(&axes)));
        let least = DVec3::splat(1e-12 * moments.max_element());
        Self { volume: volume as f32, unit_inertia: moments.max(least).as_vec3(), frame }
    }

    /// The centre of mass and the principal axes, in the user's frame.
    pub(super) fn pose(&self) -> (Vec3, Mat3) {
        self.frame.map_or((Vec3::ZERO, Mat3::IDENTITY), |(centre, turn)| (centre, turn.to_matrix()))
    }
}

/// The inertia about the origin of 1 kg at a point.
pub(super) fn spread(at: DVec3) -> DMat3 {
    DMat3::from_diagonal(DVec3::splat(at.length_squared()))
        - DMat3::from_cols(at * at.x, at * at.y, at * at.z)
}

/// The turn that has these right-handed axes.
pub(super) fn rotation(axes: &DMat3) -> Rotation {
    Rotation::normalize(DQuat::from_mat3(axes).as_quat()).0
}

/// A symmetric matrix's eigenvalues and right-handed eigenvectors, by Jacobi's rotations.
fn diagonalise(mut matrix: DMat3) -> (DVec3, DMat3) {
    const SWEEPS: usize = 16;
    let mut axes = DMat3::IDENTITY;
    for (p, q) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(3 * SWEEPS) {
        let (first, second, both) = (matrix.col(p)[p], matrix.col(q)[q], matrix.col(p)[q]);
        if both * both <= 1e-12 * (first * second).abs() {
            continue;
        }
        let ratio = (second - first) / (2.0 * both);
        let tangent = 1f64.copysign(ratio) / (ratio.abs() + (ratio * ratio + 1.0).sqrt());
        let cosine = (tangent * tangent + 1.0).sqrt().recip();
        let mut turn = DMat3::IDENTITY;
        (turn.col_mut(p)[p], turn.col_mut(p)[q]) = (cosine, -tangent * cosine);
        (turn.col_mut(q)[p], turn.col_mut(q)[q]) = (tangent * cosine, cosine);
        (matrix, axes) = (turn.transpose() * matrix * turn, axes * turn);
    }
    (DVec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z), axes)
}
