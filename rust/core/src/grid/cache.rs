use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use glam::Vec3;

use super::Grid;
use crate::search::{Path, Query};

struct CachedPath {
    version: u64,
    ends: [Vec3; 2],
    query: Query,
    path: Path,
}

/// Recent answers. Each question has one place, which the next question to land there takes over.
/// An answer counts only for the version of the grid that gave it, so none is ever stale.
pub(super) struct PathCache {
    size: usize,
    entries: Vec<Option<CachedPath>>,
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
    /// How many paths a new grid keeps.
    pub const DEFAULT_CACHE_SIZE: usize = 256;

    /// How many paths [`Grid::find_path`] keeps. Zero keeps none.
    pub fn set_cache_size(&mut self, paths: usize) {
        self.cache = PathCache {
            size: paths,
            entries: Vec::new(),
        };
    }

    /// What [`Self::set_cache_size`] was given.
    pub fn cache_size(&self) -> usize {
        self.cache.size
    }

    /// As [`Snapshot::find_path`](crate::search::Snapshot::find_path), but a question that repeats
    /// is answered from the cache, with nothing expanded.
    pub fn find_path(&mut self, from: Vec3, to: Vec3, query: &Query) -> Path {
        self.cached_path([from, to], query).unwrap_or_else(|| {
            let path = self.snapshot(query).find_path(from, to);
            self.cache_path([from, to], query, self.version, &path);
            path
        })
    }

    /// The first half of [`Self::find_path`], for a caller that searches without holding the grid.
    pub fn cached_path(&self, ends: [Vec3; 2], query: &Query) -> Option<Path> {
        let entry = self
            .cache
            .entries
            .get(self.cache.place(ends, query)?)?
            .as_ref()?;
        let is_same = (entry.version, entry.ends, &entry.query) == (self.version, ends, query);
        is_same.then(|| Path {
            expanded: 0,
            ..entry.path.clone()
        })
    }

    /// The second half: keeps the `path` that was found on this `version` of the grid.
    pub fn cache_path(&mut self, ends: [Vec3; 2], query: &Query, version: u64, path: &Path) {
        if let Some(place) = self.cache.place(ends, query) {
            self.cache.entries.resize_with(self.cache.size, || None);
            let (query, path) = (query.clone(), path.clone());
            self.cache.entries[place] = Some(CachedPath {
                version,
                ends,
                query,
                path,
            });
        }
    }
}

impl PathCache {
    /// `None` while the cache is off.
    fn place(&self, [from, to]: [Vec3; 2], query: &Query) -> Option<usize> {
        let key = [from.x, from.y, from.z, to.x, to.y, to.z, query.agent_radius].map(f32::to_bits);
        let hash = || BuildHasherDefault::<DefaultHasher>::default().hash_one(key) as usize;
        (self.size > 0).then(|| hash() % self.size)
    }
}
