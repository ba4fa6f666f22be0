//! Hands each band of a bake to the workers as soon as its colliders are known.

use super::job::{Abandoned, BakeResult, Band, Job};
use super::queue::Task;
use super::settings::Settings;
use super::shape::Collider;
use super::sweep::Sweep;
use crate::grid::{Ground, Rect};
use crate::ordering::OrderBy;
use crate::pool::Pool;

/// One run of a bake, for a caller that reads its level a little at a time.
pub struct Feed {
    settings: Settings,
    rects: Vec<Rect>,
    /// What the bands are written to. An inspection has none.
    ground: Option<Ground>,
    /// By the last row that they read.
    bands: Vec<Band>,
    job: Job,
    colliders_fed: usize,
    bands_fed: usize,
}

impl Feed {
    /// For `tasks` that share a run. A refresh or a slide starts from the `present` ground.
    pub fn new(pool: &Pool, mut settings: Settings, tasks: &[Task], present: &Ground) -> Self {
        let old = present.region();
        settings.region = match tasks.first() {
            Some(&Task::Slide(region)) => region,
            // The recipe's may be ahead of it.
            Some(Task::Refresh(_)) if !old.is_empty() => old,
            _ => settings.region,
        };
        let cells = |task: &Task| match *task {
            Task::Refresh(rect) => {
                let rect = if rect.is_empty() {
                    rect
                } else {
                    rect.grown(settings.overhang())
                };
                vec![rect.intersection(settings.surroundings())]
            }
            Task::Slide(_) => settings.strips_after(old),
            _ => vec![settings.region],
        };
        let rects: Vec<Rect> = tasks.iter().flat_map(cells).collect();
        let ground = match tasks.first() {
            Some(Task::Whole) => settings.empty_ground().ok(),
            Some(Task::Slide(_)) if old.is_empty() => settings.empty_ground().ok(),
            Some(Task::Refresh(_) | Task::Slide(_)) => {
                Some(without_stale_links(present, &settings, &rects))
            }
            _ => None,
        };
        let cells = rects.iter().map(|&rect| (rect, false));
        let links = rects
            .iter()
            .map(|&rect| (settings.link_anchors(rect), true));
        let mut bands = Vec::from_iter(cells.chain(links).flat_map(|(rect, is_for_links)| {
            settings.bands(rect).into_iter().map(move |rect| Band {
                rect,
                terrains: None,
                edges: Vec::new(),
                is_for_links,
            })
        }));
        bands.order_by_key(|band| rows_needed(&settings, band));
        Self {
            job: Job::new(pool, settings, bounds_of(&rects), ground.clone()),
            settings,
            rects,
            ground,
            bands,
            colliders_fed: 0,
            bands_fed: 0,
        }
    }

    /// The cells that are baked, and those that are read for links. `None` for an inspection, which
    /// reads the whole level.
    pub fn cells(&self) -> Option<Rect> {
        let all = bounds_of(&self.rects);
        let for_links = self.settings.link_window(self.settings.link_anchors(all));
        self.ground.is_some().then_some(all.union(for_links))
    }

    /// The boxes in which to look for colliders.
    pub fn sweep(&self) -> Sweep {
        match self.ground {
            Some(_) => Sweep::new(&self.settings, &self.rects),
            None => Sweep::everywhere(self.settings.frame),
        }
    }

    /// For giving them terrains, before anything is fed.
    pub fn bands_mut(&mut self) -> &mut [Band] {
        &mut self.bands
    }

    /// `colliders` are all that have been read so far, which hold those of every row before
    /// `frontier`.
    pub fn feed(&mut self, pool: &Pool, colliders: &[Collider], frontier: i32, is_last: bool) {
        let is_ready = |band: &&Band| rows_needed(&self.settings, band) <= frontier;
        let bands = Vec::from_iter(
            self.bands[self.bands_fed..]
                .iter()
                .take_while(is_ready)
                .cloned(),
        );
        if is_last || !bands.is_empty() {
            let new = colliders[self.colliders_fed..].to_vec();
            self.colliders_fed = colliders.len();
            self.bands_fed += bands.len();
            self.job.feed(pool, new, bands, is_last);
        }
    }

    /// Starts again, because a collider has been found in rows that were fed.
    pub fn restart(&mut self, pool: &Pool) {
        self.job = Job::new(
            pool,
            self.settings,
            bounds_of(&self.rects),
            self.ground.clone(),
        );
        (self.colliders_fed, self.bands_fed) = (0, 0);
    }

    /// From 0 to just under 1.
    pub fn progress(&self) -> f32 {
        self.job.bands_done() as f32 / (self.bands.len() + 1) as f32
    }

    /// The result, once the workers have finished.
    pub fn take(&mut self) -> Result<Option<BakeResult>, Abandoned> {
        self.job.take()
    }
}

fn bounds_of(rects: &[Rect]) -> Rect {
    rects.iter().copied().fold(Rect::default(), Rect::union)
}

/// The first row whose colliders a band does not need.
fn rows_needed(settings: &Settings, band: &Band) -> i32 {
    match band.is_for_links {
        true => settings.link_window(band.rect).max.y,
        false => settings.window(band.rect).max.y,
    }
}

/// Loaded cells may have links that these settings would not keep current.
fn without_stale_links(present: &Ground, settings: &Settings, rects: &[Rect]) -> Ground {
    let mut ground = present.clone();
    if settings.link_reach() == 0 {
        let mut links = present.links().clone();
        links.retain(|link| !rects.iter().any(|rect| rect.intersects(link.bounds())));
        ground.set_links(links);
    }
    ground
}
