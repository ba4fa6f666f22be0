//! One bake: reads the level over several frames, and hands each band to the workers as soon as
//! its colliders are known.

use std::time::{Duration, Instant};

use gridwalk::bake::{Abandoned, Band, Job, Outcome, Settings, Sweep};
use gridwalk::grid::{Ground, Rect};

use super::physics::{Physics2D, Physics3D, Survey, survey};
use super::tiles::{TileReader, WallReader};
use super::{Site, Task};
use crate::workers;

pub struct Run {
    settings: Settings,
    ground: Option<Ground>,
    /// By their last row.
    bands: Vec<Band>,
    tiles: Option<TileReader>,
    walls: WallReader,
    /// `None` once the workers have all of it.
    survey: Option<Box<dyn Survey>>,
    job: Job,
    colliders_fed: usize,
    bands_fed: usize,
    is_whole: bool,
    /// Known once a whole bake has read its level.
    pub has_colliders_outside: bool,
}

impl Run {
    pub fn new(tasks: &[Task], site: &Site) -> Self {
        let settings = site.settings;
        let cells = |task: &Task| match *task {
            Task::Refresh(rect) => rect,
            _ => settings.region,
        };
        let rects: Vec<Rect> = tasks.iter().map(cells).collect();
        let (sweep, ground) = match tasks[0] {
            Task::Whole => (Sweep::new(&settings, &rects), settings.empty_ground().ok()),
            Task::Refresh(_) => (Sweep::new(&settings, &rects), Some(site.ground.clone())),
            Task::Inspect => (Sweep::everywhere(settings.frame), None),
        };
        let survey = match settings.walker {
            Some(_) => survey::<Physics3D>(site.space, site.mask, sweep),
            None => survey::<Physics2D>(site.space, site.mask, sweep),
        };
        let bands = rects.iter().flat_map(|&rect| settings.bands(rect));
        let mut bands: Vec<_> = bands
            .map(|rect| Band {
                rect,
                terrains: None,
            })
            .collect();
        bands.sort_by_key(|band| band.rect.max.y);
        let all = rects.iter().copied().fold(Rect::default(), Rect::union);
        let walled = ground.is_some().then_some(all);
        Self {
            settings,
            walls: site.tiles.wall_reader(&settings.frame, walled),
            is_whole: tasks[0] == Task::Whole,
            has_colliders_outside: false,
            job: job(settings, &bands, ground.clone()),
            ground,
            bands,
            tiles: site.tiles.reader(),
            survey: Some(survey),
            colliders_fed: 0,
            bands_fed: 0,
        }
    }

    /// From 0 to just under 1.
    pub fn progress(&self) -> f32 {
        self.job.bands_done() as f32 / (self.bands.len() + 1) as f32
    }

    /// Reads the level until `deadline`, or not at all without one.
    pub fn advance(
        &mut self,
        site: &mut Site,
        deadline: Option<Instant>,
    ) -> Result<Option<Outcome>, Abandoned> {
        if let Some(deadline) = deadline {
            self.read(site, deadline);
        }
        self.job.take()
    }

    /// Takes one step, and more while another as long as the longest would end in time.
    fn read(&mut self, site: &mut Site, deadline: Instant) {
        let (mut now, mut longest) = (Instant::now(), Duration::ZERO);
        while self.step(site) {
            let started = std::mem::replace(&mut now, Instant::now());
            longest = longest.max(now - started);
            if now + longest >= deadline {
                break;
            }
        }
    }

    /// Returns whether there is more to read.
    fn step(&mut self, site: &mut Site) -> bool {
        let Some(survey) = &mut self.survey else {
            return false;
        };
        if let Some(walls) = self.walls.step() {
            survey.add(walls);
            return true;
        }
        let read_tiles = |tiles: &mut TileReader| tiles.step(&mut self.bands, &mut site.names);
        if self.tiles.as_mut().is_some_and(read_tiles) {
            return true;
        }
        let is_last = !survey.step(&site.settings.frame);
        if is_last && self.is_whole {
            self.has_colliders_outside = survey.reaches_outside(self.settings.region);
        }
        if is_last && survey.has_stragglers() {
            self.job = job(self.settings, &self.bands, self.ground.clone());
            (self.colliders_fed, self.bands_fed) = (0, 0);
        }
        let frontier = survey.frontier();
        let is_ready = |band: &&Band| self.settings.window(band.rect).max.y <= frontier;
        let bands: Vec<_> = self.bands[self.bands_fed..]
            .iter()
            .take_while(is_ready)
            .cloned()
            .collect();
        if is_last || !bands.is_empty() {
            let colliders = survey.colliders()[self.colliders_fed..].to_vec();
            self.colliders_fed += colliders.len();
            self.bands_fed += bands.len();
            self.job.feed(&workers::pool(), colliders, bands, is_last);
        }
        self.survey.take_if(|_| is_last).is_none()
    }
}

fn job(settings: Settings, bands: &[Band], ground: Option<Ground>) -> Job {
    let all = bands
        .iter()
        .fold(Rect::default(), |all, band| all.union(band.rect));
    Job::new(&workers::pool(), settings, all, ground)
}
