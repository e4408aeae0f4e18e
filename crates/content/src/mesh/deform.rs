//! How a mesh's vertices follow joints and morph targets.

use windback_math::{Affine3A, Mat3A, Vec3, Vec3A};

use super::{Mesh, MeshError, Topology};

/// The joints of a [`Skin`](crate::Skin) that move one vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influences {
    /// Places in the skin's list of joints.
    pub joints: [u16; 4],
    /// The share of each. They add up to 1, or are all 0 for a vertex that stays where it is.
    pub weights: [f32; 4],
}

/// Another form of a mesh, as what is added to its vertices at a weight of 1. Each list is empty,
/// or has one value a vertex.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// In metres.
    pub positions: Vec<Vec3>,
    /// The sum is made a unit vector again.
    pub normals: Vec<Vec3>,
    /// So is this one.
    pub tangents: Vec<Vec3>,
}

impl Mesh {
    /// What moves each vertex, if the mesh is skinned.
    pub fn influences(&self) -> Option<&[Influences]> {
        self.influences.as_deref()
    }

    /// Its other forms.
    pub fn morph_targets(&self) -> &[MorphTarget] {
        &self.morph_targets
    }

    /// A rigid copy: morphed by one weight a target, and then skinned by one matrix a joint. A target
    /// or a joint that is not given moves nothing. It fails if a vertex is not finite afterwards.
    pub fn posed(&self, weights: &[f32], joints: &[Affine3A]) -> Result<Self, MeshError> {
        let (mut positions, mut normals) = (self.positions.clone(), self.normals.clone());
        let (mut tangents, mut indices) = (self.tangents.clone(), self.indices.clone());
        for (target, &weight) in self.morph_targets.iter().zip(weights).filter(|it| *it.1 != 0.0) {
            positions.iter_mut().zip(&target.positions).for_each(|(it, by)| *it += by * weight);
            normals.iter_mut().zip(&target.normals).for_each(|(it, by)| *it += by * weight);
            let tangents = tangents.iter_mut().zip(&target.tangents);
            tangents.for_each(|(it, by)| *it += by.extend(0.0) * weight);
        }
        let mut is_mirrored = vec![false; positions.len()];
        for (vertex, influences) in self.influences.iter().flatten().enumerate() {
            let Some(pose) = blend(influences, joints) else { continue };
            let (matrix, tangent) = (pose.matrix3, tangents[vertex]);
            let side = if matrix.determinant() < 0.0 { -1.0 } else { 1.0 };
            positions[vertex] = pose.transform_point3(positions[vertex]);
            normals[vertex] = cofactors(matrix) * normals[vertex] * side;
            tangents[vertex] = (matrix * tangent.truncate()).extend(tangent.w * side);
            is_mirrored[vertex] = side < 0.0;
        }
        if self.topology == Topology::Triangles {
            let triangles = indices.as_chunks_mut::<3>().0.iter_mut();
            triangles.filter(|it| is_mirrored[it[0] as usize]).for_each(|it| it.swap(1, 2));
        }
        let mut mesh = Self::builder(positions).topology(self.topology).indices(indices);
        mesh = mesh.normals(normals).tangents(tangents).uvs(self.uvs());
        mesh = self.second_uvs().into_iter().fold(mesh, |mesh, uvs| mesh.second_uvs(uvs));
        self.colors().into_iter().fold(mesh, |mesh, colors| mesh.colors(colors)).build()
    }
}

fn blend(influences: &Influences, joints: &[Affine3A]) -> Option<Affine3A> {
    let shares = influences.joints.iter().zip(influences.weights).filter(|it| it.1 != 0.0);
    let sum = shares.fold(None, |sum: Option<(Mat3A, Vec3A)>, (&joint, weight)| {
        let joint = joints.get(usize::from(joint)).unwrap_or(&Affine3A::IDENTITY);
        let (matrix, shift) = sum.unwrap_or((Mat3A::ZERO, Vec3A::ZERO));
        Some((matrix + joint.matrix3 * weight, shift + joint.translation * weight))
    });
    sum.map(|(matrix3, translation)| Affine3A { matrix3, translation })
}

/// The inverse transpose times the determinant, which a flattened matrix has too.
fn cofactors(matrix: Mat3A) -> Mat3A {
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y))
}
