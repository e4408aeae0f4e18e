//! From a shape to triangles that do not overlap, with a rim for a soft edge.

mod strokes;

use std::collections::BTreeMap;

use lyon_tessellation::math::point;
use lyon_tessellation::path::Path;
use lyon_tessellation::{
    BuffersBuilder, FillOptions, FillRule, FillTessellator, FillVertex, Orientation,
    TessellationError, VertexBuffers,
};
use windback_math::{Shape2d, Vec2};

pub(super) use strokes::Nib;

/// How far straight edges may stray from a curve, in units of about a pixel.
const TOLERANCE: f32 = 0.08;
/// The same for a stroke, as a share of its width. In a tight turn all the pieces of a wide one
/// cross each other, which takes time by the square of their number.
const STROKE_TOLERANCE: f32 = 1.0 / 1000.0;
/// How far the rim may reach at a sharp corner, in its own widths. At a spike it is cut off instead.
const LONGEST_MITER: f32 = 3.0;

type Mesh = VertexBuffers<Vec2, u32>;

#[derive(Debug, Default)]
pub(super) struct Feathered {
    /// In the shape's own space, each with whether it is covered, or on the outer rim.
    pub(super) corners: Vec<(Vec2, bool)>,
    pub(super) indices: Vec<u32>,
    /// Less than 1 for what is thinner than a pixel, and drawn wider than it is.
    pub(super) opacity: f32,
}

/// The fill of a shape, or its stroke, for where it is enlarged by `stretch` and a pixel is then
/// `pixel` long. It is empty if that cannot be done.
pub(super) fn feathered(shape: &Shape2d, stretch: Vec2, pixel: f32, nib: Option<Nib>) -> Feathered {
    if !stretch.is_finite() || !stretch.recip().is_finite() {
        return Feathered::default();
    }
    let stretched = |by: Vec2, tolerance: f32| {
        let contours = shape.contours(tolerance / by.max_element());
        contours.into_iter().map(move |mut contour| {
            contour.points.iter_mut().for_each(|at| *at *= by);
            contour
        })
    };
    let mesh = match nib {
        None => fill(&path(stretched(stretch, TOLERANCE).map(|it| it.points)), FillRule::EvenOdd),
        Some(nib) => {
            let evenly = stretch.max_element();
            let (before, width) = match nib.is_even {
                true => (stretch, nib.width),
                false => (Vec2::splat(evenly), nib.width * evenly),
            };
            let (nib, tolerance) = (Nib { width, ..nib }, TOLERANCE.max(width * STROKE_TOLERANCE));
            let contours = stretched(before, tolerance)
                .flat_map(|it| nib.outline(it.points, it.closed, tolerance))
                .map(|it| it.into_iter().map(|at| at * (stretch / before)));
            fill(&path(contours), FillRule::NonZero)
        }
    };
    let mut feathered = mesh.map(|mesh| feather(parted(&mesh), pixel)).unwrap_or_default();
    feathered.corners.iter_mut().for_each(|(at, _)| *at /= stretch);
    feathered
}

/// Each contour is closed.
fn path(contours: impl Iterator<Item = impl IntoIterator<Item = Vec2>>) -> Path {
    let mut builder = Path::builder();
    for points in contours {
        let mut points = points.into_iter().filter(|at| at.is_finite()).map(|at| point(at.x, at.y));
        let Some(first) = points.next() else { continue };
        builder.begin(first);
        points.for_each(|next| _ = builder.line_to(next));
        builder.close();
    }
    builder.build()
}

/// Now and then lyon lays a triangle over its neighbour, which would show as a streak. The edge
/// between them then counts twice, and a sweep the other way seldom does the same.
fn fill(path: &Path, rule: FillRule) -> Option<Mesh> {
    let is_sound = |mesh: &Mesh| boundary(mesh).windows(2).all(|pair| pair[0] != pair[1]);
    let second = || swept(path, rule, Orientation::Horizontal);
    match swept(path, rule, Orientation::Vertical) {
        Ok(mesh) if is_sound(&mesh) => Ok(mesh),
        first => second().or(first),
    }
    .inspect_err(|error| tracing::warn!("a shape is not drawn: {error}"))
    .ok()
}

fn swept(path: &Path, rule: FillRule, way: Orientation) -> Result<Mesh, TessellationError> {
    let mut mesh = Mesh::new();
    let corner = |it: FillVertex<'_>| Vec2::from(it.position().to_array());
    let options = FillOptions::tolerance(TOLERANCE / 8.0).with_fill_rule(rule);
    let (options, output) =
        (options.with_sweep_orientation(way), &mut BuffersBuilder::new(&mut mesh, corner));
    FillTessellator::new().tessellate_path(path, &options, output)?;
    Ok(mesh)
}

/// Positive if it goes anticlockwise.
fn area(mesh: &Mesh, triangle: &[u32; 3]) -> f32 {
    let [a, b, c] = triangle.map(|at| mesh.vertices[at as usize]);
    (b - a).perp_dot(c - a) / 2.0
}

/// The edges that are left when all triangles go anticlockwise, and opposite edges cancel.
fn boundary(mesh: &Mesh) -> Vec<[u32; 2]> {
    let triangles = mesh.indices.as_chunks::<3>().0;
    let usual = triangles.iter().map(|it| area(mesh, it)).sum::<f32>();
    let mut edges = Vec::with_capacity(mesh.indices.len());
    for triangle @ &[a, b, c] in triangles {
        // Rounding decides which way a sliver goes, so it is taken to go as the rest do.
        let own = area(mesh, triangle);
        let sign = if own.abs() < 1e-3 { usual } else { own }.signum() as i32;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            edges.push(if from < to { ([from, to], sign) } else { ([to, from], -sign) });
        }
    }
    edges.sort_unstable();
    let net = edges.chunk_by(|a, b| a.0 == b.0).flat_map(|same| {
        let ([from, to], count) = (same[0].0, same.iter().map(|it| it.1).sum::<i32>());
        let edge = if count > 0 { [from, to] } else { [to, from] };
        std::iter::repeat_n(edge, count.unsigned_abs() as usize)
    });
    net.collect()
}

/// Joins edges end to end. As many must leave each corner as reach it.
fn outline(edges: Vec<[u32; 2]>, place: impl Fn(u32) -> Vec2) -> Path {
    let mut leaving: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    edges.iter().for_each(|&[from, to]| leaving.entry(from).or_default().push(to));
    let walks = edges.iter().map(|&[mut at, _]| {
        let step = || leaving.get_mut(&at)?.pop().inspect(|&next| at = next);
        std::iter::from_fn(step).collect::<Vec<_>>()
    });
    path(walks.filter(|walk| walk.len() > 2).map(|walk| walk.into_iter().map(&place)))
}

/// Gives each fan of triangles round a corner its own copy of that. Where a shape touches itself,
/// each side can then move inward by itself.
fn parted(mesh: &Mesh) -> Mesh {
    fn root(above: &mut [usize], mut at: usize) -> usize {
        while above[at] != at {
            above[at] = above[above[at]];
            at = above[at];
        }
        at
    }
    // Each use of a corner, under each of the two edges that leave it in its triangle.
    let uses = (0..mesh.indices.len()).flat_map(|at| {
        [1, 2].map(|step| ([at, at - at % 3 + (at + step) % 3].map(|it| mesh.indices[it]), at))
    });
    let mut uses: Vec<_> = uses.collect();
    uses.sort_unstable();
    let mut above: Vec<_> = (0..mesh.indices.len()).collect();
    for pair in uses.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        let [a, b] = [pair[0].1, pair[1].1].map(|at| root(&mut above, at));
        above[a] = b;
    }
    let (mut parted, mut copies) = (Mesh::new(), vec![None; above.len()]);
    for (at, &corner) in mesh.indices.iter().enumerate() {
        parted.indices.push(*copies[root(&mut above, at)].get_or_insert_with(|| {
            parted.vertices.push(mesh.vertices[corner as usize]);
            parted.vertices.len() as u32 - 1
        }));
    }
    parted
}

/// Moves the edge half a pixel in, and adds a rim that fades out over one pixel.
fn feather(mut mesh: Mesh, pixel: f32) -> Feathered {
    let edges = boundary(&mesh);
    let along = |[from, to]: [u32; 2]| mesh.vertices[to as usize] - mesh.vertices[from as usize];
    let areas = |mesh: &Mesh| mesh.indices.as_chunks().0.iter().map(|it| area(mesh, it)).collect();
    let before: Vec<f32> = areas(&mesh);
    let perimeter: f32 = edges.iter().map(|&edge| along(edge).length()).sum();
    // For a strip, this is its width in pixels.
    let thickness = 2.0 * before.iter().sum::<f32>().abs() / (perimeter * pixel).max(1e-30);
    let opacity = thickness.min(1.0);

    // The edges that reach each corner and leave it.
    let mut sides = vec![[Vec2::ZERO; 2]; mesh.vertices.len()];
    for &edge @ [from, to] in &edges {
        (sides[to as usize][0], sides[from as usize][1]) = (along(edge), along(edge));
    }
    let (inset, outset) = (pixel * opacity / 2.0, pixel * (1.0 - opacity / 2.0));
    let (mut corners, mut indices) = (Vec::with_capacity(3 * sides.len()), Vec::new());
    // For each corner, its inner copy, and the outer ones for those two edges.
    let mut copies = Vec::with_capacity(sides.len());
    for (at, [reaching, leaving]) in mesh.vertices.iter_mut().zip(sides) {
        let [before, after] = [reaching, leaving].map(Vec2::normalize_or_zero);
        let (sum, first) = (-(before + after).perp(), corners.len() as u32);
        let (corner, length) = (*at, 2.0 / sum.length());
        if length > LONGEST_MITER && before.perp_dot(after) > 0.0 {
            // A spike fades from where it is a pixel wide to its point.
            let (ahead, room) =
                ((before - after).normalize_or_zero(), reaching.length().min(leaving.length()));
            *at -= ahead * (length * inset).min(room.max(LONGEST_MITER * inset));
            let outer = [before, after].map(|it| (corner - it.perp() * outset, false));
            corners.extend([(*at, true), outer[0], outer[1]]);
            copies.push([first, first + 1, first + 2]);
            indices.extend([first, first + 1, first + 2]);
        } else {
            let miter = sum.normalize_or_zero() * length.min(LONGEST_MITER);
            *at -= miter * inset;
            corners.extend([(*at, true), (corner + miter * outset, false)]);
            copies.push([first, first + 1, first + 1]);
        }
    }
    for edge in &edges {
        let [[a, _, beside_a], [b, beside_b, _]] = edge.map(|end| copies[end as usize]);
        indices.extend([a, beside_a, beside_b, a, beside_b, b]);
    }

    // A sliver that has turned over would be blended three times, as a streak across the inside.
    let is_folded = areas(&mesh).iter().zip(&before).any(|(now, was): (&f32, _)| now * was <= 0.0);
    let refill = || fill(&outline(edges, |at| mesh.vertices[at as usize]), FillRule::NonZero);
    match (is_folded && thickness > 1.5).then(refill).flatten() {
        Some(core) => {
            indices.extend(core.indices.iter().map(|at| corners.len() as u32 + at));
            corners.extend(core.vertices.iter().map(|&at| (at, true)));
        }
        None => indices.extend(mesh.indices.iter().map(|&at| copies[at as usize][0])),
    }
    Feathered { corners, indices, opacity }
}
