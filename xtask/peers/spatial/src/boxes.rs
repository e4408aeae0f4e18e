//! The octree beside Parry's `Bvh`: 100,000 boxes of 0.5 to 2 m in a cube of 200 m. In each frame a
//! tenth move, at 10 m/s, and then 1,000 regions of 10 m are searched.

use std::cell::RefCell;

use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use peers_harness::{Pairs, Row, seconds};
use windback_math::{Aabb, Rng, Vec3};
use windback_spatial::Octree;

use crate::to_parry;

const FRAMES: usize = 60;
const HALF_WORLD: Vec3 = Vec3::splat(100.0);

struct Frame {
    moves: Vec<(u32, Aabb)>,
    regions: Vec<Aabb>,
}

type Update = fn(&mut Bvh, &mut BvhWorkspace, &[(u32, Aabb)]);

/// The ways in which Parry can follow moves. The fastest is the baseline.
const UPDATES: [(&str, Update); 4] = [
    ("updating in place", |bvh, _, moves| {
        moves.iter().for_each(|(index, bounds)| bvh.insert(parry_box(bounds), *index));
    }),
    ("refitting", refit),
    ("refitting and optimising", |bvh, workspace, moves| {
        refit(bvh, workspace, moves);
        bvh.optimize_incremental(workspace);
    }),
    ("reinserting", |bvh, _, moves| {
        for (index, bounds) in moves {
            bvh.reinsert_or_update_with_change_detection(parry_box(bounds), *index, 0.0);
        }
    }),
];

fn refit(bvh: &mut Bvh, workspace: &mut BvhWorkspace, moves: &[(u32, Aabb)]) {
    for (index, bounds) in moves {
        bvh.insert_or_update_partially(parry_box(bounds), *index, 0.0);
    }
    bvh.refit(workspace);
}

fn parry_box(bounds: &Aabb) -> parry3d::bounding_volume::Aabb {
    parry3d::bounding_volume::Aabb::new(to_parry(bounds.min), to_parry(bounds.max))
}

fn scene() -> (Vec<Aabb>, Vec<Frame>) {
    let mut rng = Rng::new(1);
    let place = |rng: &mut Rng| rng.point(-HALF_WORLD, HALF_WORLD);
    let boxes: Vec<Aabb> = (0..100_000)
        .map(|_| Aabb::from_center(place(&mut rng), rng.point(Vec3::splat(0.25), Vec3::ONE)))
        .collect();
    let mut movers: Vec<(u32, Aabb, Vec3)> =
        (0..).zip(&boxes).step_by(10).map(|(at, &it)| (at, it, rng.direction() / 6.0)).collect();
    let frame = |_| {
        for (_, bounds, step) in &mut movers {
            *step = Vec3::select((bounds.center() + *step).abs().cmpgt(HALF_WORLD), -*step, *step);
            *bounds = Aabb::new(bounds.min + *step, bounds.max + *step);
        }
        let region = |_| Aabb::from_center(place(&mut rng), Vec3::splat(5.0));
        Frame {
            moves: movers.iter().map(|&(index, bounds, _)| (index, bounds)).collect(),
            regions: (0..1000).map(region).collect(),
        }
    };
    // The harness warms up on a few frames more.
    let frames = (0..FRAMES + 8).map(frame).collect();
    (boxes, frames)
}

pub(crate) fn move_and_query(name: &str) -> Row {
    let (boxes, frames) = scene();
    // For each frame, the sum of the indices found, which every side must arrive at.
    let sums = RefCell::new(vec![None; frames.len()]);
    let play = |at: &mut usize, step: &mut dyn FnMut(&Frame) -> u64| {
        let mut sum = 0;
        let time = seconds(|| sum = step(&frames[*at]));
        assert_eq!(*sums.borrow_mut()[*at].get_or_insert(sum), sum, "frame {at} differs");
        *at += 1;
        time
    };

    let (mut tree, mut at) = (Octree::new(), 0);
    let ids: Vec<_> = (0u32..).zip(&boxes).map(|(at, &it)| tree.insert(it, at).unwrap()).collect();
    let mut ours = || {
        play(&mut at, &mut |frame| {
            for &(index, bounds) in &frame.moves {
                tree.update(ids[index as usize], bounds).unwrap();
            }
            let sum = |&region| tree.in_box(region).map(|(_, &it)| u64::from(it)).sum::<u64>();
            frame.regions.iter().map(sum).sum()
        })
    };

    let leaves: Vec<_> = boxes.iter().map(parry_box).collect();
    let mut peers = UPDATES.map(|(_, update)| {
        let mut bvh = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
        let (mut workspace, mut at) = (BvhWorkspace::default(), 0);
        move || {
            play(&mut at, &mut |frame| {
                update(&mut bvh, &mut workspace, &frame.moves);
                let sum = |it| bvh.intersect_aabb(&parry_box(it)).map(u64::from).sum::<u64>();
                frame.regions.iter().map(sum).sum()
            })
        }
    });
    let mut peers = peers.each_mut().map(|peer| peer as &mut dyn FnMut() -> f64);
    let rows = Pairs::sample_each(FRAMES, &mut ours, &mut peers).into_iter().zip(UPDATES).map(
        |(pairs, (how, _))| pairs.scaled(1e3).row(name, "ms").with_note(format!("Parry {how}")),
    );
    rows.max_by(|a, b| a.ratio.total_cmp(&b.ratio)).unwrap()
}
