//! HPA*: the grid is cut into clusters, with the ways between their entrances worked out ahead.
//!
//! Neighbouring clusters share their border line, and an entrance is one cell on it. A path can
//! then pass through in any direction, where a pair of cells would force a straight step.

mod cluster;
mod search;

use std::sync::{Arc, OnceLock};

use glam::IVec2;

use super::Snapshot;
use crate::cells::Rect;
use cluster::Cluster;

/// From one border line to the next, in cells.
const SIDE: i32 = 32;

/// For one view, set of costs and diagonal mode. A cluster is worked out when first needed, so a
/// change is repaired by forgetting the clusters that it touches.
#[derive(Clone)]
pub(crate) struct Hierarchy {
    /// In clusters.
    extent: Rect,
    clusters: Vec<Arc<OnceLock<Cluster>>>,
}

/// The clusters that hold any of `cells`.
fn clusters_over(cells: Rect) -> Rect {
    Rect {
        min: (cells.min - 1).div_euclid(IVec2::splat(SIDE)),
        max: (cells.max - 1).div_euclid(IVec2::splat(SIDE)) + 1,
    }
}

fn cells_of(cluster: IVec2) -> Rect {
    Rect::new(cluster * SIDE, IVec2::splat(SIDE + 1))
}

impl Hierarchy {
    pub fn new(cells: Rect) -> Self {
        let extent = Rect {
            min: IVec2::ZERO,
            max: clusters_over(cells).max,
        };
        Self {
            extent,
            clusters: extent.cells().map(|_| Arc::default()).collect(),
        }
    }

    pub fn forget(&mut self, cells: Rect) {
        for cluster in clusters_over(cells).intersection(self.extent).cells() {
            self.clusters[self.extent.index_of(cluster)] = Arc::default();
        }
    }

    #[inline]
    fn cluster(&self, snapshot: &Snapshot, place: IVec2) -> &Cluster {
        self.clusters[self.extent.index_of(place)]
            .get_or_init(|| Cluster::new(snapshot, cells_of(place)))
    }

    /// Works out every cluster. False when they do not fit in `bytes`, or `stop` says so.
    pub fn warm(&self, snapshot: &Snapshot, mut bytes: usize, stop: &dyn Fn() -> bool) -> bool {
        self.extent.cells().all(|place| {
            !stop()
                && bytes
                    .checked_sub(self.cluster(snapshot, place).bytes())
                    .map(|left| bytes = left)
                    .is_some()
        })
    }

    pub fn bytes(&self) -> usize {
        self.clusters
            .iter()
            .filter_map(|cluster| cluster.get())
            .map(Cluster::bytes)
            .sum()
    }
}
