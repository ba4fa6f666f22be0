//! One `GridSurface` in a running game: it watches its body, and makes it a floor while it rests.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use gridwalk::bake::{Collider, bounds_in};
use gridwalk::follow::{Deck, DeckShape, Shuttle, ShuttleNews};
use gridwalk::grid::{Effect, Frame, SOLID};

use super::grid_followers::GridFollowers;
use super::surface_links::SurfaceLinks;
use crate::follow::options::{Held, metre};
use crate::marks::{Look, Marks, Touch, key};
use crate::physics::{Physics, Physics2D, Physics3D, Placement};
use crate::spatial::Spatial;

/// Landings lie this far from a deck's edge at the least: in metres, and in cells.
const REACH: f32 = 0.7;
const REACH_CELLS: f32 = 1.5;

/// Seconds for which a rest that has been left stays blocked: at the least, and while grids bake.
const VACATED_TIME: [f32; 2] = [0.05, 3.0];

/// The node's properties.
#[derive(Clone, Copy, PartialEq)]
pub struct SurfaceOptions {
    pub is_enabled: bool,
    pub stops: Held,
    pub layers: u32,
    pub storeys: u32,
    pub wait_cost: f32,
}

pub struct Surface {
    pub node: InstanceId,
    pub options: Cell<SurfaceOptions>,
    /// Of the mark that keeps the body out of bakes.
    pub touch: Touch,
    body: Spatial,
    is_floor: Cell<bool>,
    /// In 3D: its shapes at the rest that it has left, until the grids have baked that again, and
    /// the seconds since.
    vacated: RefCell<Option<(Vec<Placement>, f32)>>,
    /// In 3D: the stops that it comes down on, while it is away from them, and its shapes there.
    shafts: RefCell<(Vec<Affine3A>, Vec<Placement>)>,
    pub(super) state: RefCell<SurfaceState>,
}

#[derive(Default)]
pub(super) struct SurfaceState {
    /// The grid in whose space its rests are kept, so that they move with a ship or the origin.
    ground: Weak<GridFollowers>,
    shuttle: Option<Shuttle>,
    pub shape: Option<DeckShape>,
    /// In the body's own space.
    colliders: Vec<Collider>,
    /// Where bakes have it.
    floor_pose: Option<Affine3A>,
    pub deck: Option<Deck>,
    /// The body's poses in the world at each of its rests.
    pub stops: Vec<Affine3A>,
    pub links: SurfaceLinks,
    /// The origins of those that followers waited for in the last tick.
    pub called_to: Vec<Vec3>,
}

impl Surface {
    pub fn new(node: InstanceId, body: Spatial, options: SurfaceOptions) -> Self {
        Self {
            node,
            options: Cell::new(options),
            touch: Touch::default(),
            body,
            is_floor: Cell::new(false),
            vacated: RefCell::default(),
            shafts: RefCell::default(),
            state: RefCell::default(),
        }
    }

    pub fn body(&self) -> &Spatial {
        &self.body
    }

    pub(super) fn is_2d(&self) -> bool {
        matches!(self.body, Spatial::D2(_))
    }

    /// In 2D a collider is a wall, so the floor is laid over the baked cells. In 3D it is baked, and
    /// must be closed sooner than a refresh can take it out.
    pub fn look(&self) -> Look {
        let mut closed = self.shafts.borrow().1.clone();
        closed.extend(
            self.vacated
                .borrow()
                .iter()
                .flat_map(|vacated| vacated.0.clone()),
        );
        let (placements, effect) = match closed.is_empty() {
            false => (
                closed,
                Effect::Area {
                    terrain: SOLID,
                    priority: i32::MAX,
                },
            ),
            true if self.is_2d() && self.is_floor.get() => (
                Physics2D::placements_of(&self.body.to_node()),
                Effect::Floor,
            ),
            true => return Look::Nothing,
        };
        Look::Shapes {
            placements,
            effect,
            terrain_name: StringName::default(),
            storeys: self.options.get().storeys,
        }
    }

    /// The body's shapes as they would be at `pose`. It is at `now`.
    fn placements_at(&self, pose: Affine3A, now: Affine3A) -> Vec<Placement> {
        let mut placements = Physics3D::placements_of(&self.body.to_node());
        for placement in &mut placements {
            placement.transform = pose * now.inverse() * placement.transform;
        }
        placements
    }

    fn close_shafts(&self, stops: Vec<Affine3A>, now: Affine3A) {
        if self.shafts.borrow().0 != stops {
            let placements = stops.iter().flat_map(|&stop| self.placements_at(stop, now));
            let placements = placements.collect();
            self.shafts.replace((stops, placements));
            self.touch.touch();
        }
    }

    fn review_vacated(&self, grids: &[Rc<GridFollowers>], delta: f32) {
        let is_baking = || {
            grids
                .iter()
                .any(|grid| grid.grid.with(|grid| grid.is_baking()))
        };
        let over = self.vacated.borrow_mut().take_if(|(_, age)| {
            *age += delta;
            *age > VACATED_TIME[1] || *age > VACATED_TIME[0] && !is_baking()
        });
        over.inspect(|_| self.touch.touch());
    }

    pub(super) fn is_learning(&self) -> bool {
        let options = self.options.get();
        options.is_enabled
            && options.stops.0.is_none()
            && self
                .state
                .borrow()
                .shuttle
                .as_ref()
                .is_some_and(Shuttle::is_learning)
    }

    /// Makes the body a floor where it is, in time for the first bake.
    pub fn begin(&self, marks: &mut Marks) {
        let state = &mut self.state.borrow_mut();
        self.set_floor(
            state,
            without_scale(self.body.transform()).filter(|_| self.options.get().is_enabled),
            marks,
        );
    }

    pub(super) fn end(&self, marks: &mut Marks) {
        let state = &mut self.state.borrow_mut();
        self.set_floor(state, None, marks);
        state.links.clear(marks);
    }

    /// Once a tick. Returns whether the body has come to rest.
    pub(super) fn watch(
        &self,
        grids: &[Rc<GridFollowers>],
        marks: &RefCell<Marks>,
        delta: f32,
    ) -> Option<bool> {
        let state = &mut *self.state.borrow_mut();
        state.deck = None;
        self.review_vacated(grids, delta);
        let pose = without_scale(self.body.transform()).filter(|_| self.options.get().is_enabled);
        let Some(pose) = pose else {
            state.shuttle = None;
            self.close_shafts(Vec::new(), Affine3A::IDENTITY);
            self.set_floor(state, None, &mut marks.borrow_mut());
            return None;
        };
        let grid = state
            .ground
            .upgrade()
            .filter(|grid| grid.index.get().is_some())
            .or_else(|| {
                state.shuttle = None;
                grids
                    .iter()
                    .min_by_key(|grid| grid.remoteness(pose.translation.into()))
                    .cloned()
            })?;
        state.ground = Rc::downgrade(&grid);
        let (frame, step) = grid
            .grid
            .synced(|grid| (*grid.world.grid.frame(), grid.walker().max_step));
        let (ground, metre) = (without_scale(frame.cells_to_world())?, metre(self.is_2d()));
        let (on_ground, rounding) = (
            ground.inverse() * pose,
            pose.translation.abs().max_element() * 8.0 * f32::EPSILON,
        );
        let shuttle = state
            .shuttle
            .get_or_insert_with(|| Shuttle::new(on_ground, metre));
        let news = shuttle.observe(on_ground, rounding, delta);
        let rested_for = shuttle.rested_for();

        state.stops = self.given_stops();
        for rest in shuttle.rests().iter().map(|&rest| ground * rest) {
            state
                .stops
                .retain(|stop| !shuttle.is_same_rest(stop, &rest));
            state.stops.push(rest);
        }
        if news == Some(ShuttleNews::CameToRest) {
            // Its shapes are read again: a CSG shape has none in its first ticks.
            self.set_floor(state, None, &mut marks.borrow_mut());
        }
        self.set_floor(state, rested_for.map(|_| pose), &mut marks.borrow_mut());
        let left = match news {
            Some(ShuttleNews::SetOff(rest)) => Some(ground * rest),
            _ => None,
        };
        if let Some(rest) = left.filter(|_| !self.is_2d()) {
            self.vacated
                .replace(Some((self.placements_at(rest, pose), 0.0)));
        }
        let shape = state.shape.as_ref()?;
        self.close_shafts(
            shape.shafts(&state.stops, rested_for.map(|_| pose), step),
            pose,
        );
        state.deck = Some(Deck {
            tag: key(self.node),
            pose: shape.top_at(pose),
            half_size: shape.half_size(),
            rested_for,
            left_from: left.map(|rest| shape.top_at(rest)),
            reach: (REACH * metre).max(REACH_CELLS * frame.cell_length()),
            step,
        });
        state.links.follow_ground(ground);
        Some(news == Some(ShuttleNews::CameToRest))
    }

    fn given_stops(&self) -> Vec<Affine3A> {
        let holder = self
            .options
            .get()
            .stops
            .get::<Node>()
            .filter(|holder| holder.is_inside_tree());
        let children = holder
            .map(|holder| holder.get_children())
            .unwrap_or_default();
        let markers = children.iter_shared().filter_map(Spatial::of);
        markers
            .filter_map(|marker| without_scale(marker.transform()))
            .collect()
    }

    /// Has the grids take the body in at `pose`, or leave it out.
    fn set_floor(&self, state: &mut SurfaceState, pose: Option<Affine3A>, marks: &mut Marks) {
        let before = std::mem::replace(&mut state.floor_pose, pose);
        if before == pose {
            return;
        }
        let has_changed = self.is_floor.replace(pose.is_some()) != pose.is_some();
        if let Some(pose) = pose.filter(|_| has_changed) {
            self.read_colliders(state, pose);
        }
        self.touch.touch();
        let Some(place) = pose.or(before).filter(|_| !self.is_2d()) else {
            return;
        };
        let placed = |collider: &Collider| Collider {
            transform: place * collider.transform,
            ..collider.clone()
        };
        let colliders = Vec::from_iter(state.colliders.iter().map(placed));
        let floor = pose.map(|_| (self.physics_layers(), colliders.clone()));
        marks.obstacles.set_floor(key(self.node), floor);
        if has_changed {
            marks.hand_over(colliders);
        }
    }

    fn physics_layers(&self) -> u32 {
        match_class! { self.body.to_node(),
            body @ godot::classes::CollisionObject3D => body.get_collision_layer(),
            shape @ godot::classes::CsgShape3D => shape.get_collision_layer(),
            _ => 0,
        }
    }

    fn read_colliders(&self, state: &mut SurfaceState, pose: Affine3A) {
        fn read<P: Physics>(body: &Gd<Node>, to_body: Affine3A) -> Vec<Collider> {
            let collider = |placement: &Placement| {
                Some(Collider::new(
                    placement.read::<P>()?,
                    to_body * placement.transform,
                ))
            };
            P::placements_of(body).iter().filter_map(collider).collect()
        }
        let read = if self.is_2d() {
            read::<Physics2D>
        } else {
            read::<Physics3D>
        };
        state.colliders = read(&self.body.to_node(), pose.inverse());
        let bounds =
            |collider: &Collider| bounds_in(std::slice::from_ref(collider), &Frame::default());
        let mut parts = Vec::from_iter(state.colliders.iter().filter_map(bounds));
        if self.is_2d() {
            parts.iter_mut().flatten().for_each(|corner| corner.y = 0.0);
        }
        state.shape = DeckShape::of(&parts);
    }
}

/// `None` for a transform that is flattened or not finite.
fn without_scale(transform: Affine3A) -> Option<Affine3A> {
    let up = Vec3::from(transform.y_axis).try_normalize()?;
    let across = Vec3::from(transform.x_axis)
        .reject_from_normalized(up)
        .try_normalize()?;
    let columns = [across, up, across.cross(up), transform.translation.into()];
    transform
        .is_finite()
        .then(|| Affine3A::from_cols_array_2d(&columns.map(Vec3::into)))
}
