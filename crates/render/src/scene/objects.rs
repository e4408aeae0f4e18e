//! The objects of a scene, in dense columns. An object's row is also its place on the GPU.

use std::collections::HashMap;

use slotmap::SlotMap;
use windback_math::{Aabb, Affine3A, Vec3};

use crate::{MaterialId, MeshId, Object, ObjectId, RenderSets};

/// The top three rows of an affine matrix: what `objects.wgsl` reads.
pub(crate) type Rows = [[f32; 4]; 3];

/// Objects that share a mesh and a material, and so a draw call.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch {
    pub(crate) mesh: MeshId,
    pub(crate) material: MaterialId,
    users: u32,
}

/// All that culling reads of one object.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cull {
    /// Of the box in world space. NaN, which is in no view, if the object cannot be drawn.
    pub(crate) center: Vec3,
    pub(crate) half_size: Vec3,
    pub(crate) sets: RenderSets,
    /// Twice the batch's number, plus one if mirrored: such objects need the other winding.
    pub(crate) bucket: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Objects {
    rows: SlotMap<ObjectId, u32>,
    ids: Vec<ObjectId>,
    pub(crate) transforms: Vec<Rows>,
    pub(crate) culls: Vec<Cull>,
    /// A bit for each row whose box and copy on the GPU are out of date.
    pub(crate) moved: Vec<u64>,
    pub(crate) batches: Vec<Batch>,
    batch_numbers: HashMap<(MeshId, MaterialId), u32>,
    free_batches: Vec<u32>,
    /// Rises with every change.
    pub(crate) revision: u64,
    /// With the revision that it is of.
    caster_bounds: Option<(u64, Aabb)>,
}

#[inline]
fn rows_of(transform: &Affine3A) -> Rows {
    let [x, y, z, t] = transform.to_cols_array_2d();
    [0, 1, 2].map(|row| [x[row], y[row], z[row], t[row]])
}

impl Objects {
    pub(crate) fn len(&self) -> usize {
        self.ids.len()
    }

    pub(crate) fn add(&mut self, object: &Object) -> ObjectId {
        let row = self.len();
        let id = self.rows.insert(row as u32);
        let bucket = self.join_batch(object.mesh, object.material) * 2;
        self.ids.push(id);
        self.transforms.push(rows_of(&object.transform));
        self.culls.push(Cull {
            center: Vec3::NAN,
            half_size: Vec3::NAN,
            sets: object.sets,
            bucket,
        });
        if row / 64 == self.moved.len() {
            self.moved.push(0);
        }
        self.mark_moved(row);
        id
    }

    pub(crate) fn get(&self, id: ObjectId) -> Option<Object> {
        let row = *self.rows.get(id)? as usize;
        let Cull { sets, bucket, .. } = self.culls[row];
        let Batch { mesh, material, .. } = self.batches[bucket as usize / 2];
        let columns = [0, 1, 2, 3].map(|column| self.transforms[row].map(|row| row[column]));
        Some(Object { mesh, material, transform: Affine3A::from_cols_array_2d(&columns), sets })
    }

    pub(crate) fn set(&mut self, id: ObjectId, object: &Object) -> bool {
        let Some(old) = self.get(id) else { return false };
        let row = self.rows[id] as usize;
        if (old.mesh, old.material, old.sets) != (object.mesh, object.material, object.sets) {
            let batch = self.join_batch(object.mesh, object.material);
            let cull = &mut self.culls[row];
            let old_bucket = cull.bucket;
            (cull.bucket, cull.sets) = (batch * 2 + old_bucket % 2, object.sets);
            self.leave_batch(old_bucket / 2);
            self.revision += 1;
        }
        if (old.mesh, old.material) != (object.mesh, object.material) {
            self.mark_moved(row);
        }
        self.set_transform(id, &object.transform)
    }

    #[inline]
    pub(crate) fn set_transform(&mut self, id: ObjectId, transform: &Affine3A) -> bool {
        let Some(&row) = self.rows.get(id) else { return false };
        let (row, rows) = (row as usize, rows_of(transform));
        if self.transforms[row] != rows {
            self.transforms[row] = rows;
            self.mark_moved(row);
        }
        true
    }

    pub(crate) fn remove(&mut self, id: ObjectId) -> bool {
        let Some(row) = self.rows.remove(id) else { return false };
        let index = row as usize;
        self.ids.swap_remove(index);
        self.transforms.swap_remove(index);
        let cull = self.culls.swap_remove(index);
        self.leave_batch(cull.bucket / 2);
        if let Some(&last) = self.ids.get(index) {
            self.rows[last] = row;
            self.mark_moved(index);
        }
        let vacant = self.len();
        self.moved[vacant / 64] &= !(1 << (vacant % 64));
        self.revision += 1;
        true
    }

    pub(crate) fn mark_all_moved(&mut self) {
        (0..self.len()).for_each(|row| self.mark_moved(row));
    }

    /// Works out the boxes of the objects that moved, or of all if a mesh may have changed.
    pub(crate) fn update_bounds(&mut self, all: bool, mesh_bounds: impl Fn(Batch) -> Option<Aabb>) {
        self.revision += u64::from(all);
        let mut cached = (u32::MAX, Vec3::NAN, Vec3::NAN);
        let chunks = self.culls.chunks_mut(64).zip(self.transforms.chunks(64));
        for (&moved, (culls, transforms)) in self.moved.iter().zip(chunks) {
            let mut stale = if all { u64::MAX >> (64 - culls.len()) } else { moved };
            while stale != 0 {
                let row = stale.trailing_zeros() as usize;
                stale &= stale - 1;
                let batch = culls[row].bucket / 2;
                if cached.0 != batch {
                    cached = match mesh_bounds(self.batches[batch as usize]) {
                        Some(bounds) => (batch, bounds.center(), bounds.half_size()),
                        None => (batch, Vec3::NAN, Vec3::NAN),
                    };
                }
                place(&mut culls[row], &transforms[row], cached.1, cached.2);
            }
        }
    }

    /// Every material in use, some more than once.
    pub(crate) fn materials(&self) -> impl Iterator<Item = MaterialId> {
        self.batches.iter().filter(|batch| batch.users > 0).map(|batch| batch.material)
    }

    /// The box round the shadow casters, once their own boxes are up to date.
    pub(crate) fn caster_bounds(&mut self) -> Aabb {
        if let Some((revision, bounds)) = self.caster_bounds
            && revision == self.revision
        {
            return bounds;
        }
        let casts =
            |c: &&Cull| c.sets.intersects(RenderSets::SHADOW_CASTERS) && !c.center.x.is_nan();
        let boxes =
            self.culls.iter().filter(casts).map(|c| Aabb::from_center(c.center, c.half_size));
        let bounds = boxes.fold(Aabb::EMPTY, |all, one| all.union(&one));
        self.caster_bounds = Some((self.revision, bounds));
        bounds
    }

    #[inline]
    fn mark_moved(&mut self, row: usize) {
        self.moved[row / 64] |= 1 << (row % 64);
        self.revision += 1;
    }

    fn join_batch(&mut self, mesh: MeshId, material: MaterialId) -> u32 {
        let number = *self.batch_numbers.entry((mesh, material)).or_insert_with(|| {
            let batch = Batch { mesh, material, users: 0 };
            match self.free_batches.pop() {
                Some(number) => {
                    self.batches[number as usize] = batch;
                    number
                }
                None => {
                    self.batches.push(batch);
                    self.batches.len() as u32 - 1
                }
            }
        });
        self.batches[number as usize].users += 1;
        number
    }

    fn leave_batch(&mut self, number: u32) {
        let batch = &mut self.batches[number as usize];
        batch.users -= 1;
        if batch.users == 0 {
            self.batch_numbers.remove(&(batch.mesh, batch.material));
            self.free_batches.push(number);
        }
    }
}

#[inline]
fn place(cull: &mut Cull, rows: &Rows, center: Vec3, half_size: Vec3) {
    let [x, y, z] = rows.map(|[a, b, c, _]| Vec3::new(a, b, c));
    let translation = Vec3::from(rows.map(|row| row[3]));
    cull.center = Vec3::from([x, y, z].map(|row| row.dot(center))) + translation;
    cull.half_size = Vec3::from([x, y, z].map(|row| row.abs().dot(half_size)));
    if !(cull.center + cull.half_size).element_sum().is_finite() {
        cull.center = Vec3::NAN;
    }
    cull.bucket = (cull.bucket & !1) | u32::from(x.dot(y.cross(z)) < 0.0);
}
