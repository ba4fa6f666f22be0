//! What a follower node holds, in either dimension.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use glam::Vec3;
use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use gridwalk::follow::{Agent, AgentId, Settings, State};
use gridwalk::search::Query;

use super::animation::Animator;
use super::body::{Body, Pose, Spatial};
use super::climb::Climb;
use super::figure::Figure;
use super::options::{Complaint, DRIVE_MANUAL, DRIVE_PHYSICS, Options, SOURCE_GRID, metre};
use super::steering::SteerInput;
use super::{Team, roster};
use crate::bake::{Physics, Physics2D, Physics3D};
use crate::grid::GridQuery;
use crate::refuse::{MAIN_THREAD, reported, require};

/// The one state that the core does not know.
pub const NO_BODY: i64 = State::AtTarget as i64 + 1;

/// A node's way to its follower, which refuses other threads while the follower is in the tree.
pub struct Handle(Rc<Follower>);

/// No borrow of any field is held while a script can run.
pub struct Follower {
    node: InstanceId,
    pub(super) flat: bool,
    pub(super) options: RefCell<Options>,
    pub(super) steering: RefCell<SteerInput>,
    pub(super) seat: RefCell<Seat>,
    /// Set while it is in the tree of a running game.
    pub(super) body: RefCell<Option<Body>>,
    pub(super) figure: Cell<Figure>,
    /// As read at the start of this tick.
    pub(super) pose: Cell<Option<Pose>>,
    pub(super) climb: Cell<Option<Climb>>,
    /// Physics on its own thread learns of a new body only in the next tick.
    pub(super) awaits_physics: Cell<bool>,
    /// What the body's `velocity` was set to, while it is placed and not slid.
    pub(super) placed_velocity: Cell<Option<Vec3>>,
    pub(super) driven_body: Cell<Option<Body>>,
    /// The chased node, and the way from its origin to its feet.
    pub(super) target: RefCell<Option<(Spatial, Vec3)>>,
    pub(super) animator: Cell<Option<Box<Animator>>>,
    pub(super) map_empty_since: Cell<Option<Instant>>,
    pub(super) is_processing: Cell<bool>,
    /// The roster will call [`Follower::refresh`] before the next tick.
    pub(super) is_dirty: Cell<bool>,
    pub(super) is_cancelling: Cell<bool>,
    /// One of its signals is being emitted.
    pub(super) is_in_handler: Cell<bool>,
    is_in_game: AtomicBool,
}

/// Where the follower's agent is kept.
pub enum Seat {
    Alone(Box<Agent>),
    With(Rc<Team>, AgentId),
}

impl Handle {
    pub fn new(node: InstanceId, flat: bool) -> Self {
        Self(Rc::new(Follower::new(node, flat)))
    }

    pub fn get(&self) -> Option<&Rc<Follower>> {
        let allowed = !self.0.is_in_game.load(Ordering::Relaxed) || godot::init::is_main_thread();
        require(self.0.class(), allowed, "the calling thread", MAIN_THREAD).then_some(&self.0)
    }

    pub fn read<R: Default>(&self, act: impl FnOnce(&Rc<Follower>) -> R) -> R {
        self.get().map(act).unwrap_or_default()
    }

    pub fn agent<R: Default>(&self, act: impl FnOnce(&mut Agent) -> R) -> R {
        self.read(|follower| follower.agent(act))
    }

    /// The follower, if [`Follower::notified`] has anything to do about `what`.
    pub fn listener_for(&self, what: NodeNotification) -> Option<Rc<Follower>> {
        use NodeNotification as N;
        let heeded = [
            N::ENTER_TREE,
            N::EXIT_TREE,
            N::PAUSED,
            N::UNPAUSED,
            N::DISABLED,
            N::ENABLED,
        ];
        (heeded.contains(&what) && !Engine::singleton().is_editor_hint()).then(|| self.0.clone())
    }
}

impl Follower {
    pub fn new(node: InstanceId, flat: bool) -> Self {
        let agent = Agent::new(Settings::at_scale(metre(flat)), Vec3::ZERO);
        Self {
            node,
            flat,
            options: RefCell::new(Options::new(flat)),
            steering: RefCell::new(SteerInput::new(metre(flat))),
            seat: RefCell::new(Seat::Alone(Box::new(agent))),
            body: RefCell::default(),
            figure: Cell::default(),
            pose: Cell::default(),
            climb: Cell::default(),
            awaits_physics: Cell::default(),
            placed_velocity: Cell::default(),
            driven_body: Cell::default(),
            target: RefCell::default(),
            animator: Cell::default(),
            map_empty_since: Cell::default(),
            is_processing: Cell::default(),
            is_dirty: Cell::default(),
            is_cancelling: Cell::default(),
            is_in_handler: Cell::default(),
            is_in_game: AtomicBool::default(),
        }
    }

    pub fn class(&self) -> &'static str {
        if self.flat {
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

    pub fn team(&self) -> Option<Rc<Team>> {
        match &*self.seat.borrow() {
            Seat::With(team, _) => Some(team.clone()),
            Seat::Alone(_) => None,
        }
    }

    pub fn agent<R>(&self, act: impl FnOnce(&mut Agent) -> R) -> R {
        match &mut *self.seat.borrow_mut() {
            Seat::Alone(agent) => act(agent),
            Seat::With(team, id) => team.agent(*id, act),
        }
    }

    pub fn state(&self) -> i64 {
        match self.body.borrow().is_some() {
            true => self.agent(|agent| agent.state() as i64),
            false => NO_BODY,
        }
    }

    /// Stores the property `name`, unless there is a `complaint` about its value.
    pub fn set<T>(
        self: &Rc<Self>,
        name: &'static str,
        complaint: Complaint,
        store: &RefCell<T>,
        write: impl FnOnce(&mut T),
    ) {
        if !require(
            self.class(),
            complaint.is_none(),
            name,
            complaint.unwrap_or_default(),
        ) {
            return;
        }
        write(&mut store.borrow_mut());
        if name.starts_with("animation_") {
            self.animator.take();
        }
        roster::mark_dirty(self);
        if Engine::singleton().is_editor_hint()
            && let Some(mut node) = self.node()
        {
            // Deferred, because the editor would ask for the warnings while the node is bound.
            node.call_deferred("update_configuration_warnings", &[]);
        }
    }

    pub fn notified(self: &Rc<Self>, what: NodeNotification) {
        let Some(node) = self.node() else {
            return;
        };
        match what {
            NodeNotification::ENTER_TREE => {
                self.is_in_game.store(true, Ordering::Relaxed);
                self.body.replace(Body::parent_of(&node, self.flat));
                self.awaits_physics.set(match self.flat {
                    true => Physics2D::has_own_thread(),
                    false => Physics3D::has_own_thread(),
                });
                roster::enrol(self, &node);
            }
            NodeNotification::EXIT_TREE => {
                roster::discharge(self);
                self.is_in_game.store(false, Ordering::Relaxed);
                // A body that is only being moved in the tree keeps its order.
                let mut lineage = std::iter::successors(Some(node), |node| node.get_parent());
                if lineage.any(|node| node.is_queued_for_deletion()) {
                    self.agent(Agent::stop);
                    self.emit_events();
                }
            }
            _ => roster::mark_dirty(self),
        }
    }

    /// The body's figure, with the `radius` and `height` properties in place of the measured ones.
    pub fn measure(&self) -> Figure {
        let options = self.options.borrow();
        let body = self
            .node()
            .and_then(|node| Body::parent_of(&node, self.flat));
        let turns = options.turn_speed > 0.0 && options.drive_mode != DRIVE_MANUAL;
        let usual = Settings::at_scale(metre(self.flat));
        let mut figure =
            (body.and_then(|body| Figure::measure(&body.spatial(), turns))).unwrap_or(Figure {
                to_feet: Vec3::ZERO,
                radius: usual.radius,
                height: usual.height,
                half_box: None,
            });
        if options.radius > 0.0 {
            figure = figure.with_radius(options.radius.max(usual.radius * 1e-3));
        }
        if options.height > 0.0 {
            figure.height = options.height;
        }
        // In `DRIVE_MANUAL` the game may turn the body, unless `turn_speed` says otherwise.
        figure.half_box.take_if(|_| options.turn_speed > 0.0);
        figure
    }

    /// Brings the agent's settings up to date with the properties, the collider and the query.
    pub(super) fn refresh(&self) {
        let (Some(node), Some(team), Some(mut body)) = (self.node(), self.team(), self.body())
        else {
            return;
        };
        self.is_processing.set(node.can_process());
        let (mut figure, before) = (self.measure(), self.figure.get());
        // Measuring a turned body rounds differently, which must not count as a new radius.
        if (figure.radius - before.radius).abs() < figure.radius * 1e-4 {
            figure.radius = before.radius;
        }
        if (figure.height - before.height).abs() < figure.height * 1e-4 {
            figure.height = before.height;
        }
        self.figure.set(figure);

        let options = self.options.borrow();
        let resource = options.query.0.clone().map(Gd::cast::<GridQuery>);
        let query =
            match team.with_grid(|grid| GridQuery::read(resource.as_ref(), grid.terrain_names)) {
                Some(query) => reported(self.class(), query),
                // With no grid, terrain names mean nothing yet.
                None => GridQuery::read(resource.as_ref(), &Default::default()).ok(),
            };
        let is_player = self.steering.borrow().has_input();
        self.agent(|agent| {
            let query = query.unwrap_or_else(|| agent.settings().query.clone());
            agent.set_settings(options.settings(figure, query, is_player));
        });
        if options.path_source == SOURCE_GRID {
            let wide = Query {
                agent_radius: figure.radius,
                ..Query::default()
            };
            team.with_grid(|grid| reported(self.class(), grid.grid.check(&wide)));
        }
        if options.drive_mode == DRIVE_PHYSICS {
            body.prepare_to_slide();
        }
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
