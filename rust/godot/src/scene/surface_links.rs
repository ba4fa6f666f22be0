//! The links that join the landings of a surface. Each is a mark of its own, so grids take them as
//! they take any link.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Affine3A, Vec3};
use godot::classes::PhysicsRayQueryParameters3D;
use godot::prelude::*;
use gridwalk::follow::{Deck, Join};
use gridwalk::grid::Link;
use gridwalk::search::Query;

use super::surface::{Surface, SurfaceOptions};
use super::world_scene::Scene;
use crate::follow::options::metre;
use crate::marks::{Look, Marks, Source, Touch};
use crate::physics::{Physics, Physics3D};
use crate::space::to_3d;
use crate::spatial::Spatial;

/// Seconds between two searches for landings, while the grids or the stops keep changing.
const REVIEW_INTERVAL: f32 = 0.5;
/// The room that a landing needs, as a share of its distance from the deck.
const LANDING_ROOM: f32 = 0.1;

#[derive(Default)]
pub(super) struct SurfaceLinks {
    laid: Vec<LaidLink>,
    /// Where the ground was when they were laid.
    ground: Affine3A,
    /// What they were found from: the sum of the grids' versions, the stops and the options.
    basis: Option<(u64, Vec<Affine3A>, SurfaceOptions)>,
    until_review: f32,
}

struct LaidLink {
    key: u64,
    /// In the space of the ground.
    ends: [Vec3; 2],
    join: Rc<Cell<Join>>,
    touch: Touch,
}

impl SurfaceLinks {
    pub fn clear(&mut self, marks: &mut Marks) {
        self.laid
            .drain(..)
            .for_each(|link| drop(marks.remove(link.key)));
        self.basis = None;
    }

    pub fn follow_ground(&mut self, ground: Affine3A) {
        if std::mem::replace(&mut self.ground, ground) == ground {
            return;
        }
        for laid in &self.laid {
            let mut join = laid.join.get();
            [join.link.from, join.link.to] = laid.ends.map(|end| ground.transform_point3(end));
            laid.join.set(join);
            laid.touch.touch();
        }
    }

    fn replace(&mut self, joins: Vec<Join>, body: &Spatial, marks: &mut Marks) {
        // No node has an id with the top bit set.
        static NEXT_KEY: AtomicU64 = AtomicU64::new(1 << 63);
        let spare = self.laid.split_off(joins.len().min(self.laid.len()));
        spare
            .into_iter()
            .for_each(|link| drop(marks.remove(link.key)));
        let to_ground = self.ground.inverse();
        for (index, join) in joins.into_iter().enumerate() {
            let ends = [join.link.from, join.link.to].map(|end| to_ground.transform_point3(end));
            if let Some(laid) = self.laid.get_mut(index) {
                laid.ends = ends;
                laid.join.set(join);
                laid.touch.touch();
                continue;
            }
            let (key, join, touch) = (
                NEXT_KEY.fetch_add(1, Ordering::Relaxed),
                Rc::new(Cell::new(join)),
                Touch::default(),
            );
            let shared = join.clone();
            let source = Source {
                place: body.clone(),
                touch: touch.clone(),
                is_obstacle: false,
                is_polled: false,
                look: Box::new(move || Look::Link(shared.get())),
                read_shape: |_| None,
            };
            marks.add(key, source);
            self.laid.push(LaidLink {
                key,
                ends,
                join,
                touch,
            });
        }
    }
}

impl Scene {
    /// Finds the landings of `surface` again, if they may have changed.
    pub(super) fn review_links(&self, surface: &Surface, has_stopped: bool, delta: f32) {
        let (state, options) = (&mut *surface.state.borrow_mut(), surface.options.get());
        let Some((shape, deck)) = state.shape.as_ref().zip(state.deck) else {
            return state.links.clear(&mut self.marks.borrow_mut());
        };
        state.links.until_review -= delta;
        if state.links.until_review > 0.0 && !has_stopped && !state.links.laid.is_empty() {
            return;
        }
        let mut grids = self.grids();
        grids.retain(|grid| options.storeys & 1 << grid.storey.get() != 0);
        let version = grids
            .iter()
            .map(|grid| grid.grid.with(|grid| grid.world.grid.version()))
            .sum();
        let basis = Some((version, state.stops.clone(), options));
        state.links.until_review = REVIEW_INTERVAL;
        if state.links.basis == basis {
            return;
        }
        state.links.basis = basis;
        let stops = Vec::from_iter(state.stops.iter().map(|&pose| Deck {
            pose: shape.top_at(pose),
            ..deck
        }));
        let extra_cost = options.wait_cost * metre(surface.is_2d());
        let pattern = Link {
            extra_cost,
            layers: options.layers,
            tag: deck.tag,
            ..Link::default()
        };
        let links = shape.links(&stops, pattern, |[beside, edge]| {
            let (floor, mask) = grids.iter().find_map(|grid| {
                grid.grid.synced(|grid| {
                    let cells = &mut grid.world.grid;
                    cells
                        .region()
                        .contains(cells.frame().cell_at(beside))
                        .then_some(())?;
                    let snapshot = cells.snapshot(&Query::default());
                    let floor = snapshot.walkable_floor(beside, LANDING_ROOM * deck.reach)?;
                    Some((floor, grid.recipe().mask))
                })
            })?;
            let knee = Vec3::Y * 2.0 * deck.step;
            self.wall_between(surface.body(), [floor + knee, edge + knee], mask)
                .is_none()
                .then_some(floor)
        });
        let joins = links.into_iter().map(|link| Join {
            link,
            storeys: [options.storeys; 2],
        });
        state.links.replace(
            joins.collect(),
            surface.body(),
            &mut self.marks.borrow_mut(),
        );
    }

    /// The grid cannot tell the wall of a shaft from the gap beside a lift. A door is no wall.
    fn wall_between(&self, body: &Spatial, [from, to]: [Vec3; 2], mask: u32) -> Option<Gd<Node>> {
        let Spatial::D3(body) = body else {
            return None;
        };
        let mut ray = PhysicsRayQueryParameters3D::create(to_3d(from), to_3d(to))?;
        ray.set_collision_mask(mask);
        let (mut space, obstacles) = (
            body.get_world_3d()?.get_direct_space_state()?,
            self.marks.borrow().obstacles.clone(),
        );
        let mut passed = Array::new();
        loop {
            let hit = space.intersect_ray(&ray);
            let node: Gd<Node> = hit.get("collider")?.try_to().ok()?;
            if Physics3D::could_be_baked(&node) && !obstacles.contains(node.instance_id()) {
                return Some(node);
            }
            passed.push(hit.get("rid")?.try_to::<Rid>().ok()?);
            ray.set_exclude(&passed);
        }
    }
}
