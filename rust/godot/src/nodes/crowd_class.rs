//! The members of both crowds. `Dim`, `Point`, `Points`, `Bounds` and `Target` come from where the
//! macro is used.

macro_rules! crowd_class {
    (
        $(#[doc = $doc:tt])*
        $Class:ident: $Base:ident, $Interface:ident, $Notification:ident, $is_2d:tt;
        $(
            $(#[$($attribute:tt)*])*
            $name:ident: $type:ident = $get:ident, $set:ident if $check:ident;
        )*
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(tool, base = $Base)]
        pub struct $Class {
            base: Base<$Base>,
            crowd: CrowdHandle,
            $(
                $(#[$($attribute)*])*
                #[var(get = $get, set = $set)]
                $name: PhantomVar<$type>,
            )*
        }

        #[godot_api]
        impl $Class {
            /// The most agents in one crowd.
            #[constant]
            const MAX_AGENTS: i64 = MAX_MEMBERS as i64;

            /// The agent is at its goal, or has joined those who stand there.
            #[constant]
            const RESULT_ARRIVED: i64 = Outcome::Arrived as i64;
            /// The goal is out of reach or taken, and the agent is as near to it as it can get.
            #[constant]
            const RESULT_NEAREST: i64 = Outcome::Nearest as i64;
            /// The agent or its goal has no floor, the query allows no partial path, or the chased
            /// node is gone.
            #[constant]
            const RESULT_UNREACHABLE: i64 = Outcome::Unreachable as i64;
            /// A wall has held the agent for four seconds.
            #[constant]
            const RESULT_STUCK: i64 = Outcome::Stuck as i64;
            /// `stop()` or a newer order ended the order.
            #[constant]
            const RESULT_CANCELLED: i64 = Outcome::Cancelled as i64;

            /// The agent has no order.
            #[constant]
            const STATE_IDLE: i64 = Activity::Idle as i64;
            /// It has an order, and walks or tries to.
            #[constant]
            const STATE_MOVING: i64 = Activity::Moving as i64;
            /// It chases, and stands because it can get no nearer for now.
            #[constant]
            const STATE_PACKED: i64 = Activity::Packed as i64;
            /// It goes along a link.
            #[constant]
            const STATE_CROSSING_LINK: i64 = Activity::CrossingLink as i64;
            /// It waits for its first tick on a baked grid, or has no floor within 24 cells.
            #[constant]
            const STATE_OFF_GRID: i64 = Activity::OffGrid as i64;

            /// Emitted after a physics tick, once for each `RESULT_` constant, with all the agents
            /// whose orders have ended so. Each order ends once, unless its agent is removed.
            #[signal]
            fn finished(ids: PackedInt32Array, result: i64);

            /// Adds an agent at each point, in world space, and returns their ids. The next tick moves
            /// each to the nearest place where it fits. Past `MAX_AGENTS`, none is added.
            #[func]
            fn add_agents(&self, points: Points) -> PackedInt32Array {
                self.crowd.with(|crowd| crowd.add::<Dim>(&points))
            }

            /// Removes them. Their ids are stale from then on: any call leaves those out, with an error.
            #[func]
            fn remove_agents(&self, ids: PackedInt32Array) {
                self.crowd.with(|crowd| crowd.change("remove_agents", &ids, |horde, ids| Ok(horde.remove(ids))));
            }

            /// Whether `id` names an agent that has not been removed.
            #[func]
            fn has_agent(&self, id: i64) -> bool {
                let id = MemberId(id.try_into().unwrap_or(-1));
                self.crowd.with(|crowd| crowd.horde(|horde| horde.activity(id).is_some()))
            }

            /// How many agents there are.
            #[func]
            fn get_agent_count(&self) -> i64 {
                self.crowd.with(|crowd| crowd.horde(|horde| horde.len() as i64))
            }

            /// The id of every agent.
            #[func]
            fn get_agent_ids(&self) -> PackedInt32Array {
                self.crowd.with(Crowd::ids)
            }

            /// Sends them to `point`, in place of any other order. They gather on the side that they
            /// come from. An order given before the grid is baked waits for it.
            #[func]
            fn move_to(&self, ids: PackedInt32Array, point: Point) {
                self.crowd.with(|crowd| crowd.change("move_to", &ids, |horde, ids| horde.move_to(ids, Dim::to_core(point))));
            }

            /// Sends them after `target`. They pack around it and follow it, until it leaves the tree.
            #[func]
            fn chase(&self, ids: PackedInt32Array, target: Option<Gd<Target>>) {
                self.crowd.with(|crowd| crowd.chase(&ids, target.map(Gd::upcast)));
            }

            /// Cancels their orders.
            #[func]
            fn stop(&self, ids: PackedInt32Array) {
                self.crowd.with(|crowd| crowd.change("stop", &ids, |horde, ids| Ok(horde.stop(ids))));
            }

            /// Adds `velocity` along the ground to their motion, for a knock-back. It fades, and carries
            /// them `velocity * impulse_time` in all. Walls and ledges stop it, and their orders go on.
            #[func]
            fn add_impulse(&self, ids: PackedInt32Array, velocity: Point) {
                self.crowd.with(|crowd| crowd.change("add_impulse", &ids, |horde, ids| horde.add_impulse(ids, Dim::to_core(velocity))));
            }

            /// Puts each of `ids` at its point, with its order.
            #[func]
            fn set_positions(&self, ids: PackedInt32Array, points: Points) {
                self.crowd.with(|crowd| crowd.change("set_positions", &ids, |horde, ids| horde.teleport(ids, &Dim::unpack(&points))));
            }

            /// Gives them a speed of their own. With -1 they go back to the crowd's.
            #[func]
            fn set_agent_speed(&self, ids: PackedInt32Array, speed: f32) {
                let speed = Some(speed).filter(|&speed| speed != -1.0);
                self.crowd.with(|crowd| crowd.change("set_agent_speed", &ids, |horde, ids| horde.set_speed(ids, speed)));
            }

            /// Gives them a radius of their own, and scales their instances to match. With -1 they go
            /// back to the crowd's.
            #[func]
            fn set_agent_radius(&self, ids: PackedInt32Array, radius: f32) {
                let radius = Some(radius).filter(|&radius| radius != -1.0);
                self.crowd.with(|crowd| crowd.change("set_agent_radius", &ids, |horde, ids| horde.set_radius(ids, radius)));
            }

            /// Sets the colour of their instances, from 0 to 1 in each channel. In 3D the material
            /// has to use the vertex colour.
            #[func]
            fn set_agent_color(&self, ids: PackedInt32Array, color: Color) {
                let bytes = [color.r, color.g, color.b, color.a].map(|part| (part * 255.0 + 0.5) as u8);
                self.crowd.with(|crowd| crowd.change("set_agent_color", &ids, |horde, ids| Ok(horde.set_colour(ids, bytes))));
            }

            /// Where each stands after the last tick, in world space. `INF` for a stale id.
            #[func]
            fn get_positions(&self, ids: PackedInt32Array) -> Points {
                self.crowd.with(|crowd| crowd.read("get_positions", &ids, Point::INF, |horde, id| horde.position(id).map(Dim::to_godot)))
            }

            /// How each moved over the grid in the last tick. Zero for a stale id.
            #[func]
            fn get_velocities(&self, ids: PackedInt32Array) -> Points {
                self.crowd.with(|crowd| crowd.read("get_velocities", &ids, Point::ZERO, |horde, id| horde.velocity(id).map(Dim::to_godot)))
            }

            /// What each is doing: one of the `STATE_` constants, or -1 for a stale id.
            #[func]
            fn get_states(&self, ids: PackedInt32Array) -> PackedInt32Array {
                self.crowd.with(|crowd| crowd.read("get_states", &ids, -1, |horde, id| Some(horde.activity(id)? as i32)))
            }

            /// Which instance of the `multimesh` each is, for as long as it lives. -1 for a stale id.
            #[func]
            fn get_instance_indices(&self, ids: PackedInt32Array) -> PackedInt32Array {
                self.crowd.with(|crowd| crowd.read("get_instance_indices", &ids, -1, |horde, id| horde.activity(id).map(|_| id.slot() as i32)))
            }

            /// The agents whose positions are within `radius` of `point`. Their own radii do not count.
            #[func]
            fn get_agents_in_radius(&self, point: Point, radius: f32) -> PackedInt32Array {
                let point = Dim::to_core(point);
                self.crowd.with(|crowd| crowd.find("get_agents_in_radius", &[("point", point)], radius, |horde| horde.in_sphere(point, radius)))
            }

            /// The agents whose positions are within `bounds`.
            #[func]
            fn get_agents_in_box(&self, bounds: Bounds) -> PackedInt32Array {
                let corners = Dim::bounds_to_core(bounds);
                self.crowd.with(|crowd| crowd.find("get_agents_in_box", &corners.map(|corner| ("bounds", corner)), 0.0, |horde| horde.in_box(corners)))
            }

            /// The agents that a shot of `radius` touches between two points, the first that it meets
            /// first. It ignores walls. In 3D an agent is a cylinder of the grid's `agent_height`.
            #[func]
            fn get_agents_along_ray(&self, from: Point, to: Point, #[opt(default = 0.0)] radius: f32) -> PackedInt32Array {
                let ends = [from, to].map(Dim::to_core);
                self.crowd.with(|crowd| {
                    let height = crowd.agent_height();
                    crowd.find("get_agents_along_ray", &[("from", ends[0]), ("to", ends[1])], radius, |horde| horde.along_ray(ends, radius, height))
                })
            }

            /// The way from `point` to the goal of agent `id`, or with -1, to the goal that most agents
            /// have. Of length 1, or zero in a wall and with no such goal.
            #[func]
            fn get_flow_direction(&self, point: Point, #[opt(default = -1)] id: i64) -> Point {
                let flow = self.crowd.with(|crowd| crowd.flow("get_flow_direction", Dim::to_core(point), id));
                flow.map_or(Point::ZERO, |flow| Dim::to_godot(flow.direction))
            }

            /// The cost of that way, in world units. `INF` where the goal cannot be reached.
            #[func]
            fn get_flow_cost(&self, point: Point, #[opt(default = -1)] id: i64) -> f32 {
                let flow = self.crowd.with(|crowd| crowd.flow("get_flow_cost", Dim::to_core(point), id));
                flow.map_or(f32::INFINITY, |flow| flow.cost)
            }

            /// In bytes: `agents`, which grows with their number, and `fields`, which grows with the
            /// ground between them and their goals.
            #[func]
            fn get_memory_usage(&self) -> VarDictionary {
                self.crowd.with(Crowd::memory_usage)
            }

            /// What is wrong with the set-up, and how to fix it: the warnings that the editor shows.
            #[func]
            fn get_setup_warnings(&self) -> PackedStringArray {
                self.crowd.with(Crowd::warnings)
            }

            $(
                /// Returns the property of this name.
                #[func]
                fn $get(&self) -> $type {
                    match self.crowd.get() {
                        Some(crowd) => crowd.options.borrow().$name.load(),
                        None => Crowd::new(self.base().instance_id(), $is_2d).options.borrow().$name.load(),
                    }
                }

                /// Sets the property of this name. A value out of range is an error and changes nothing.
                #[func]
                fn $set(&self, value: $type) {
                    self.crowd.with(|crowd| crowd.set(stringify!($name), $check(&value), |options| options.$name.store(value)));
                }
            )*
        }

        #[godot_api]
        impl $Interface for $Class {
            fn init(base: Base<$Base>) -> Self {
                let mut node = base.to_init_gd();
                // The instances are smooth already.
                node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
                Self {
                    crowd: CrowdHandle::new(node.instance_id(), $is_2d),
                    base,
                    $($name: PhantomVar::default(),)*
                }
            }

            // A script on the node would replace `_enter_tree` and its like, but not this.
            fn on_notification(&mut self, what: $Notification) {
                match what {
                    $Notification::ENTER_TREE => self.crowd.enter_tree(),
                    $Notification::EXIT_TREE => self.crowd.exit_tree(),
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.get_setup_warnings()
            }
        }
    };
}

pub(super) use crowd_class;
