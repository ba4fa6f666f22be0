//! What queries return: paths, and the handles of requests.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::mpsc::{Receiver, Sender, channel};

use godot::prelude::*;
use gridwalk::requests::{Answer, Requests, Ticket};
use gridwalk::search::{Path, Status};

use crate::shared::Shared;
use crate::space::{Dim2, Dim3, Space, cell_to_godot};

type Cancellations = Sender<Ticket>;

pub trait RequestHandle: Inherits<RefCounted> {
    fn new(ticket: Ticket, cancellations: Cancellations) -> Gd<Self>;
}

/// The handles that scripts are waiting on. Keeping them here lets a script drop its own.
pub struct Handles {
    waiting: BTreeMap<Ticket, Gd<RefCounted>>,
    cancellations: (Cancellations, Receiver<Ticket>),
}

impl Default for Handles {
    fn default() -> Self {
        Self {
            waiting: BTreeMap::new(),
            cancellations: channel(),
        }
    }
}

impl Handles {
    pub fn add<H: RequestHandle>(&mut self, ticket: Ticket) -> Gd<H> {
        let handle = H::new(ticket, self.cancellations.0.clone());
        self.waiting.insert(ticket, handle.clone().upcast());
        handle
    }

    pub fn pass_on_cancellations(&mut self, requests: &mut Requests) {
        for ticket in self.cancellations.1.try_iter() {
            requests.cancel(ticket);
            self.waiting.remove(&ticket);
        }
    }

    /// Pairs each answer with its handle.
    pub fn claim(&mut self, answers: Vec<Answer>) -> Vec<(Gd<RefCounted>, Path)> {
        let claim = |answer: Answer| Some((self.waiting.remove(&answer.ticket)?, answer.path));
        answers.into_iter().filter_map(claim).collect()
    }

    /// Answers the requests of a grid that is being freed, so that nothing awaits them for ever.
    pub fn abandon(&mut self) {
        if self.waiting.is_empty() {
            return;
        }
        // One call for all, as the engine's queue is small. Its argument keeps the handles alive, so
        // that no closure is tied to this thread.
        let handles = VarArray::from_iter(
            std::mem::take(&mut self.waiting)
                .values()
                .map(Gd::to_variant),
        );
        let complete = |arguments: &[&Variant]| {
            let handles = arguments
                .first()
                .and_then(|all| all.try_to::<VarArray>().ok());
            for handle in handles
                .unwrap_or_default()
                .iter_shared()
                .flat_map(|handle| handle.try_to())
            {
                complete_request(handle, Path::none(Status::NotBaked));
            }
        };
        Callable::from_sync_fn("abandon", complete).call_deferred(&[handles.to_variant()]);
    }
}

/// Emits `completed`, unless the request has been cancelled.
pub fn complete_request(mut handle: Gd<RefCounted>, path: Path) {
    let path = match_class! { handle.clone(),
        request @ GridRequest => request.bind().answer(path),
        request @ GridRequest2D => request.bind().answer(path),
        _ => None,
    };
    if let Some(path) = path {
        handle.emit_signal("completed", &[path]);
    }
}

/// How far a request has come. `P` is its class of path.
#[derive(Default)]
enum RequestState<P> {
    #[default]
    Cancelled,
    Pending(Ticket, Cancellations),
    Answered(P),
}

impl<P: Clone> RequestState<P> {
    fn cancel(&mut self) {
        if let Self::Pending(ticket, cancellations) = self {
            // The grid may have gone, and the request with it.
            _ = cancellations.send(*ticket);
            *self = Self::Cancelled;
        }
    }

    fn is_pending(&mut self) -> bool {
        matches!(self, Self::Pending(..))
    }

    fn path(&mut self) -> Option<P> {
        match self {
            Self::Answered(path) => Some(path.clone()),
            _ => None,
        }
    }

    /// `None` unless it was pending.
    fn answer(&mut self, path: P) -> Option<P> {
        self.is_pending().then(|| *self = Self::Answered(path))?;
        self.path()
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

            /// The link nodes that the path takes, in order. One that has been freed, or that the
            /// bake generated, is `null`.
            #[func]
            fn get_links(&self) -> Array<Option<Gd<Node>>> {
                let node = |tag: u64| Gd::try_from_instance_id(InstanceId::try_from_i64(tag as i64)?).ok();
                self.path.true_links().map(|link| node(link.tag)).collect()
            }

            /// For each of `get_links()`, the index in `points` where it starts. It ends at the next.
            #[func]
            fn get_link_indices(&self) -> PackedInt32Array {
                self.path.true_links().map(|link| link.index as i32).collect()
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
            state: Shared<RequestState<Gd<$Path>>>,
        }

        #[godot_api]
        impl $Request {
            /// Emitted once, on a later physics tick, unless the request is cancelled first.
            #[signal]
            fn completed(path: Gd<$Path>);

            /// Drops the request, so that `completed` is never emitted. Does nothing once it has been.
            #[func]
            fn cancel(&self) {
                self.state.with(RequestState::cancel);
            }

            /// Whether `completed` is still to come.
            #[func]
            fn is_pending(&self) -> bool {
                self.state.with(RequestState::is_pending)
            }

            /// The answer, or `null` until `completed` is emitted.
            #[func]
            fn get_path(&self) -> Option<Gd<$Path>> {
                self.state.with(RequestState::path)
            }
        }

        impl $Request {
            fn answer(&self, path: Path) -> Option<Variant> {
                self.state.with(|state| state.answer($Path::new(path))).map(|path| path.to_variant())
            }
        }

        impl RequestHandle for $Request {
            fn new(ticket: Ticket, cancellations: Cancellations) -> Gd<Self> {
                let state = Shared::new(RequestState::Pending(ticket, cancellations));
                Gd::from_init_fn(|base| Self { base, state })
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
