//! The members of both followers. A Rust class cannot inherit from another, hence the macro.
//! `Point`, `Points`, `Target`, `to_core` and `to_godot` come from where it is used.

macro_rules! follower_class {
    (
        $(#[doc = $doc:tt])*
        $Class:ident, $is_2d:tt;
        $(
            $(#[$($attribute:tt)*])*
            $store:ident.$name:ident: $type:ident = $get:ident, $set:ident if $check:ident $(, hint $hint:ident)?;
        )*
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(tool, base = Node)]
        pub struct $Class {
            base: Base<Node>,
            pub(in crate::nodes) follower: FollowerHandle,
            $(
                $(#[$($attribute)*])*
                #[var(get = $get, set = $set $(, hint = $hint)?)]
                $name: PhantomVar<$type>,
            )*
            /// The velocity for this tick, after avoidance. In `DRIVE_MANUAL`, move the body by it.
            /// Read-only.
            #[var(get, no_set)]
            desired_velocity: PhantomVar<Point>,
        }

        #[godot_api]
        impl $Class {
            /// The follower calls `move_and_slide()`, so the body collides with everything.
            #[constant]
            const DRIVE_PHYSICS: i64 = options::DRIVE_PHYSICS;
            /// The follower places the body on the grid's floors with no physics. Made for crowds.
            #[constant]
            const DRIVE_GRID: i64 = options::DRIVE_GRID;
            /// The follower sets `desired_velocity` and helps over steps; your script moves the body.
            #[constant]
            const DRIVE_MANUAL: i64 = options::DRIVE_MANUAL;
            /// The body goes from the centre of one cell to the next, with no physics, and stops only
            /// on a centre. Made for boards.
            #[constant]
            const DRIVE_CELLS: i64 = options::DRIVE_CELLS;

            /// Paths are searched on the grid.
            #[constant]
            const SOURCE_GRID: i64 = options::SOURCE_GRID;
            /// Paths come from `navigation_map`.
            #[constant]
            const SOURCE_NAVIGATION_MAP: i64 = options::SOURCE_NAVIGATION_MAP;
            /// Paths come from `waypoint_graph`.
            #[constant]
            const SOURCE_WAYPOINT_GRAPH: i64 = options::SOURCE_WAYPOINT_GRAPH;
            /// The body flies in straight lines, with no gravity and whatever the grid says.
            #[constant]
            const SOURCE_DIRECT: i64 = options::SOURCE_DIRECT;

            /// The body is at its goal, or has joined a group that stands around it.
            #[constant]
            const RESULT_ARRIVED: i64 = Outcome::Arrived as i64;
            /// The goal is out of reach or taken, and the body is as near to it as it can get.
            #[constant]
            const RESULT_NEAREST: i64 = Outcome::Nearest as i64;
            /// There is no path, or the chased node is gone.
            #[constant]
            const RESULT_UNREACHABLE: i64 = Outcome::Unreachable as i64;
            /// The body could not get free within `stuck_time`.
            #[constant]
            const RESULT_STUCK: i64 = Outcome::Stuck as i64;
            /// `stop()`, a newer order, the stick or `queue_free()` ended the order.
            #[constant]
            const RESULT_CANCELLED: i64 = Outcome::Cancelled as i64;

            /// It has no order.
            #[constant]
            const STATE_IDLE: i64 = State::Idle as i64;
            /// It has an order, but no baked grid yet.
            #[constant]
            const STATE_WAITING_FOR_GRID: i64 = State::WaitingForGrid as i64;
            /// Its path is being searched.
            #[constant]
            const STATE_WAITING_FOR_PATH: i64 = State::WaitingForPath as i64;
            /// It walks its path.
            #[constant]
            const STATE_MOVING: i64 = State::Moving as i64;
            /// A stick, input actions or `steer()` move it.
            #[constant]
            const STATE_STEERING: i64 = State::Steering as i64;
            /// It goes along a link.
            #[constant]
            const STATE_CROSSING_LINK: i64 = State::CrossingLink as i64;
            /// The game has the body, from `take_over()` until `hand_back()`.
            #[constant]
            const STATE_TAKEN_OVER: i64 = State::TakenOver as i64;
            /// Other bodies are in its way.
            #[constant]
            const STATE_BLOCKED: i64 = State::Blocked as i64;
            /// Something that the grid does not know is in its way, and it tries to get around.
            #[constant]
            const STATE_RECOVERING: i64 = State::Recovering as i64;
            /// It is as near to the chased node as it can get, and waits for it to move.
            #[constant]
            const STATE_AT_TARGET: i64 = State::AtTarget as i64;
            /// It is outside the tree, or its parent is of another dimension or holds the grid.
            #[constant]
            const STATE_NO_BODY: i64 = NO_BODY;
            /// It stands, from `hold()` until the time is up or `resume()`.
            #[constant]
            const STATE_HELD: i64 = State::Held as i64;
            /// It waits for its turn at a link, or for a `GridSurface` to come.
            #[constant]
            const STATE_WAITING_FOR_LINK: i64 = State::WaitingForLink as i64;
            /// It boards a `GridSurface`, is carried by it, or gets off.
            #[constant]
            const STATE_RIDING: i64 = State::Riding as i64;
            /// It or its goal lies outside the cells of a grid that slides. The order goes on when
            /// the region comes.
            #[constant]
            const STATE_OUTSIDE_REGION: i64 = State::OutsideRegion as i64;

            /// The body stands.
            #[constant]
            const GAIT_IDLE: i64 = Gait::Idle as i64;
            /// The body moves more slowly than `run_speed`.
            #[constant]
            const GAIT_WALK: i64 = Gait::Walk as i64;
            /// The body moves faster than `run_speed`.
            #[constant]
            const GAIT_RUN: i64 = Gait::Run as i64;

            /// Emitted exactly once for each order, with one of the `RESULT_` constants. A handler
            /// may give the next order, but should not on `RESULT_CANCELLED`: that would cancel
            /// the order that has just been given.
            #[signal]
            fn finished(result: i64);
            /// Emitted on passing a turning point, the first being 0. The last point of a path
            /// gives `finished` instead.
            #[signal]
            fn waypoint_reached(index: i64, point: Point);
            /// In `DRIVE_CELLS`, emitted on setting out for the next cell.
            #[signal]
            fn step_started(from: Vector2i, to: Vector2i);
            /// In `DRIVE_CELLS`, emitted on the centre of each cell that it comes to, the last too.
            /// A handler that calls `stop()` keeps it there.
            #[signal]
            fn cell_reached(cell: Vector2i);
            /// Emitted when the follower starts on a new path. See `get_remaining_path()`.
            #[signal]
            fn path_changed();
            /// Emitted at the start of a link. The follower jumps it if it has an arc, and else
            /// crosses in a straight line, unless a handler calls `take_over()`. `link` is null for
            /// one that a bake generated.
            #[signal]
            fn link_reached(link: Option<Gd<Node>>, from: Point, to: Point);
            /// Emitted on leaving the ground, on a link that has an arc. The body lands at `to`
            /// after `duration` seconds.
            #[signal]
            fn jump_started(from: Point, to: Point, duration: f32);
            /// Emitted once after each `jump_started`: on landing, or when the body has been put
            /// somewhere else.
            #[signal]
            fn jump_ended();
            /// Emitted when the body has come aboard a `GridSurface`.
            #[signal]
            fn ride_started(surface: Option<Gd<Node>>);
            /// Emitted once after each `ride_started`, when the body is on its own feet again.
            #[signal]
            fn ride_ended(surface: Option<Gd<Node>>);
            /// Emitted when a link has brought the body to another storey. Change its collision
            /// layers and what is shown here.
            #[signal]
            fn storey_changed(storey: i64);
            /// Emitted with one of the `GAIT_` constants when the body starts, stops or changes pace.
            #[signal]
            fn gait_changed(gait: i64);

            /// Walks to `point`, in world space, in place of any other order. An order given before
            /// the grid is baked waits for it.
            #[func(gd_self)]
            fn move_to(this: Gd<Self>, point: Point) {
                Self::unbound(&this, |follower| follower.move_to(to_core(point)));
            }

            /// As `move_to()`, to a point on the grids of that `storey`, over any links that lead there.
            #[func(gd_self)]
            fn move_to_storey(this: Gd<Self>, point: Point, storey: i64) {
                Self::unbound(&this, |follower| follower.move_to_storey(to_core(point), storey));
            }

            /// Walks to `point` after the orders given so far, without stopping in between. Each
            /// emits its own `finished`. Any other new order, or `stop()`, cancels them all.
            #[func]
            fn queue_move(&self, point: Point) {
                self.follower.read(|follower| follower.queue_move(to_core(point)));
            }

            /// Goes after `target` until the two touch, or are within `chase_range` or else
            /// `stopping_distance`.
            #[func(gd_self)]
            fn chase(this: Gd<Self>, target: Option<Gd<Target>>) {
                Self::unbound(&this, |follower| {
                    let target = target.map(Gd::upcast);
                    let its_follower = target.as_ref().and_then(follower_for);
                    follower.chase(target, its_follower)
                });
            }

            /// Walks through `points` in straight lines, with no search. It needs no grid.
            /// An empty array, as from a failed search, finishes with `RESULT_UNREACHABLE`.
            #[func(gd_self)]
            fn follow_points(this: Gd<Self>, points: Points) {
                let points: Vec<_> = points.as_slice().iter().copied().map(to_core).collect();
                Self::unbound(&this, |follower| follower.follow_points(&points));
            }

            /// Adds `velocity` to the body's motion, for a knock-back or a dash. It fades, and
            /// carries the body `velocity * impulse_time` in all. Walls stop it and the order goes
            /// on. In 3D an upward part throws a body that has gravity.
            #[func]
            fn add_impulse(&self, velocity: Point) {
                self.follower.read(|follower| follower.add_impulse(to_core(velocity)));
            }

            /// Brakes and stands for `seconds`, or with 0 until `resume()`: for an attack or a stun.
            /// Orders and the stick wait. Gravity, impulses and `look_target` still apply.
            #[func]
            fn hold(&self, #[opt(default = 0.0)] seconds: f32) {
                self.follower.read(|follower| follower.hold(seconds));
            }

            /// Ends `hold()`.
            #[func]
            fn resume(&self) {
                self.follower.agent(|agent| agent.hold(0.0));
            }

            /// Cancels every order, lets go of `steer()` and brakes.
            #[func(gd_self)]
            fn stop(this: Gd<Self>) {
                Self::unbound(&this, |follower| follower.stop());
            }

            /// Steers as a stick would, until the next call. `stick` is no longer than 1; with no
            /// `camera`, +y is +Z in 3D and down in 2D. A push cancels the present order.
            #[func(gd_self)]
            fn steer(this: Gd<Self>, stick: Vector2) {
                Self::unbound(&this, |follower| follower.steer(stick));
            }

            /// Steering will not lead around `node`, so that the player can walk up to it.
            #[func]
            fn add_assist_exception(&self, node: Option<Gd<Node>>) {
                self.follower.read(|follower| follower.except_from_assist(node, true));
            }

            /// Undoes `add_assist_exception()`.
            #[func]
            fn remove_assist_exception(&self, node: Option<Gd<Node>>) {
                self.follower.read(|follower| follower.except_from_assist(node, false));
            }

            /// While a stick steers: the body, the corners of any detour, and the look-ahead point.
            #[func]
            fn get_steering_path(&self) -> Points {
                self.follower.agent(|agent| agent.steering_path().into_iter().map(to_godot).collect())
            }

            /// How many searches steering has made. It makes none on open ground.
            #[func]
            fn get_steering_search_count(&self) -> i64 {
                self.follower.agent(|agent| agent.steering().map_or(0, |steering| steering.searches() as i64))
            }

            /// Searches a new path to the present goal. The body walks on meanwhile.
            #[func]
            fn replan(&self) {
                self.follower.read(|follower| follower.replan());
            }

            /// Leaves the body to your script, for a jump, a ladder or a cutscene. The order is
            /// kept, and not even gravity is applied.
            #[func]
            fn take_over(&self) {
                self.follower.agent(Agent::take_over);
            }

            /// Ends `take_over()`. The order carries on from wherever the body is now.
            #[func]
            fn hand_back(&self) {
                self.follower.agent(Agent::hand_back);
            }

            /// What the follower is doing, or why it is not moving: one of the `STATE_` constants.
            #[func]
            fn get_state(&self) -> i64 {
                self.follower.read(|follower| follower.state())
            }

            /// Whether it is in the air, between `jump_started` and `jump_ended`.
            #[func]
            fn is_jumping(&self) -> bool {
                self.follower.agent(|agent| agent.is_jumping())
            }

            /// Whether an order has been given and has not finished.
            #[func]
            fn has_order(&self) -> bool {
                self.follower.agent(|agent| agent.goal().is_some())
            }

            /// Whether it is in `STATE_AT_TARGET` with the target within `chase_range` and in view, or
            /// touched. That state also covers those who can get no nearer.
            #[func]
            fn is_target_in_range(&self) -> bool {
                self.follower.agent(|agent| agent.is_target_in_range())
            }

            /// The goal of the present order; with none, where the body stands.
            #[func]
            fn get_goal(&self) -> Point {
                to_godot(self.follower.agent(|agent| agent.goal().unwrap_or(agent.feet())))
            }

            /// The cell that the body is in; in mid-step, the one that it steps to. `Vector2i.MIN` until
            /// it has had a physics tick on a baked grid.
            #[func]
            fn get_cell(&self) -> Vector2i {
                self.follower.read(|follower| follower.cell()).map_or(Vector2i::MIN, $crate::space::cell_to_godot)
            }

            /// The turning points still ahead, the next one first. Empty with no path.
            #[func]
            fn get_remaining_path(&self) -> Points {
                (self.follower).agent(|agent| agent.path_left().iter().copied().map(to_godot).collect())
            }

            /// The length of the path still ahead, seen from above.
            #[func]
            fn get_remaining_distance(&self) -> f32 {
                self.follower.agent(|agent| agent.distance_left())
            }

            /// Returns `desired_velocity`.
            #[func]
            fn get_desired_velocity(&self) -> Point {
                to_godot(self.follower.agent(|agent| agent.desired_velocity()))
            }

            /// The radius in use: `radius`, or else the one measured from the body's collider.
            #[func]
            fn get_effective_radius(&self) -> f32 {
                self.follower.read(|follower| follower.measure().radius)
            }

            /// One of the `GAIT_` constants.
            #[func]
            fn get_gait(&self) -> i64 {
                self.follower.agent(|agent| agent.gait() as i64)
            }

            /// The body's motion in its own space, with length 1 at full speed. In 3D, x is to the
            /// right and y is forward; in 2D they are the body's own axes.
            #[func]
            fn get_blend_vector(&self) -> Vector2 {
                self.follower.read(|follower| follower.blend_vector())
            }

            /// What is wrong with the set-up, and how to fix it: the warnings that the editor shows.
            #[func]
            fn get_setup_warnings(&self) -> PackedStringArray {
                self.follower.read(|follower| follower.warnings())
            }

            $(
                /// Returns the property of this name.
                #[func]
                fn $get(&self) -> $type {
                    self.readable().$store.borrow().$name.load()
                }

                /// Sets the property of this name. A value out of range is an error and changes nothing.
                #[func]
                fn $set(&self, value: $type) {
                    self.follower.read(|follower| {
                        if follower.accepts(stringify!($name), options::$check(&value)) {
                            follower.$store.borrow_mut().$name.store(value);
                            follower.note_set(stringify!($name));
                        }
                    });
                }
            )*
        }

        impl $Class {
            /// On a thread that may not read the follower, a blank one.
            #[inline(never)]
            fn readable(&self) -> Rc<Follower> {
                let blank = || Rc::new(Follower::new(self.base().instance_id(), $is_2d));
                self.follower.get().map_or_else(blank, Rc::clone)
            }

            /// Runs `act`, which may emit signals, with the node unbound.
            fn unbound(this: &Gd<Self>, act: impl FnOnce(&Rc<Follower>)) {
                let follower = this.bind().follower.get().cloned();
                follower.inspect(act);
            }
        }

        #[godot_api]
        impl INode for $Class {
            fn init(base: Base<Node>) -> Self {
                Self {
                    follower: FollowerHandle::new(base.to_init_gd().instance_id(), $is_2d),
                    base,
                    $($name: PhantomVar::default(),)*
                    desired_velocity: PhantomVar::default(),
                }
            }

            // A script on the node would replace `_enter_tree` and its like, but not this.
            fn on_notification(&mut self, what: NodeNotification) {
                if let Some(react) = self.follower.reaction_to(what) {
                    let _unbound = self.base_mut();
                    react();
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.get_setup_warnings()
            }
        }
    };
}

pub(super) use follower_class;
