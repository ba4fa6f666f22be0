//! What queries return: paths, and the handles of requests.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::mpsc::{Receiver, Sender, channel};

use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;
use gridwalk::requests::{Answer, Requests, Ticket};
use gridwalk::search::{Path, Status};

use crate::space::{Dim2, Dim3, Space, cell_to_godot};

type Cancellations = Sender<Ticket>;

pub trait RequestHandle: GodotClass + Bounds<Declarer = DeclUser> {
    fn new(pending: Option<(Ticket, Cancellations)>) -> Gd<Self>;
    /// Emits `completed`, unless the request has been cancelled.
    fn complete(handle: Gd<Self>, path: Path);
}

/// The handles that scripts are waiting on. Keeping them here lets a script drop its own.
pub struct Handles<H: RequestHandle> {
    waiting: BTreeMap<Ticket, Gd<H>>,
    cancellations: (Cancellations, Receiver<Ticket>),
}

impl<H: RequestHandle> Default for Handles<H> {
    fn default() -> Self {
        Self {
            waiting: BTreeMap::new(),
            cancellations: channel(),
        }
    }
}

impl<H: RequestHandle> Handles<H> {
    pub fn add(&mut self, ticket: Ticket) -> Gd<H> {
        self.waiting
            .entry(ticket)
            .or_insert(H::new(Some((ticket, self.cancellations.0.clone()))))
            .clone()
    }

    pub fn pass_on_cancellations(&mut self, requests: &mut Requests) {
        for ticket in self.cancellations.1.try_iter() {
            requests.cancel(ticket);
            self.waiting.remove(&ticket);
        }
    }

    /// Takes the answers that belong to handles.
    pub fn claim(&mut self, answers: &mut Vec<Answer>) -> Vec<(Gd<H>, Path)> {
        let own: Vec<_> = answers
            .extract_if(.., |answer| self.waiting.contains_key(&answer.ticket))
            .collect();
        own.into_iter()
            .filter_map(|answer| Some((self.waiting.remove(&answer.ticket)?, answer.path)))
            .collect()
    }

    pub fn take_all(&mut self) -> Vec<Gd<H>> {
        std::mem::take(&mut self.waiting).into_values().collect()
    }
}

macro_rules! answer_classes {
    ($(#[doc = $path_doc:tt])* $Path:ident, $(#[doc = $request_doc:tt])* $Request:ident, $Space:ident, $Points:ident) => {
        $(#[doc = $path_doc])*
        #[derive(GodotClass)]
        #[class(init, tool)]
        pub struct $Path {
            path: Path,
            packed: OnceLock<$Points>,

            /// How the search ended: one of the `STATUS_` constants. Read-only.
            #[var(get, no_set)]
            status: PhantomVar<i64>,
            /// The turning points in world space, both ends included. Empty unless the status is
            /// `STATUS_FOUND` or `STATUS_PARTIAL`. Read-only.
            #[var(get, no_set)]
            points: PhantomVar<$Points>,
            /// The cost of the route over cells, before smoothing: each step's length in world
            /// units, measured level, times the cost of the terrain that it enters. Read-only.
            #[var(get, no_set)]
            cost: PhantomVar<f32>,
            /// The length of the line through `points`. Read-only.
            #[var(get, no_set)]
            length: PhantomVar<f32>,
        }

        impl $Path {
            pub fn new(path: Path) -> Gd<Self> {
                let (status, points, cost, length) = Default::default();
                Gd::from_object(Self { path, packed: OnceLock::new(), status, points, cost, length })
            }
        }

        #[godot_api]
        impl $Path {
            /// The path ends at the goal.
            #[constant]
            const STATUS_FOUND: i64 = 0;
            /// The goal cannot be reached, or not within the query's limits. The path ends as
            /// near to it as it can.
            #[constant]
            const STATUS_PARTIAL: i64 = 1;
            /// There is no path, and the query allows no partial one or there is nowhere to start.
            #[constant]
            const STATUS_UNREACHABLE: i64 = 2;
            /// The grid has no cells yet. `request_path` waits for them.
            #[constant]
            const STATUS_NOT_BAKED: i64 = 3;
            /// A point is not finite, the start is outside the grid, or the query is bad.
            #[constant]
            const STATUS_INVALID: i64 = 4;

            /// Every cell of the route before smoothing, from the start to the end.
            #[func]
            fn get_cells(&self) -> Array<Vector2i> {
                self.path.cells().into_iter().map(cell_to_godot).collect()
            }

            /// The link nodes that the path takes, in order. One that has been freed is `null`.
            #[func]
            fn get_links(&self) -> Array<Option<Gd<Node>>> {
                let node = |tag: u64| Gd::try_from_instance_id(InstanceId::try_from_i64(tag as i64)?).ok();
                self.path.links.iter().map(|link| node(link.tag)).collect()
            }

            /// For each of `get_links()`, the index in `points` where it starts. It ends at the next.
            #[func]
            fn get_link_indices(&self) -> PackedInt32Array {
                self.path.links.iter().map(|link| link.index as i32).collect()
            }

            /// Which of the goals given to `find_path_to_nearest` the path reaches, or -1.
            #[func]
            fn get_goal_index(&self) -> i64 {
                self.path.goal.map_or(-1, |index| index as i64)
            }

            /// How many cells the search expanded, which is what `GridQuery.max_expansions` limits.
            #[func]
            fn get_expanded_count(&self) -> i64 {
                self.path.expanded.into()
            }

            /// Returns `status`.
            #[func]
            fn get_status(&self) -> i64 {
                match self.path.status {
                    Status::Found => Self::STATUS_FOUND,
                    Status::Partial => Self::STATUS_PARTIAL,
                    Status::Unreachable => Self::STATUS_UNREACHABLE,
                    Status::NotBaked => Self::STATUS_NOT_BAKED,
                    Status::Invalid => Self::STATUS_INVALID,
                }
            }

            /// Returns `points`.
            #[func]
            fn get_points(&self) -> $Points {
                self.packed.get_or_init(|| $Space::pack(&self.path.points)).clone()
            }

            /// Returns `cost`.
            #[func]
            fn get_cost(&self) -> f32 {
                self.path.cost
            }

            /// Returns `length`.
            #[func]
            fn get_length(&self) -> f32 {
                self.path.length
            }
        }

        $(#[doc = $request_doc])*
        #[derive(GodotClass)]
        #[class(init, tool)]
        pub struct $Request {
            base: Base<RefCounted>,
            pending: Option<(Ticket, Cancellations)>,
            path: Option<Gd<$Path>>,
        }

        #[godot_api]
        impl $Request {
            /// Emitted once, on a later physics tick, unless the request is cancelled first.
            #[signal]
            fn completed(path: Gd<$Path>);

            /// Drops the request, so that `completed` is never emitted. Does nothing once it has been.
            #[func]
            fn cancel(&mut self) {
                if let Some((ticket, cancelled)) = self.pending.take() {
                    // The grid may have gone, and the request with it.
                    _ = cancelled.send(ticket);
                }
            }

            /// Whether `completed` is still to come.
            #[func]
            fn is_pending(&self) -> bool {
                self.pending.is_some()
            }

            /// The answer, or `null` until `completed` is emitted.
            #[func]
            fn get_path(&self) -> Option<Gd<$Path>> {
                self.path.clone()
            }
        }

        impl RequestHandle for $Request {
            fn new(pending: Option<(Ticket, Cancellations)>) -> Gd<Self> {
                Gd::from_init_fn(|base| Self { base, pending, path: None })
            }

            fn complete(mut handle: Gd<Self>, path: Path) {
                if handle.bind_mut().pending.take().is_some() {
                    let path = $Path::new(path);
                    handle.bind_mut().path = Some(path.clone());
                    handle.emit_signal("completed", &[path.to_variant()]);
                }
            }
        }
    };
}

answer_classes! {
    /// One path from an `AStarGrid`.
    ///
    /// Check `status`, then walk through `points`.
    GridPath,
    /// A search that an `AStarGrid` is running in the background.
    ///
    /// `await` its `completed` signal for the path.
    GridRequest, Dim3, PackedVector3Array
}

answer_classes! {
    /// One path from an `AStarGridNode2D`.
    ///
    /// Check `status`, then walk through `points`.
    GridPath2D,
    /// A search that an `AStarGridNode2D` is running in the background.
    ///
    /// `await` its `completed` signal for the path.
    GridRequest2D, Dim2, PackedVector2Array
}
