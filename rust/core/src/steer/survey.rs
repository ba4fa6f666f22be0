//! Keeps an outline of the walls around the floor that the body stands on.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::Input;
use super::outline::Outline;
use super::plane::{MAX_REACH, Outlook, Plane};
use crate::cells::{Frame, Node, Rect, SIDES};
use crate::search::Snapshot;
use crate::surface::{FloorMap, Surface, Wall};

/// How much further ahead than needed a survey looks.
const LEAD: f32 = 0.6;

#[derive(Clone, Debug, Default)]
pub(super) struct NearbyWalls {
    pub outline: Outline,
    pub plane: Plane,
    map: FloorMap,
    /// The cells that the outline is good for.
    window: Rect,
    /// The first cell of the region that was mapped.
    origin: IVec2,
    /// The open cell that the body is in, or came from if it is in a blocked one.
    anchor: IVec2,
    version: u64,
}

impl NearbyWalls {
    /// The longest reach that a survey can serve.
    pub fn max_reach(frame: &Frame) -> f32 {
        MAX_REACH / frame.radius_in_cells(1.0)
    }

    /// Makes the outline good for `view`, and returns the open point nearest to the body. `None` off
    /// the grid. Edits to the grid are only taken in if `refresh` is set.
    pub fn track(
        &mut self,
        grid: &Snapshot,
        input: &Input,
        plane: Plane,
        view: &Outlook,
        refresh: bool,
    ) -> Option<Vec2> {
        let (surface, point) = (
            grid.true_surface(input.height),
            grid.in_cells(input.position)?,
        );
        let cell = point.xz().floor().as_ivec2();
        let one_floor = surface.ground.floor_count() == 1;
        let underfoot = || open_floor(grid, surface, point);
        let surveyed = self.floor_at(cell);
        let known = match surveyed.filter(|_| one_floor).or_else(underfoot) {
            Some(floor) => {
                self.anchor = cell;
                surveyed.map(Node::floor) == Some(floor.floor())
            }
            None => self.drag_anchor(cell),
        };
        let to_cells = plane.shape.inverse();
        let covered = view.cells(cell, to_cells);
        let current = known
            && self.window.intersection(covered) == covered
            && plane.matches(&self.plane)
            && (!refresh || self.version == grid.version());
        self.plane = plane;
        if !current {
            self.window = Rect::default();
            let seed = underfoot()
                .or_else(|| open_floor_near(grid, surface, point, known.then_some(self.anchor)))?;
            (self.anchor, self.origin) = (surface.ground.cell(seed), surface.ground.region().min);
            self.version = grid.version();
            // The window reaches on the way the body is going, so that it serves for a while.
            let onward = to_cells * view.aim * view.ahead * LEAD;
            let onward = onward.clamp_length_max(MAX_REACH).as_ivec2();
            let margin = (covered.size().min_element() / 8).max(3);
            self.window = covered.union(covered.moved(onward)).grown(margin);
            match one_floor {
                true => self
                    .map
                    .copy_only_floor(surface, self.window.moved(-self.origin)),
                false => self
                    .map
                    .flood(surface, seed, self.window.moved(-self.origin)),
            }
            self.trace(surface);
        }
        let corner = self.anchor.as_vec2();
        Some(plane.place(point.xz().max(corner + 0.01).min(corner + 0.99)))
    }

    fn floor_at(&self, cell: IVec2) -> Option<Node> {
        self.window
            .contains(cell)
            .then(|| self.map.floor_at(cell - self.origin))?
    }

    /// Walks the anchor towards a blocked `cell`, which keeps it on the body's side of a thin wall.
    fn drag_anchor(&mut self, cell: IVec2) -> bool {
        for (index, side) in SIDES.into_iter().enumerate() {
            let ahead = cell.saturating_sub(self.anchor).signum().dot(side) > 0;
            if ahead
                && self.window.contains(self.anchor)
                && self.map.leads(self.anchor - self.origin, index)
            {
                self.anchor += side;
            }
        }
        self.floor_at(self.anchor).is_some() && Rect::of_cell(self.anchor).grown(1).contains(cell)
    }

    fn trace(&mut self, surface: Surface) {
        let (plane, walls) = (self.plane, &mut self.outline.walls);
        let is_mirrored = plane.shape.determinant() < 0.0;
        walls.clear();
        self.map.each_wall(surface, |wall| {
            let wall = if is_mirrored { wall.reversed() } else { wall }.moved(surface.origin());
            let [from, to] = [wall.from, wall.to].map(|end| plane.place(end.as_vec2()));
            walls.extend((from != to).then_some(Wall { from, to }));
        });
        self.outline.finish();
    }
}

/// The floor at `point`, which is in cell space, if it is in that point's own column.
fn open_floor(grid: &Snapshot, surface: Surface, point: Vec3) -> Option<Node> {
    let is_own = |&node: &Node| {
        surface.is_open(node) && surface.ground.cell(node) == point.xz().floor().as_ivec2()
    };
    surface.floor_for(point, grid.stature()).filter(is_own)
}

/// The floor in the `preferred` cell, or else in the nearest cell beside the body's.
fn open_floor_near(
    grid: &Snapshot,
    surface: Surface,
    point: Vec3,
    preferred: Option<IVec2>,
) -> Option<Node> {
    let gap = |node: &Node| match surface.ground.cell(*node) {
        cell if Some(cell) == preferred => -1.0,
        cell => (cell.as_vec2() + 0.5).distance_squared(point.xz()),
    };
    let around = Rect::of_cell(point.xz().floor().as_ivec2())
        .grown(1)
        .cells();
    around
        .map(|cell| cell.as_vec2() + 0.5)
        .filter_map(|centre| open_floor(grid, surface, Vec3::new(centre.x, point.y, centre.y)))
        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
}
