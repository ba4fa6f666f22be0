//! Turns the path that a search has found into a piece's: each centre, round the pieces that stand.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{IVec2, Vec3};

use super::lattice::{Lattice, flanks};
use crate::grid::{Frame, Link};
use crate::requests::Revision;
use crate::search::{Path, PathLink, Snapshot, Status};

/// For a search between these two points. Pieces stand at the centres in `standing`. With
/// `is_chase`, one of them may be the target.
pub(in crate::follow) fn by_cells(
    [from, to]: [Vec3; 2],
    standing: Arc<[Vec3]>,
    is_chase: bool,
) -> Revision {
    Box::new(move |grid: &Snapshot, plain: Path| {
        let path = round_pieces(grid, [from, to], &standing, is_chase, &plain).unwrap_or(plain);
        list_centres(&Lattice::new(grid.clone()), from, &path)
            .unwrap_or_else(|| Path::none(Status::Unreachable))
    })
}

/// `None` if nobody stands on the `plain` path, or it is better to walk up to them and wait.
fn round_pieces(
    grid: &Snapshot,
    [from, to]: [Vec3; 2],
    standing: &[Vec3],
    is_chase: bool,
    plain: &Path,
) -> Option<Path> {
    let (own, goal) = (grid.floor_for(from), grid.floor_for(to));
    let mut taken = Vec::from_iter(standing.iter().filter_map(|&centre| grid.floor_for(centre)));
    taken.retain(|&node| Some(node) != own && !(is_chase && Some(node) == goal));
    let cells = (!taken.is_empty()).then(|| plain.cells())?;
    let beside = (cells.windows(2)).filter_map(|step| flanks(grid.frame(), [step[0], step[1]]));
    let needed = HashSet::<IVec2>::from_iter(beside.flatten().chain(cells.iter().copied()));
    let is_in_way = taken.iter().any(|&node| needed.contains(&grid.cell(node)));
    let may_fall_short = is_chase
        || plain.status == Status::Partial
        || goal.is_some_and(|goal| taken.contains(&goal));
    let path = is_in_way.then(|| grid.with_closed(taken.into_iter()).find_path(from, to))?;
    (path.status == Status::Found || may_fall_short).then_some(path)
}

/// A link adds its two ends between the centres of its cells. `None` unless `path` starts in the
/// cell of `from`.
fn list_centres(lattice: &Lattice, from: Vec3, path: &Path) -> Option<Path> {
    let (frame, cells) = (lattice.frame(), path.cells());
    let mut stand =
        (lattice.stand_at(from)).filter(|stand| cells.first() == Some(&stand.cell()))?;
    let mut hops = link_cells(frame, path)
        .into_iter()
        .zip(&path.links)
        .peekable();
    let mut listed = Path {
        // The first stands for the feet.
        points: vec![stand.centre(frame); 2],
        links: Vec::new(),
        ..path.clone()
    };
    for step in cells.windows(2) {
        let link = hops.next_if(|(ends, _)| ends == step).map(|hop| *hop.1);
        let next = match link.filter(|link| link.tag != Link::PASSAGE_TAG) {
            Some(link) => {
                let [entry, exit] = [0, 1].map(|end| path.points[link.index + end]);
                listed.links.push(PathLink {
                    index: listed.points.len(),
                    width: 0.0,
                    ..link
                });
                listed.points.extend([entry, exit]);
                lattice.stand_at(frame.centre(step[1], frame.to_cells(exit).y))
            }
            None => lattice.step_to(stand, step[1]),
        };
        stand = next?;
        listed.points.push(stand.centre(frame));
    }
    Some(listed)
}

/// The two cells of each link of `path`.
fn link_cells(frame: &Frame, path: &Path) -> Vec<[IVec2; 2]> {
    if frame.shape().is_hexagon() {
        let cells =
            |link: &PathLink| [0, 1].map(|end| frame.cell_at(path.points[link.index + end]));
        return path.links.iter().map(cells).collect();
    }
    let hops = path.corners.windows(2).filter(|pair| pair[1].1);
    hops.map(|pair| [pair[0].0, pair[1].0]).collect()
}
