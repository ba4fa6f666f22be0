//! The floors that an obstacle or an area covers.

use glam::Vec3Swizzles;

use super::cover::{self, SAMPLE, Slice};
use super::exact::outline_of;
use super::faces::Placed;
use super::walker::CellWalker;
use super::{Collider, Settings, hexagons};
use crate::grid::{Effect, SOLID, Stamp, Stature};

/// `None` when the collider is not in the region.
///
/// An obstacle covers the floors on which a walker would strike it, and an area those in it or
/// within a step of it. What blocks takes every cell it touches, and paint takes the cells whose
/// centres it holds.
pub fn stamp(collider: &Collider, settings: &Settings, effect: Effect) -> Option<Stamp> {
    let is_paint = matches!(effect, Effect::Area { terrain, .. } if terrain != SOLID);
    let Settings { frame, region, .. } = *settings;
    let placed = Placed::new(collider, &frame, region, settings.span())?;
    let rect = match settings.overhang() {
        0 => placed.cells_in(region),
        overhang => Some(placed.cells_in(settings.surroundings()))
            .filter(|cells| !cells.is_empty())?
            .grown(overhang)
            .intersection(region),
    };
    if rect.is_empty() {
        return None;
    }
    let mut reach = vec![Stamp::NOTHING; rect.area() as usize];
    let (mut slice, mut scratch) = (Slice::default(), Vec::new());
    for part in 0..placed.parts() {
        placed.faces(part, &mut scratch, |corners| {
            if frame.shape().is_hexagon() {
                let [low, high] = cover::extent(corners.iter().map(|corner| corner.y))
                    .map(|height| height as f32);
                let mut cover = |cell| {
                    let known = &mut reach[rect.index_of(cell)];
                    *known = [known[0].min(low), known[1].max(high)];
                };
                return match is_paint {
                    true => hexagons::under(corners, frame.shape(), rect).for_each(&mut cover),
                    false => hexagons::touched(corners, frame.shape(), rect).for_each(&mut cover),
                };
            }
            let facing = match settings.walker {
                Some(_) => cover::normal_of(corners).normalize_or_zero().xz(),
                None => cover::flat_facing(corners),
            };
            for strip in cover::strips(corners, facing, rect) {
                slice.cut(corners, &strip);
                for column in strip.columns.clone() {
                    let cell = strip.cell(column);
                    let centre = cell.as_dvec2() + SAMPLE;
                    if !is_paint || cover::is_over(corners, centre) {
                        let [low, high] = slice.heights(&strip, column).map(|height| height as f32);
                        let known = &mut reach[rect.index_of(cell)];
                        *known = [known[0].min(low), known[1].max(high)];
                    }
                }
            }
        });
    }

    let gait = settings
        .walker
        .map(|walker| CellWalker::new(&walker, &frame));
    let stature = gait.map(|gait| Stature {
        height: gait.height as f32,
        step: gait.step as f32,
    });
    let outline = (settings.exact_walls && effect == Effect::Obstacle)
        .then(|| outline_of(&collider.shape, &placed, rect, &reach, stature))
        .flatten();
    for column in reach.iter_mut().filter(|[low, high]| low <= high) {
        let [low, high] = *column;
        *column = gait.map_or(Stamp::EVERYTHING, |gait| match effect {
            Effect::Obstacle => [low - gait.height as f32, high - gait.step as f32],
            Effect::Area { .. } | Effect::Floor => {
                [low - gait.step as f32, high + gait.step as f32]
            }
        });
    }
    Some(Stamp {
        rect,
        reach,
        effect,
        outline,
    })
}
