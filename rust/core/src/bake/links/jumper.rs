//! How far bodies jump, and the sizes that links are made for.

use crate::bake::Walker;
use crate::bake::walker::CellWalker;
use crate::grid::Frame;

/// Links are made for two families of bodies, since a large one has to start further back and land
/// further out. Each is a width that its bodies exceed, and the widths to try, all as shares of the
/// usual body's.
pub(super) const FAMILIES: [Family; 2] = [(0.0, &[1.0, 0.8, 0.6, 0.4]), (1.0, &[2.0, 1.5])];
pub(super) type Family = (f32, &'static [f32]);

/// The room that a body gets, over its radius.
const MARGIN: f64 = 1.08;
/// The side of a block, in usual widths: each has one link for each way that its ledges lead.
const SPACING: f64 = 2.5;
/// A drop may land this many usual widths out, past a steep slope, whatever the jump's distance.
const SLOPE_WIDTH: f64 = 1.5;
/// Head room is measured up to this many times the grid's own.
const TALLEST: f64 = 3.0;
/// In cells.
const LEAST_RADIUS: f64 = 0.05;

/// Which links a bake generates, in world units. With no drop, height or distance there are none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JumpLimits {
    /// How far below its start a link may end.
    pub drop: f32,
    /// How far above.
    pub height: f32,
    /// The widest gap, from edge to edge.
    pub distance: f32,
    /// Of the usual body. Bodies up to twice as wide get links of their own.
    pub radius: f32,
}

impl Default for JumpLimits {
    fn default() -> Self {
        Self {
            drop: 0.0,
            height: 0.0,
            distance: 0.0,
            radius: 0.5,
        }
    }
}

impl JumpLimits {
    /// In cells. A longer distance counts as this, which bounds what a tile has to read.
    pub const MOST_DISTANCE: f32 = 128.0;
    /// Likewise for the radius.
    pub const MOST_RADIUS: f32 = 16.0;

    /// Whether any link could be generated.
    pub fn are_on(&self) -> bool {
        self.drop > 0.0 || self.height > 0.0 || self.distance > 0.0
    }
}

/// A body that a link is fitted to.
#[derive(Clone, Copy)]
pub(super) struct BodySize {
    /// With its margin, in cells.
    pub radius: f64,
    /// In world units, as is the next.
    pub width: f32,
    pub for_wider_than: f32,
}

/// [`JumpLimits`] in cell space.
pub(in crate::bake) struct Jumper {
    pub gait: CellWalker,
    /// Heights.
    pub(super) drop: f64,
    pub(super) climb: f64,
    /// In cells, as are the next two.
    pub(super) distance: f64,
    /// The usual body's.
    pub(super) width: f64,
    pub(super) spacing: i32,
    /// The height that is as long as a cell, and as one world unit.
    pub(super) cell_height: f64,
    pub(super) unit_height: f64,
    world_width: f32,
}

impl Jumper {
    /// `None` when no links are wanted.
    pub fn new(walker: &Walker, frame: &Frame) -> Option<Self> {
        let limits = Some(walker.jumps).filter(JumpLimits::are_on)?;
        let gait = CellWalker::new(walker, frame);
        let unit_height = f64::from(frame.height_in_cells(1.0));
        let height = |limit: f32| {
            let height = f64::from(limit).max(0.0) * unit_height + gait.slack;
            height.min(gait.highest - gait.lowest)
        };
        let radius = (frame.radius_in_cells(limits.radius))
            .max(LEAST_RADIUS as f32)
            .min(JumpLimits::MOST_RADIUS);
        let distance = (limits.distance / frame.cell_length()).max(0.0);
        let width = 2.0 * f64::from(radius);
        Some(Self {
            drop: height(limits.drop),
            climb: height(limits.height),
            distance: distance.min(JumpLimits::MOST_DISTANCE).into(),
            width,
            spacing: ((SPACING * width).round() as i32).max(2),
            cell_height: f64::from(frame.cell_length()) * unit_height,
            unit_height,
            world_width: match radius < JumpLimits::MOST_RADIUS {
                true => 2.0 * limits.radius.max(f32::EPSILON),
                false => 2.0 * radius / frame.radius_in_cells(1.0),
            },
            gait,
        })
    }

    /// Widest first.
    pub(super) fn sizes(&self, (least, shares): Family) -> impl Iterator<Item = BodySize> {
        shares.iter().map(move |&share| BodySize {
            radius: f64::from(share) * self.width / 2.0 * MARGIN,
            width: share * self.world_width,
            for_wider_than: least * self.world_width,
        })
    }

    /// How far from a ledge the floor to land on may begin, in cells, if it is this much lower.
    pub(super) fn widest_gap(&self, fall: f64) -> f64 {
        let slope = (fall / self.cell_height).min(SLOPE_WIDTH * self.width);
        self.distance.max(slope)
    }

    /// No end of a link is further from its ledge, in cells.
    pub(super) fn furthest(&self) -> f64 {
        let largest = self.width * MARGIN;
        (self.widest_gap(f64::MAX) + 1.5 * largest).max(4.5 * largest) + 1.0
    }

    /// How many cells from its anchor a face can decide a link.
    pub fn reach(&self) -> i32 {
        // The largest body's corner, the ledge's cell, and the ring whose floors lack a neighbour.
        let beyond = 1.5 * self.width * MARGIN + 2.0;
        self.spacing + (self.furthest() + beyond).ceil() as i32
    }

    /// How high above its higher end a jump may go, in the order to try. It spans `length` cells.
    pub(super) fn hops(&self, size: BodySize, length: f64, fall: f64) -> [f64; 4] {
        let usual = (0.35 * self.width.max(2.0 * size.radius / MARGIN)).max(length / 8.0);
        let usual = usual * self.cell_height;
        // A deep drop needs a high hop to clear its ledge, and a low ceiling a flat one.
        [
            usual,
            2.0 * usual,
            (3.0 * usual).max(fall / 16.0),
            usual / 3.0,
        ]
    }

    /// The most head room that a link records.
    pub(super) fn tallest(&self) -> f64 {
        TALLEST * self.gait.height
    }

    /// How far above the highest head on a floor colliders still matter.
    pub fn overhead(&self) -> f64 {
        let largest = self.sizes(FAMILIES[1]).next();
        let hops =
            largest.map(|size| self.hops(size, 2.0 * self.furthest(), self.drop.max(self.climb)));
        hops.map_or(0.0, |hops| hops[2]) + self.tallest()
    }
}
