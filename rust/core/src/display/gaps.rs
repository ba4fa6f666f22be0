//! Finds the places where two walls come too near each other for a body.
//!
//! Two walls are nearest at a corner of one of them, so each corner looks for the walls around it.
//! Points are in the coordinates of nodes.

use std::collections::{HashMap, HashSet};

use glam::{DVec2, IVec2};

use crate::grid::{Dir, Node, Rect, Segment};
use crate::search::Snapshot;
use crate::surface::{Footprint, Surface, edge_of, is_hidden};

/// In cells. Points this near are the same place.
const TOUCHING: f64 = 0.01;
/// Of the body's radius. Nobody takes a narrower slit for a way through.
const NARROWEST: f64 = 0.5;
/// What rounding the ends of a short wall can do to the cosine of its direction.
const SQUARE: f64 = 0.03;

#[derive(Clone, Copy)]
struct FloorEdge {
    segment: Segment,
    /// Of the floor that it bounds.
    height: f32,
    /// Zero, unless it is the edge of a ceiling.
    head_room: f32,
}

impl FloorEdge {
    fn is_within(&self, distance: f64, point: DVec2) -> bool {
        self.segment.nearest_to(point).distance_squared(point) < distance * distance
    }

    fn stops(&self, surface: Surface) -> bool {
        self.head_room == 0.0 || self.head_room < surface.height
    }
}

pub(super) struct Gap {
    /// From one wall to the other.
    pub span: Segment,
    /// The floor at its middle.
    pub floor: Node,
    walls: [FloorEdge; 2],
}

impl Gap {
    pub fn stops(&self, agent: &Snapshot) -> bool {
        let is_too_wide = |footprint: &Footprint| is_pinched(&footprint.padded(), &self.walls);
        self.walls.iter().all(|wall| wall.stops(agent.surface()))
            && agent.footprint().is_some_and(is_too_wide)
    }
}

/// Whether the body can touch both walls at once, which is to touch one at half scale from the other.
fn is_pinched(footprint: &Footprint, walls: &[FloorEdge; 2]) -> bool {
    let [a, b] = walls.map(|wall| Segment::new(wall.segment.from / 2.0, wall.segment.to / 2.0));
    footprint.overlap(&footprint.barrier(a), b).is_some()
}

/// How many cells away a change can open or shut a gap for a body that reaches `reach` cells.
pub(super) fn influence(reach: i32) -> i32 {
    2 * reach + 5
}

/// The gaps that stop `agent` and whose middles are in `columns`. None on whole cells.
pub(super) fn find_gaps(agent: &Snapshot, columns: Rect) -> Vec<Gap> {
    let (Some(body), Some(footprint)) = (agent.sources.view.rules.size.body(), agent.footprint())
    else {
        return Vec::new();
    };
    let (reach, footprint) = (body.reach(), footprint.padded());
    // The search's polygon is a little wider than the body.
    let widest = 2.0 * agent.radius * 1.06 + TOUCHING;
    let walls = walls_in(agent.surface(), columns.grown(reach + 2));
    let (blocks, stature) = (Blocks::new(&walls, widest), agent.stature());
    let (mut gaps, mut near) = (Vec::new(), Vec::new());
    let corners = (walls.iter()).flat_map(|&own| [(own, own.segment.from), (own, own.segment.to)]);
    for (own, corner) in corners {
        if !columns.grown(reach).contains(corner.floor().as_ivec2()) {
            continue;
        }
        near.clear();
        near.extend(blocks.round(corner).filter(|wall| {
            (wall.height - own.height).abs() <= stature.sink() && wall.is_within(widest, corner)
        }));
        // The top of a crate is on this storey too, and has walls of its own.
        let level_with = |walls: [FloorEdge; 2]| {
            let is_level = move |wall: &FloorEdge| {
                (walls.iter()).any(|end| (wall.height - end.height).abs() <= stature.step)
            };
            near.iter().copied().filter(is_level)
        };
        let ways = Vec::from_iter(ways_from(corner, level_with([own; 2])));
        if goes_straight_on(own.segment, corner, &ways) {
            continue;
        }
        for &other in &near {
            let span = Segment::new(corner, other.segment.nearest_to(corner));
            let ((across, width), walls) = (span.line().normalize_and_length(), [own, other]);
            // The cheap tests come first: a detailed mesh has hundreds of walls around a corner.
            if width > (agent.radius * NARROWEST).max(4.0 * TOUCHING)
                && ways.iter().all(|way| way.dot(across) < SQUARE)
                && own.segment.front().dot(across) > -SQUARE
                && other.segment.front().dot(across) < SQUARE
                && columns.contains(span.at(0.5).floor().as_ivec2())
                && is_narrowest_place(span, level_with(walls))
                && is_pinched(&footprint, &walls)
                && let Some(floor) = floor_between(agent, span, &walls)
                // The top of a wall is narrow too, but no body ever comes to it.
                && (agent.viewed().nearest_usable(floor, span.at(0.5), reach + 1)).is_some()
            {
                add_if_new(&mut gaps, Gap { span, floor, walls });
            }
        }
    }
    gaps
}

pub(super) fn add_if_new(gaps: &mut Vec<Gap>, new: Gap) {
    let is_same = |gap: &Gap| {
        gap.floor.floor() == new.floor.floor()
            && gap.span.at(0.5).distance(new.span.at(0.5)) < 4.0 * TOUCHING
    };
    if !gaps.iter().any(is_same) {
        gaps.push(new);
    }
}

/// True walls, and the sides of solid or forbidden cells.
fn walls_in(surface: Surface, columns: Rect) -> Vec<FloorEdge> {
    let (ground, mut walls) = (surface.ground, Vec::new());
    ground.each_boundary(columns.moved(ground.region().min), |boundary| {
        let wall = FloorEdge {
            segment: boundary.segment().moved(-surface.origin()),
            height: boundary.height,
            head_room: boundary.head_room,
        };
        walls.extend(wall.stops(surface).then_some(wall));
    });
    // Faces that meet along a wall each leave a boundary there.
    let mut seen = HashSet::new();
    walls.retain(
        |FloorEdge {
             segment,
             height,
             head_room,
         }| {
            let ends = [segment.from, segment.to].map(|end| (end / TOUCHING).round().as_ivec2());
            seen.insert((ends, height.to_bits(), head_room.to_bits()))
        },
    );
    let columns = columns.intersection(ground.layout().extent()).cells();
    let floors = columns.flat_map(|at| ground.nodes_at(at));
    for node in floors.filter(|&node| surface.is_open(node)) {
        let is_walled =
            |&side: &Dir| surface.beside(node, side).is_none() && !is_hidden(surface, node, side);
        walls.extend(
            Dir::STRAIGHT
                .into_iter()
                .filter(is_walled)
                .map(|side| FloorEdge {
                    segment: edge_of(node.at(), side.index()),
                    height: ground.height(node),
                    head_room: 0.0,
                }),
        );
    }
    walls
}

/// The ways in which walls lead away from `point`.
fn ways_from(point: DVec2, walls: impl Iterator<Item = FloorEdge>) -> impl Iterator<Item = DVec2> {
    let touches = move |wall: &FloorEdge| wall.is_within(TOUCHING, point);
    walls
        .filter(touches)
        .flat_map(move |wall| [wall.segment.from - point, wall.segment.to - point])
        .filter(|way| way.length() >= TOUCHING)
        .map(DVec2::normalize)
}

/// A straight wall comes in several parts, and their joints are no corners.
fn goes_straight_on(wall: Segment, end: DVec2, ways: &[DVec2]) -> bool {
    let onwards = (end - wall.at(0.5)).normalize_or_zero();
    ways.iter()
        .any(|way| way.dot(onwards) > 0.0 && way.perp_dot(onwards).abs() < 0.005)
}

/// Not so in the corner of a room, where the walls go on to meet, or with a third wall between.
fn is_narrowest_place(span: Segment, near: impl Iterator<Item = FloorEdge> + Clone) -> bool {
    let (across, width) = span.line().normalize_and_length();
    let widens = |end, inwards| ways_from(end, near.clone()).all(|way| way.dot(inwards) < SQUARE);
    let middle = span.at(0.5);
    let is_between = |wall: FloorEdge| wall.is_within(width * 0.48, middle);
    !near.clone().any(is_between) && widens(span.to, -across) && widens(span.from, across)
}

/// The floor that reaches from one wall to the other.
fn floor_between(agent: &Snapshot, span: Segment, walls: &[FloorEdge; 2]) -> Option<Node> {
    let (surface, middle) = (agent.surface(), span.at(0.5));
    let height = walls[0].height.midpoint(walls[1].height);
    let floor = (surface.ground).floor_nearest(middle.floor().as_ivec2(), height)?;
    // Short of the wall, whose end may lie in a sliver of a cell that has no floor of its own.
    let reaches = |share: f64| surface.walk(floor, middle, span.at(share)).end().is_some();
    let is_floor = surface.is_open(floor)
        && (surface.ground.height(floor) - height).abs() <= agent.stature().sink()
        && surface.holds(floor, middle);
    (is_floor && reaches(0.05) && reaches(0.95)).then_some(floor)
}

/// For each square of a lattice, the walls within some distance of it.
struct Blocks {
    side: f64,
    walls: HashMap<IVec2, Vec<FloorEdge>>,
}

impl Blocks {
    fn new(all: &[FloorEdge], distance: f64) -> Self {
        let (side, mut walls) = (distance.max(1.0), HashMap::<_, Vec<_>>::new());
        for wall in all {
            let Segment { from, to } = wall.segment;
            let block = |point: DVec2| (point / side).floor().as_ivec2();
            let blocks = Rect {
                min: block(from.min(to) - distance),
                max: block(from.max(to) + distance) + 1,
            };
            (blocks.cells()).for_each(|block| walls.entry(block).or_default().push(*wall));
        }
        Self { side, walls }
    }

    fn round(&self, point: DVec2) -> impl Iterator<Item = FloorEdge> {
        let block = (point / self.side).floor().as_ivec2();
        self.walls.get(&block).into_iter().flatten().copied()
    }
}
