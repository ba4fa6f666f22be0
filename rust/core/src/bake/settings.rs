use super::faces::Placed;
use super::hexagons::OVERHANG;
use super::links::Jumper;
use super::{Collider, Fingerprint, Walker};
use crate::Error;
use crate::grid::{Frame, Ground, Rect};

/// Cells along a tile's side.
const TILE: i32 = 64;

/// How a level becomes cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Where the cells lie in the world.
    pub frame: Frame,
    /// The grid's cells.
    pub region: Rect,
    /// `None` in 2D, where every cell has a floor and every collider is a wall.
    pub walker: Option<Walker>,
    /// Keep where walls and ledges really are, besides the cells that they block.
    pub exact_walls: bool,
}

impl Settings {
    /// The heights in cell space at which colliders matter.
    pub fn span(&self) -> [f32; 2] {
        let [low, high] = (self.walker).map_or([0.0; 2], |walker| walker.span(&self.frame));
        [
            low,
            high + self.jumper().map_or(0.0, |jumper| jumper.overhead() as f32),
        ]
    }

    pub(super) fn jumper(&self) -> Option<Jumper> {
        Jumper::new(&self.walker?, &self.frame).filter(|_| !self.frame.shape().is_hexagon())
    }

    /// How many cells from its anchor a collider can decide a generated link. Zero when none are.
    pub fn link_reach(&self) -> i32 {
        self.jumper().map_or(0, |jumper| jumper.reach())
    }

    /// The cells whose generated links depend on the colliders in `rect`, or may end there.
    pub fn link_anchors(&self, rect: Rect) -> Rect {
        match self.link_reach() {
            reach if reach > 0 && !rect.is_empty() => rect.grown(reach).intersection(self.region),
            _ => Rect::default(),
        }
    }

    /// The cells whose colliders decide the links anchored in `anchors`. They reach past the region,
    /// so that a link is the same wherever that ends.
    pub(super) fn link_window(&self, anchors: Rect) -> Rect {
        match anchors.is_empty() {
            true => Rect::default(),
            false => anchors.grown(self.link_reach()),
        }
    }

    /// The cells whose colliders are read to bake `rect`, with its links.
    pub fn reading(&self, rect: Rect) -> Rect {
        (self.window(rect)).union(self.link_window(self.link_anchors(rect)))
    }

    /// All the cells whose colliders matter.
    pub(super) fn surroundings(&self) -> Rect {
        self.region.grown(self.link_reach() + self.overhang())
    }

    /// What a whole bake is written over.
    pub fn empty_ground(&self) -> Result<Ground, Error> {
        let ground = Ground::empty(self.region)?;
        match self.exact_walls {
            true => ground.with_exact_walls(),
            false => Ok(ground),
        }
    }

    /// The cells whose colliders decide the floors of `rect` and their connections.
    pub fn window(&self, rect: Rect) -> Rect {
        if rect.is_empty() {
            return Rect::default();
        }
        rect.grown(self.margin())
            .intersection(self.region.grown(self.overhang()))
    }

    /// How far cells reach out of the squares that have their numbers.
    pub(super) fn overhang(&self) -> i32 {
        OVERHANG * i32::from(self.frame.shape().is_hexagon())
    }

    /// How many cells away a collider can decide a floor or its connections.
    pub(super) fn margin(&self) -> i32 {
        (i32::from(self.walker.is_some()) + i32::from(self.exact_walls)).max(self.overhang())
    }

    /// The cells to bake again when `colliders` come or go.
    pub fn affected_by(&self, colliders: &[Collider]) -> Rect {
        let (around, span) = (self.surroundings(), self.span());
        let placed = (colliders.iter()).filter_map(|c| Placed::new(c, &self.frame, around, span));
        let cells = placed.map(|placed| placed.cells_in(around));
        let cells = cells.fold(Rect::default(), Rect::union);
        self.window(cells).union(cells)
    }

    /// `rect` in rows of tiles: the pieces of work for [`Level::bake`](super::Level::bake).
    pub fn bands(&self, rect: Rect) -> Vec<Rect> {
        let rect = rect.intersection(self.region);
        if rect.is_empty() {
            return Vec::new();
        }
        cuts(self.region.min.y, rect.min.y, rect.max.y)
            .map(|(top, bottom)| Rect {
                min: rect.min.with_y(top),
                max: rect.max.with_y(bottom),
            })
            .collect()
    }

    pub(super) fn fingerprint(&self) -> Fingerprint {
        let Rect { min, max } = self.region;
        let walker = self
            .walker
            .map(|w| [w.height, w.max_step, w.max_slope, w.above, w.below]);
        let jumps = (self.walker.map(|walker| walker.jumps))
            .filter(|jumps| jumps.are_on())
            .map(|jumps| [jumps.drop, jumps.height, jumps.distance, jumps.radius]);
        let shape = self.frame.shape();
        let hexagons = shape
            .is_hexagon()
            .then(|| shape.regular_axes().to_cols_array());
        Fingerprint::default()
            .wholes([min.x, min.y, max.x, max.y].map(|edge| edge as u64))
            .numbers([self.frame.cell_length()])
            .numbers(hexagons.into_iter().flatten().map(|number| number as f32))
            .numbers(walker.into_iter().flatten())
            .numbers(jumps.into_iter().flatten())
    }
}

/// Splits a range where the tiles that start at `origin` meet.
pub(super) fn cuts(origin: i32, start: i32, end: i32) -> impl Iterator<Item = (i32, i32)> {
    let next = move |from: i32| from.saturating_add(TILE - (from - origin) % TILE).min(end);
    std::iter::successors(Some(start), move |&from| Some(next(from)))
        .take_while(move |&from| from < end)
        .map(move |from| (from, next(from)))
}
