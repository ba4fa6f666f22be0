//! Landmarks: the distances between a few far-flung cells and every other. By the triangle
//! inequality, the difference between two cells' distances is a lower bound on the way between them.
//!
//! A step costs what the cell entered costs, so where costs differ the way back from a landmark
//! differs from the way to it, though by little. Each distance then gives up its lowest bits to
//! that difference, and one lane bounds both ways.

mod build;
mod flood;

use crate::cells::{Layout, Node, Place, TILE};
use crate::prefetch::{prefetch, prefetch_around};
use crate::view::Distances;

/// One cell's distances are compared in a single pass of this many lanes.
pub(super) const LANES: usize = size_of::<Distances>() / 2;
/// The bits that say how much costlier the way back is. With all set, it is at least that much.
const BACK_BITS: u16 = 0xf;

pub(crate) struct Landmarks {
    /// No other has the same.
    pub serial: u64,
    layout: Layout,
    /// For each tile, the number of its first cell. A tile with no open cell is never looked up.
    firsts: Vec<u32>,
    lanes: usize,
    /// What one unit of `distances` costs.
    quantum: f64,
    /// For each lane, the units that one of [`BACK_BITS`] stands for. `None` when costs are equal.
    back_units: Option<Distances>,
    distances: Vec<u16>,
}

/// The landmarks' bound on the cost to some goals.
pub(super) struct Bound<'a> {
    pub table: &'a Landmarks,
    /// No goal is further than this from each landmark, on the way to it.
    most_to: Distances,
    /// Nor nearer than this on the way back, by as much as a cell's own figure is rounded down.
    least_back: Distances,
    quantum: f64,
}

/// The least that the way to a landmark and the way back can cost.
#[inline(always)]
fn unpack(stored: u16, back_unit: u16) -> (u16, u16) {
    let to = stored & !BACK_BITS;
    (to, to.saturating_add((stored & BACK_BITS) * back_unit))
}

/// The largest of each lane's `gap`.
#[inline(always)]
pub(super) fn widest(gap: impl Fn(usize) -> u16) -> u16 {
    // As signed numbers, because the baseline x86 vector unit has no unsigned maximum.
    let signed = (0..LANES).map(|lane| gap(lane) as i16 ^ i16::MIN);
    (signed.fold(i16::MIN, i16::max) ^ i16::MIN) as u16
}

impl Bound<'_> {
    #[inline(always)]
    pub fn of(&self, row: &Distances) -> f64 {
        let gaps = |lane: usize, (to, back): (u16, u16)| {
            [
                to.saturating_sub(self.most_to[lane]),
                self.least_back[lane].saturating_sub(back),
            ]
        };
        let units = match &self.table.back_units {
            None => widest(|lane| {
                let [ahead, behind] = gaps(lane, (row[lane], row[lane]));
                ahead | behind
            }),
            Some(units) => widest(|lane| {
                let (to, back) = unpack(row[lane], units[lane]);
                let unbounded = u16::from(row[lane] & BACK_BITS == BACK_BITS).wrapping_neg();
                let [ahead, behind] = gaps(lane, (to, back | unbounded));
                ahead.saturating_sub(behind) + behind
            }),
        };
        f64::from(units) * self.quantum
    }
}

impl Landmarks {
    #[inline]
    fn number(&self, place: Place) -> usize {
        self.firsts[place.tile as usize] as usize + place.slot()
    }

    #[inline]
    fn number_of(&self, node: Node) -> usize {
        self.number(self.layout.place_of(node))
    }

    /// The lanes past this cell's own belong to the next, and are never compared.
    #[inline]
    pub(super) fn row(&self, place: Place) -> &Distances {
        self.distances[self.number(place) * self.lanes..]
            .first_chunk()
            .unwrap_or(&[0; LANES])
    }

    #[inline(always)]
    pub(super) fn prefetch_around(&self, place: Place) {
        let strides = [self.lanes, TILE * self.lanes];
        prefetch_around(&self.distances, self.number(place) * self.lanes, strides);
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, place: Place) {
        let first = self.number(place) * self.lanes;
        prefetch(&self.distances, first);
        prefetch(&self.distances, first + LANES - 1);
    }

    pub fn distances_at(&self, node: Node) -> Distances {
        *self.row(self.layout.place_of(node))
    }

    pub(super) fn towards(&self, goals: &[Node], scale: f64) -> Bound<'_> {
        let (mut most_to, mut least_back) = ([0; LANES], [u16::MAX; LANES]);
        for &goal in goals {
            let row = self.row(self.layout.place_of(goal));
            for lane in 0..LANES {
                let ((to, back), to_unit, back_unit) = match &self.back_units {
                    None => ((row[lane], row[lane]), 1, 1),
                    Some(units) => (unpack(row[lane], units[lane]), BACK_BITS + 1, units[lane]),
                };
                most_to[lane] = most_to[lane].max(to.saturating_add(to_unit));
                least_back[lane] = least_back[lane].min(back.saturating_sub(back_unit));
            }
        }
        most_to[self.lanes..].fill(u16::MAX);
        least_back[self.lanes..].fill(0);
        Bound {
            table: self,
            most_to,
            least_back,
            quantum: self.quantum * scale,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.distances.as_slice())
    }
}
