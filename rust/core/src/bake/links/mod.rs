//! Generates links at ledges and gaps.
//!
//! The level is cut into blocks that are counted from cell (0, 0). In each, every ledge looks out for
//! floors to land on (`crossings`). Of the crossings that lead the same way, the first gets a link:
//! it needs floor under the body at both ends (`scenery`), a clear arc (`flight`), and no short walk
//! (`detour`). A block reads only the faces near it, so neither the region nor the tiles matter.

mod crossings;
mod detour;
mod fitting;
mod flight;
mod jumper;
mod scenery;

use glam::IVec2;

pub use jumper::JumpLimits;
pub(super) use jumper::Jumper;

use super::tile::TileBaker;
use crate::grid::{GeneratedLink, Rect};
use crossings::Crossing;
use jumper::{BodySize, FAMILIES};
use scenery::Scenery;

/// A ledge is looked at once in each cell. An opening that only just fits is found by trying these
/// places along it, in cells.
const SHIFTS: [f64; 3] = [0.0, 1.0 / 3.0, -1.0 / 3.0];

impl Jumper {
    /// The links anchored in `rect`. `tile` has the faces up to [`Self::reach`] around that.
    pub fn links_in(&self, tile: &mut TileBaker, rect: Rect) -> Vec<GeneratedLink> {
        tile.join_floors(&self.gait);
        let (scenery, side) = (Scenery::new(tile, &self.gait), IVec2::splat(self.spacing));
        let blocks = Rect {
            min: rect.min.div_euclid(side),
            max: (rect.max - 1).div_euclid(side) + 1,
        };
        let mut links = Vec::new();
        for block in blocks.cells() {
            self.link_block(&scenery, Rect::new(block * side, side), &mut links);
        }
        links.retain(|link| rect.contains(link.anchor));
        links
    }

    fn link_block(&self, scenery: &Scenery, block: Rect, links: &mut Vec<GeneratedLink>) {
        let crossings = self.crossings_in(scenery, block);
        let mut crossings = Vec::from_iter(crossings.iter().map(|crossing| (crossing, None)));
        let is_served = |by: &[&Crossing], crossing: &Crossing| {
            by.iter().any(|other| other.serves_for(crossing, self))
        };
        let smallest = self.sizes(FAMILIES[0]).last();
        let opens = |crossing| smallest.and_then(|size| self.fit(scenery, crossing, size, 0.0));
        for family in FAMILIES {
            let (mut linked, mut widest) = (Vec::new(), None);
            for size in self.sizes(family) {
                for &mut (crossing, ref mut is_open) in &mut crossings {
                    // Most that fail do so at any size, which the smallest shows at once.
                    if !is_served(&linked, crossing)
                        && *is_open.get_or_insert_with(|| opens(crossing).is_some())
                        && let Some(link) = self.link_for(scenery, crossing, size, block)
                    {
                        linked.push(crossing);
                        let near = Rect::of_cell(crossing.cell).grown(self.furthest() as i32);
                        links.extend((!scenery.is_short_walk(&link, size, near)).then_some(link));
                    }
                }
                widest.get_or_insert_with(|| linked.clone());
            }
            // The next family is larger, and gets no further than this one's widest did.
            let widest = widest.unwrap_or_default();
            crossings.retain(|(crossing, _)| is_served(&widest, crossing));
        }
    }

    fn link_for(
        &self,
        scenery: &Scenery,
        crossing: &Crossing,
        size: BodySize,
        block: Rect,
    ) -> Option<GeneratedLink> {
        let mut fitted = SHIFTS
            .iter()
            .filter_map(|&shift| self.fit(scenery, crossing, size, shift));
        fitted.find(|link| block.contains(link.anchor))
    }
}
