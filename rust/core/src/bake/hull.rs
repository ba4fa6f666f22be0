//! Convex hulls. The points are snapped to a lattice, so every test is exact and no input, however
//! flat or crowded, can leave a hull open.

use std::collections::BTreeSet;

use glam::{DVec3, I64Vec3};

/// Lattice points along each axis. Three differences multiply within an `i64`.
const LATTICE: f64 = (1 << 19) as f64;

/// The hull's triangles, anticlockwise from outside. Points in one plane give both sides of a
/// polygon, and points on one line give nothing.
pub(super) fn triangles(points: &[DVec3]) -> Vec<[u32; 3]> {
    let mut lattice = snap(points);
    let Some([a, b, c]) = wide_triangle(&lattice) else {
        return Vec::new();
    };
    let real = lattice.len() as u32;
    let base = HullFace::through(&lattice, [a, b, c]);
    let mut apex = farthest(&lattice, |point| base.height_of(point).abs());
    if base.height_of(lattice[apex as usize]) == 0 {
        apex = real;
        lattice.push(lattice[a as usize] + base.normal.signum());
    }

    let mut hull = vec![base, HullFace::through(&lattice, [a, c, b])];
    let mut rim = BTreeSet::new();
    for next in std::iter::once(apex).chain(0..real) {
        hull.retain(|face| {
            let is_seen = face.height_of(lattice[next as usize]) > 0;
            let [a, b, c] = face.corners;
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if is_seen && !rim.remove(&(to, from)) {
                    rim.insert((from, to));
                }
            }
            !is_seen
        });
        let edges = std::mem::take(&mut rim).into_iter();
        hull.extend(edges.map(|(from, to)| HullFace::through(&lattice, [from, to, next])));
    }

    let faces = hull.into_iter().map(|face| face.corners);
    if apex < real {
        return faces.collect();
    }
    faces
        .filter(|corners| !corners.contains(&apex))
        .flat_map(|[a, b, c]| [[a, b, c], [a, c, b]])
        .collect()
}

struct HullFace {
    corners: [u32; 3],
    origin: I64Vec3,
    normal: I64Vec3,
}

impl HullFace {
    fn through(points: &[I64Vec3], corners: [u32; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| points[corner as usize]);
        Self {
            corners,
            origin: a,
            normal: (b - a).cross(c - a),
        }
    }

    fn height_of(&self, point: I64Vec3) -> i64 {
        self.normal.dot(point - self.origin)
    }
}

fn snap(points: &[DVec3]) -> Vec<I64Vec3> {
    let min = points.iter().copied().fold(DVec3::MAX, DVec3::min);
    let max = points.iter().copied().fold(DVec3::MIN, DVec3::max);
    let size = (max - min).max(DVec3::splat(f64::MIN_POSITIVE));
    let snapped = |point: &DVec3| ((*point - min) / size * LATTICE).round().as_i64vec3();
    points.iter().map(snapped).collect()
}

fn wide_triangle(points: &[I64Vec3]) -> Option<[u32; 3]> {
    let first = *points.first()?;
    let second = farthest(points, |point| point.distance_squared(first));
    let along = points[second as usize] - first;
    let spread = |point: I64Vec3| along.cross(point - first).abs().max_element();
    let third = farthest(points, spread);
    (spread(points[third as usize]) > 0).then_some([0, second, third])
}

fn farthest(points: &[I64Vec3], distance: impl Fn(I64Vec3) -> i64) -> u32 {
    let indices = 0..points.len() as u32;
    indices
        .max_by_key(|&index| distance(points[index as usize]))
        .unwrap_or(0)
}
