//! What a follower node holds, in either dimension.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use glam::{IVec2, Vec3};
use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::follow::{Agent, AgentId, Drive, Settings, State};
use gridwalk::search::Query;

use super::airborne::TimeOffFloor;
use super::animation::Animator;
use super::body::{Body, Pose};
use super::body_size::BodySize;
use super::climb::Footwork;
use super::options::{DRIVE_MANUAL, DRIVE_PHYSICS, Options, SOURCE_GRID, metre};
use super::quarry::Quarry;
use super::steering::SteerInput;
use crate::grid::{GridQuery, QueryWatch, SharedGrid};
use crate::physics::{Physics, Physics2D, Physics3D};
use crate::refuse::{Checked, reported, require_that};
use crate::space::is_in_world;
use crate::spatial::Spatial;

/// The one state that the core does not know.
pub const NO_BODY: i64 = State::AtTarget as i64 + 1;

/// The followers that wait to be placed and refreshed before the next tick.
#[derive(Clone, Default)]
pub struct ChangedFollowers(Rc<RefCell<Vec<Rc<Follower>>>>);

impl ChangedFollowers {
    pub fn take(&self) -> Vec<Rc<Follower>> {
        let followers = self.0.take();
        followers
            .iter()
            .for_each(|follower| follower.is_changed.set(false));
        followers
    }

    pub fn list(&self) -> Vec<Rc<Follower>> {
        self.0.borrow().clone()
    }
}

/// No borrow of any field is held while a script can run.
pub struct Follower {
    node: InstanceId,
    pub is_2d: bool,
    pub options: RefCell<Options>,
    pub steering: RefCell<SteerInput>,
    home: RefCell<AgentHome>,
    /// Set while it is in the tree of a running game.
    pub(super) body: RefCell<Option<Body>>,
    pub(super) size: Cell<BodySize>,
    /// As read at the start of this tick.
    pub(super) pose: Cell<Option<Pose>>,
    pub(super) footwork: Cell<Footwork>,
    pub(super) time_off_floor: Cell<TimeOffFloor>,
    /// Physics on its own thread learns of a new body only in the next tick.
    pub(super) awaits_physics: Cell<bool>,
    /// What the body's `velocity` was set to, while it is placed and not slid.
    pub(super) placed_velocity: Cell<Option<Vec3>>,
    pub(super) driven_body: Cell<Option<Body>>,
    pub(super) quarry: RefCell<Option<Quarry>>,
    pub(super) goal_storey: Cell<u8>,
    pub(super) query_watch: RefCell<Option<QueryWatch>>,
    pub(super) animator: Cell<Option<Box<Animator>>>,
    pub(super) map_empty_since: Cell<Option<Instant>>,
    is_processing: Cell<bool>,
    is_steered: Cell<bool>,
    /// Its parent has turned out to be the level.
    holds_grid: Cell<bool>,
    /// Those of its scene, and whether it is among them.
    changed: RefCell<Option<ChangedFollowers>>,
    is_changed: Cell<bool>,
    pub(super) is_cancelling: Cell<bool>,
    /// One of its signals is being emitted.
    pub(super) is_in_handler: Cell<bool>,
    is_in_game: AtomicBool,
}

/// Where the follower's agent is kept.
enum AgentHome {
    Alone(Box<Agent>),
    OnGrid(SharedGrid, AgentId),
}

impl Follower {
    pub fn new(node: InstanceId, is_2d: bool) -> Self {
        let agent = Agent::new(Settings::at_scale(metre(is_2d)), Vec3::ZERO);
        Self {
            node,
            is_2d,
            options: RefCell::new(Options::new(is_2d)),
            steering: RefCell::new(SteerInput::new(metre(is_2d))),
            home: RefCell::new(AgentHome::Alone(Box::new(agent))),
            body: RefCell::default(),
            size: Cell::default(),
            pose: Cell::default(),
            footwork: Cell::default(),
            time_off_floor: Cell::default(),
            awaits_physics: Cell::default(),
            placed_velocity: Cell::default(),
            driven_body: Cell::default(),
            quarry: RefCell::default(),
            goal_storey: Cell::default(),
            query_watch: RefCell::default(),
            animator: Cell::default(),
            map_empty_since: Cell::default(),
            is_processing: Cell::default(),
            is_steered: Cell::default(),
            holds_grid: Cell::default(),
            changed: RefCell::default(),
            is_changed: Cell::default(),
            is_cancelling: Cell::default(),
            is_in_handler: Cell::default(),
            is_in_game: AtomicBool::default(),
        }
    }

    pub fn class(&self) -> &'static str {
        if self.is_2d {
            "PathFollower2D"
        } else {
            "PathFollower"
        }
    }

    /// `None` once it is freed.
    pub fn node(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.node).ok()
    }

    pub fn body(&self) -> Option<Body> {
        self.body.borrow().clone()
    }

    pub fn id(&self) -> InstanceId {
        self.node
    }

    pub fn body_id(&self) -> Option<InstanceId> {
        self.body.borrow().as_ref().map(Body::id)
    }

    pub fn spatial_body(&self) -> Option<Spatial> {
        self.body.borrow().as_ref().map(Body::spatial)
    }

    /// Where the body stands now. One that `is_new` has not been measured yet.
    pub fn find_feet(&self, is_new: bool) -> Option<Vec3> {
        let origin = self.body.borrow().as_ref()?.pose().origin();
        let size = if is_new {
            self.measure()
        } else {
            self.size.get()
        };
        Some(
            if is_in_world(origin) {
                origin
            } else {
                Vec3::ZERO
            } + size.to_feet,
        )
    }

    /// The `grid` property.
    pub fn chosen_grid(&self) -> Option<InstanceId> {
        self.options
            .borrow()
            .grid
            .0
            .filter(|id| id.lookup_validity())
    }

    pub fn storey(&self) -> u8 {
        self.options.borrow().storey as u8
    }

    pub fn goal_storey(&self) -> u8 {
        self.goal_storey.get()
    }

    pub fn is_in_game(&self) -> bool {
        self.is_in_game.load(Ordering::Relaxed)
    }

    /// As of the last refresh.
    pub fn is_processing(&self) -> bool {
        self.is_processing.get()
    }

    /// As of the last refresh.
    pub fn is_steered(&self) -> bool {
        self.is_steered.get()
    }

    pub fn agent<R>(&self, act: impl FnOnce(&mut Agent) -> R) -> R {
        match &mut *self.home.borrow_mut() {
            AgentHome::Alone(agent) => act(agent),
            AgentHome::OnGrid(grid, id) => grid.with(|grid| {
                act(grid
                    .world
                    .crowd
                    .get_mut(*id)
                    .expect("only `leave` removes an agent"))
            }),
        }
    }

    /// Brings the agent to where its grid is now, which is what the points of a new order refer to.
    pub(super) fn follow_ground(&self) {
        if let AgentHome::OnGrid(grid, id) = &*self.home.borrow() {
            grid.synced(|grid| {
                let frame = *grid.world.grid.frame();
                if let Some(agent) = grid.world.crowd.get_mut(*id) {
                    agent.follow_ground(&frame, || self.find_feet(false));
                }
            });
        }
    }

    /// Puts the agent into the crowd of `grid`, unless it is in one.
    pub fn join(&self, grid: &SharedGrid) -> Option<AgentId> {
        let mut id = None;
        let home = match self
            .home
            .replace(AgentHome::OnGrid(grid.clone(), AgentId::default()))
        {
            AgentHome::Alone(agent) => AgentHome::OnGrid(
                grid.clone(),
                *id.insert(grid.with(|grid| grid.world.crowd.add(*agent))),
            ),
            home => home,
        };
        self.home.replace(home);
        id
    }

    /// Takes the agent out of its crowd, and returns the id that it had there.
    pub fn leave(&self) -> Option<AgentId> {
        let mut home = self.home.borrow_mut();
        let AgentHome::OnGrid(ref grid, id) = *home else {
            return None;
        };
        *home = AgentHome::Alone(Box::new(grid.with(|grid| grid.world.remove_agent(id))?));
        Some(id)
    }

    pub fn report_changes_to(self: &Rc<Self>, changed: Option<ChangedFollowers>) {
        self.changed.replace(changed);
        self.is_changed.set(false);
        self.mark_changed();
    }

    /// Has it refreshed, and placed on the right grid, before the next tick.
    pub fn mark_changed(self: &Rc<Self>) {
        if let Some(changed) = &*self.changed.borrow()
            && !self.is_changed.replace(true)
        {
            changed.0.borrow_mut().push(self.clone());
        }
    }

    pub fn state(&self) -> i64 {
        match self.body.borrow().is_some() && !self.holds_grid.get() {
            true => self.agent(|agent| agent.state() as i64),
            false => NO_BODY,
        }
    }

    /// Whether a value for the property `name` has passed its `check`.
    #[inline(never)]
    pub fn accepts(&self, name: &'static str, check: Checked) -> bool {
        require_that(self.class(), name, check)
    }

    /// After the property `name` has been stored. There are many, so this is not inlined.
    #[inline(never)]
    pub fn note_set(self: &Rc<Self>, name: &'static str) {
        if name.starts_with("animation_") {
            self.animator.take();
        }
        self.mark_changed();
        if Engine::singleton().is_editor_hint()
            && let Some(mut node) = self.node()
        {
            // Deferred, because the editor would ask for the warnings while the node is bound.
            node.call_deferred("update_configuration_warnings", &[]);
        }
    }

    pub fn enter_game(&self, node: &Gd<Node>) {
        self.is_in_game.store(true, Ordering::Relaxed);
        self.body.replace(Body::parent_of(node, self.is_2d));
        self.awaits_physics.set(match self.is_2d {
            true => Physics2D::has_own_thread(),
            false => Physics3D::has_own_thread(),
        });
    }

    pub fn leave_game(&self) {
        self.pose.take();
        self.body.take();
        self.is_in_game.store(false, Ordering::Relaxed);
        // A body that is only being moved in the tree keeps its order.
        let mut lineage = std::iter::successors(self.node(), |node| node.get_parent());
        if lineage.any(|node| node.is_queued_for_deletion()) {
            self.agent(Agent::stop);
            self.emit_events();
        }
    }

    /// The body's size, with the `radius` and `height` properties in place of the measured ones.
    pub fn measure(&self) -> BodySize {
        let options = self.options.borrow();
        let body = self
            .node()
            .and_then(|node| Body::parent_of(&node, self.is_2d));
        let may_turn = options.turn_speed > 0.0 || options.look_target.0.is_some();
        let turns = may_turn && options.drive_mode != DRIVE_MANUAL;
        let usual = Settings::at_scale(metre(self.is_2d));
        let mut size =
            (body.and_then(|body| BodySize::measure(&body.spatial(), turns))).unwrap_or(BodySize {
                to_feet: Vec3::ZERO,
                radius: usual.radius,
                height: usual.height,
                half_box: None,
            });
        if options.radius > 0.0 {
            size = size.with_radius(options.radius.max(usual.radius * 1e-3));
        }
        if options.height > 0.0 {
            size.height = options.height;
        }
        // In `DRIVE_MANUAL` the game may turn the body, unless `turn_speed` says otherwise.
        size.half_box.take_if(|_| may_turn);
        size
    }

    /// Brings the agent's settings up to date with the properties, the collider and the query.
    pub fn refresh(&self) {
        let (Some(node), Some(mut body)) = (self.node(), self.body()) else {
            return;
        };
        self.holds_grid.set(
            body.is_plain()
                && self
                    .grid_node()
                    .is_some_and(|grid| body.spatial().node().is_ancestor_of(&grid)),
        );
        self.is_processing
            .set(node.can_process() && !self.holds_grid.get());
        let (mut size, before) = (self.measure(), self.size.get());
        // Measuring a turned body rounds differently, which must not count as a new radius.
        if (size.radius - before.radius).abs() < size.radius * 1e-4 {
            size.radius = before.radius;
        }
        if (size.height - before.height).abs() < size.height * 1e-4 {
            size.height = before.height;
        }
        self.size.set(size);

        let (options, steering) = (self.options.borrow(), self.steering.borrow());
        let query = self.read_query(&options, size.radius);
        self.is_steered.set(steering.has_input());
        self.agent(|agent| {
            let query = query.unwrap_or_else(|| agent.settings().query.clone());
            let settings = options.settings(size, query, steering.has_input());
            agent.set_settings(Settings {
                assist: steering.assist(),
                drive: match settings.drive {
                    Drive::Physics if body.is_plain() => Drive::Grid,
                    drive => drive,
                },
                ..settings
            });
            if !steering.has_input() {
                agent.set_stick(None);
            }
        });
        if options.drive_mode == DRIVE_PHYSICS {
            body.prepare_to_slide();
        }
    }

    fn grid_node(&self) -> Option<Gd<Node>> {
        match &*self.home.borrow() {
            AgentHome::OnGrid(grid, _) => grid.with(|grid| grid.node().map(Spatial::to_node)),
            AgentHome::Alone(_) => None,
        }
    }

    /// The `query` property. Says what the follower's grid has against it, or against `radius`.
    fn read_query(&self, options: &Options, radius: f32) -> Option<Query> {
        let resource = options.query.0.clone().map(Gd::cast::<GridQuery>);
        self.query_watch
            .replace(resource.as_ref().map(QueryWatch::new));
        let AgentHome::OnGrid(grid, _) = &*self.home.borrow() else {
            return None;
        };
        grid.synced(|grid| {
            let query = GridQuery::read(resource.as_ref(), &grid.names.known);
            // With no grid, terrain names mean nothing yet.
            if grid.node().is_none() {
                return query.ok();
            }
            if options.path_source == SOURCE_GRID {
                let wide = Query {
                    agent_radius: radius,
                    ..Query::default()
                };
                reported(self.class(), grid.world.grid.check(&wide));
            }
            reported(self.class(), query)
        })
    }

    pub fn cell(&self) -> Option<IVec2> {
        let feet = self.find_feet(false)?;
        self.agent(|agent| agent.cell(feet))
    }

    pub fn blend_vector(&self) -> Vector2 {
        let (pace, model_front) = (
            self.agent(|agent| agent.pace()),
            self.options.borrow().use_model_front,
        );
        self.body().map_or(Vector2::ZERO, |body| {
            body.pose().to_local(pace, model_front)
        })
    }
}
