//! The fields that lead many members to one goal, which may move.
//!
//! The wide field covers every member. It grows by a set number of cells in each tick, so no tick
//! stalls and none depends on timing; while it is renewed, the old one serves further out. A moving
//! goal also has a small field, renewed at once, into which the wide one need only lead.

use glam::Vec3;

use super::ground::Footing;
use crate::grid::{Grid, Node};
use crate::search::{FieldCell, GradientField};

/// Cells between two looks at who is still to be reached.
const SLICE: usize = 256;
/// The small field's cells for each member, and their least and most.
const NEAR_CELLS_EACH: usize = 16;
const NEAR_CELLS: [usize; 2] = [512, 2048];
/// After this many cells without reaching a member, a search tells whether it can be reached at all.
const CELLS_BEFORE_DOUBT: usize = 30_000;
/// What that search counts as.
const CELLS_PER_SEARCH: usize = 2000;

#[derive(Default)]
pub(super) struct Fields {
    near: GradientField,
    /// The newest wide field, which may still be growing.
    wide: GradientField,
    /// The one before, while it is.
    old: GradientField,
    /// The grid's version when they were last compared with it.
    version: u64,
    /// The grid has changed under the wide field since it was begun.
    is_outdated: bool,
    /// While the wide field grows: how many of the members it is known to cover.
    covered: Option<usize>,
    /// Cells since that count last rose.
    fruitless: usize,
    /// The last that the wide field was given, in the world.
    stand_in: Option<Vec3>,
}

/// Where one member is, if it is to be reached.
pub(super) type Standing = Option<(Node, Vec3)>;

impl Fields {
    /// The cell of the freshest field that has come this far.
    #[inline]
    pub fn read(&self, node: Node) -> Option<(FieldCell, &GradientField)> {
        let all = [&self.near, &self.wide, &self.old];
        all.into_iter()
            .find_map(|field| Some((field.get(node)?, field)))
    }

    #[inline]
    pub fn prefetch(&self, node: Node) {
        self.wide.prefetch(node);
        self.old.prefetch(node);
    }

    /// Of the whole way from `cell` of `field`, which may lead to where the goal was.
    #[inline]
    pub fn cost_of(&self, cell: FieldCell, field: &GradientField) -> f32 {
        cell.cost
            + if std::ptr::eq(field, &self.near) || self.near.origin.is_none() {
                0.0
            } else {
                self.near.reach / 2.0
            }
    }

    /// Whether a member that finds no cell has to ask for the wide field to grow.
    pub fn is_at_rest(&self) -> bool {
        self.covered.is_none()
    }

    /// Whether members wait for the wide field, with no older one to go by.
    pub fn is_awaited(&self) -> bool {
        !self.is_at_rest() && self.old.origin.is_none()
    }

    /// Whether a way that ends short of `goal` is still the best.
    pub fn is_current(&self, goal: Node) -> bool {
        !self.is_outdated && self.wide.origin == Some(goal)
    }

    pub fn widen(&mut self) {
        self.covered.get_or_insert(0);
    }

    pub fn restart_count(&mut self) {
        self.covered = self.covered.map(|_| 0);
    }

    /// Catches up with the grid and the goal, and returns the cells that this took.
    pub fn review(&mut self, grid: &Grid, footing: Footing, goal: Node, members: usize) -> usize {
        let (snapshot, version) = (footing.snapshot, self.version);
        let is_changed = |field: &GradientField| {
            let columns = field.bounds.grown(snapshot.sources.view.influence());
            field.origin.is_some() && !grid.is_unchanged_in(columns, version)
        };
        let is_near_changed = is_changed(&self.near);
        self.is_outdated |= is_changed(&self.wide);
        self.version = grid.version();
        let mut work = 0;
        if self.wide.origin.is_none_or(|origin| origin == goal) {
            self.near.clear();
        } else if is_near_changed || self.near.origin != Some(goal) {
            let cells = (members * NEAR_CELLS_EACH).clamp(NEAR_CELLS[0], NEAR_CELLS[1]);
            self.near.begin(snapshot, goal);
            work = self.near.spread(snapshot, cells);
        }
        let leads_in = self.wide.origin.is_some_and(|origin| {
            let is_well_inside = |cell: FieldCell| cell.cost <= self.near.reach / 2.0;
            origin == goal || self.near.get(origin).is_some_and(is_well_inside)
        });
        if self.is_at_rest() && (self.is_outdated || !leads_in) || self.wide.origin.is_none() {
            std::mem::swap(&mut self.wide, &mut self.old);
            self.wide.begin(snapshot, goal);
            self.near.clear();
            self.stand_in = None;
            (self.covered, self.fruitless, self.is_outdated) = (Some(0), 0, false);
        }
        work
    }

    /// Grows the wide field by about `most` cells, towards `count` members. Returns how many it took.
    pub fn grow(
        &mut self,
        footing: Footing,
        goal: Vec3,
        (count, member): (usize, impl Fn(usize) -> Standing),
        most: usize,
    ) -> usize {
        let mut work = 0;
        while let Some(covered) = self.covered.filter(|_| work < most) {
            let is_unreached = |&(node, _): &(Node, Vec3)| {
                self.wide.get(node).is_none() && footing.snapshot.is_open(node)
            };
            let next = (covered..count).find_map(|at| Some((at, member(at).filter(is_unreached)?)));
            let Some((at, (_, feet))) = next else {
                self.covered = None;
                self.old.clear();
                break;
            };
            if at > covered {
                (self.covered, self.fruitless) = (Some(at), 0);
            }
            let cells = self.wide.spread(footing.snapshot, SLICE);
            (work, self.fruitless) = (work + cells, self.fruitless + cells);
            if cells == 0 || self.fruitless == CELLS_BEFORE_DOUBT.next_multiple_of(SLICE) {
                work += CELLS_PER_SEARCH;
                if !self.add_stand_in(footing, feet, goal) && cells == 0 {
                    self.covered = Some(at + 1);
                }
            }
        }
        work
    }

    /// Grows the wide field until it has come to `node`, or can go no further.
    pub fn grow_to(&mut self, footing: Footing, node: Node) {
        while self.read(node).is_none() && self.wide.spread(footing.snapshot, SLICE) > 0 {}
    }

    /// For one at `feet` who cannot reach the goal: the nearest place that it can. False if it needs none.
    fn add_stand_in(&mut self, footing: Footing, feet: Vec3, goal: Vec3) -> bool {
        let [from, to] = [feet, goal].map(|point| footing.plane.to_world.transform_point3(point));
        let snapshot = footing.snapshot;
        let mut ends = std::iter::once(to).chain(self.stand_in);
        if ends.any(|end| snapshot.is_reachable(from, end)) {
            return false;
        }
        self.stand_in = snapshot.find_path(from, to).points.last().copied();
        let end = self.stand_in.and_then(|end| snapshot.locate(end));
        let end = end.filter(|&end| self.wide.get(end).is_none());
        end.inspect(|&end| self.wide.add_stand_in(end)).is_some()
    }

    pub fn bytes(&self) -> usize {
        self.near.bytes() + self.wide.bytes() + self.old.bytes()
    }
}
