use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use glam::Vec3;

use super::Grid;
use crate::search::{Path, Query};

struct Entry {
    version: u64,
    ends: [Vec3; 2],
    query: Query,
    path: Path,
}

/// Recent answers. Each question has one place, which the next question to land there takes over.
/// An answer counts only for the version of the grid that gave it, so none is ever stale.
pub(super) struct PathCache {
    size: usize,
    entries: Vec<Option<Entry>>,
}

impl Default for PathCache {
    fn default() -> Self {
        Self {
            size: Grid::DEFAULT_CACHE_SIZE,
            entries: Vec::new(),
        }
    }
}

impl Grid {
    pub const DEFAULT_CACHE_SIZE: usize = 256;

    /// How many paths [`Grid::find_path`] keeps. Zero keeps none.
    pub fn set_cache_size(&mut self, paths: usize) {
        self.cache = PathCache {
            size: paths,
            entries: Vec::new(),
        };
    }

    /// As [`Snapshot::find_path`](crate::search::Snapshot::find_path), but a question that repeats
    /// is answered from the cache, with nothing expanded.
    pub fn find_path(&mut self, from: Vec3, to: Vec3, query: &Query) -> Path {
        if self.cache.size == 0 {
            return self.snapshot(query).find_path(from, to);
        }
        self.cache.entries.resize_with(self.cache.size, || None);
        let key = [from.x, from.y, from.z, to.x, to.y, to.z, query.agent_radius].map(f32::to_bits);
        let place =
            BuildHasherDefault::<DefaultHasher>::default().hash_one(key) as usize % self.cache.size;
        if let Some(entry) = &self.cache.entries[place]
            && (entry.version, entry.ends, &entry.query) == (self.version, [from, to], query)
        {
            return Path {
                expanded: 0,
                ..entry.path.clone()
            };
        }
        let path = self.snapshot(query).find_path(from, to);
        self.cache.entries[place] = Some(Entry {
            version: self.version,
            ends: [from, to],
            query: query.clone(),
            path: path.clone(),
        });
        path
    }
}
