//! Any shape as a set of convex parts.

use windback_math::{Aabb, Mat3, Vec3};

use super::{Convex, Kind, Shape, turned};
use crate::narrow::Posed;

impl Shape {
    /// Gives the index and pose of each convex part that may meet `region`, when the mass frame is
    /// at a pose: a convex shape's self, a compound's parts, or a mesh's triangles. The region is in
    /// the same space as the pose, and may be infinite. The order is the same every time.
    pub(crate) fn visit_parts<'a>(
        &'a self,
        axes: &Mat3,
        position: Vec3,
        region: &Aabb,
        mut visit: impl FnMut(u32, Posed<'a>),
    ) {
        let all = self.bounds(axes);
        let region = Aabb::new(region.min - position, region.max - position);
        if region.is_empty() || !region.intersects(&all) {
            return;
        }
        let local = || {
            // With room for rounding, which would lose the triangles that lie in the box's sides.
            let all = all.grown(1e-5 * all.min.abs().max(all.max.abs()).max_element());
            turned(&Aabb::new(region.min.max(all.min), region.max.min(all.max)), &axes.transpose())
        };
        match self.kind() {
            Kind::Convex(convex) => visit(0, Posed { convex, axes: *axes, position }),
            Kind::Compound(compound) => compound
                .in_box(local())
                .for_each(|index| visit(index, compound.part(index, axes, position))),
            Kind::Mesh(mesh) => mesh.visit(local(), |index, corners| {
                visit(index, Posed { convex: Convex::Triangle(corners), axes: *axes, position });
            }),
        }
    }
}
