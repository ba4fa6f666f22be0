use std::rc::Rc;

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::mark_class::exit_tree;
use super::obstacle::hand_over;
use crate::follow::options::{Held, Stored, amount};
use crate::marks::storeys::{EVERY_STOREY, STOREY_NAMES};
use crate::marks::{Source, key};
use crate::physics::{Physics, Physics2D, Physics3D, Placement};
use crate::refuse::{may_touch, require_that};
use crate::scene::{Scenes, Surface, SurfaceOptions};
use crate::spatial::Spatial;

/// Makes its parent a floor wherever that rests: a lift, a ferry or a drawbridge.
///
/// Add it as a child of the body that moves, in 2D or 3D, and move that as you like. It learns
/// where the body stops and where one can step on to it there. Followers wait at the edge, board,
/// ride and get off.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct GridSurface {
    base: Base<Node>,
    surface: Option<Rc<Surface>>,
    stop_markers: Held,

    /// While off, the parent is no floor, nobody waits for it, and it is still left out of bakes.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    /// A node whose children mark where the parent stops, each placed and turned as the parent is
    /// there. Leave it empty for a body that goes round by itself: its stops are learnt.
    #[export]
    #[var(get, set)]
    stops: PhantomVar<Option<Gd<Node>>>,
    /// How much further a follower would walk to avoid the wait, in metres, or 32 pixels in 2D.
    #[export(range = (0.0, 100.0, 0.1, or_greater))]
    #[var(set)]
    #[init(val = 8.0)]
    wait_cost: f32,
    /// A query rides it only if its `link_mask` has one of these layers.
    #[export(flags_3d_navigation)]
    #[var(set)]
    #[init(val = 1)]
    layers: i64,
    /// It is ridden, and in 2D is a floor, only on the grids whose `storey` is among these.
    #[export]
    #[var(set, hint = FLAGS, hint_string = STOREY_NAMES)]
    #[init(val = EVERY_STOREY)]
    storey_mask: i64,
}

#[godot_api]
impl GridSurface {
    /// Emitted when a follower begins to wait for the parent at a stop, or has boarded to go there.
    /// `stop` is the parent's global position at it: a `Vector3`, or a `Vector2` in 2D.
    #[signal]
    fn called(stop: Variant);

    /// Sets `enabled`.
    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.change(|node| node.enabled = enabled);
    }

    /// Returns `stops`.
    #[func]
    fn get_stops(&self) -> Option<Gd<Node>> {
        self.stop_markers.get()
    }

    /// Sets `stops`.
    #[func]
    fn set_stops(&mut self, stops: Option<Gd<Node>>) {
        self.change(|node| node.stop_markers.store(stops));
        if Engine::singleton().is_editor_hint() {
            self.base_mut()
                .call_deferred("update_configuration_warnings", &[]);
        }
    }

    /// Sets `wait_cost`.
    #[func]
    fn set_wait_cost(&mut self, wait_cost: f32) {
        if require_that("GridSurface", "wait_cost", amount(&wait_cost)) {
            self.change(|node| node.wait_cost = wait_cost);
        }
    }

    /// Sets `layers`.
    #[func]
    fn set_layers(&mut self, layers: i64) {
        self.change(|node| node.layers = layers);
    }

    /// Sets `storey_mask`.
    #[func]
    fn set_storey_mask(&mut self, storey_mask: i64) {
        self.change(|node| node.storey_mask = storey_mask);
    }

    /// What is wrong with the set-up, and how to fix it: the warnings that the editor shows.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        let warning = may_touch("get_setup_warnings", &self.base()).then(|| self.warning());
        warning.flatten().map(GString::from).into_iter().collect()
    }
}

impl GridSurface {
    fn options(&self) -> SurfaceOptions {
        SurfaceOptions {
            is_enabled: self.enabled,
            stops: self.stop_markers,
            layers: self.layers as u32,
            storeys: self.storey_mask as u32,
            wait_cost: self.wait_cost,
        }
    }

    fn change(&mut self, write: impl FnOnce(&mut Self)) {
        if !may_touch("GridSurface", &self.base()) {
            return;
        }
        write(self);
        if let Some(surface) = &self.surface {
            surface.options.set(self.options());
            surface.touch.touch();
        }
    }

    fn body(&self) -> Option<Spatial> {
        let is_collider =
            |node: &Gd<Node>| Physics3D::is_collider(node) || Physics2D::is_collider(node);
        self.base()
            .get_parent()
            .filter(is_collider)
            .and_then(Spatial::of)
    }

    fn enter(&mut self) -> Option<()> {
        let (body, id) = (self.body()?, self.base().instance_id());
        let (parent, scenes) = (body.to_node(), Scenes::get(&self.base()));
        if parent.is_node_ready() {
            hand_over::<Physics3D>(&parent);
            hand_over::<Physics2D>(&parent);
        }
        let surface = Rc::new(Surface::new(id, body.clone(), self.options()));
        let shared = surface.clone();
        let read_shape = match body {
            Spatial::D2(_) => Placement::read::<Physics2D>,
            Spatial::D3(_) => Placement::read::<Physics3D>,
        };
        let source = Source {
            place: body,
            touch: surface.touch.clone(),
            is_obstacle: true,
            is_polled: false,
            look: Box::new(move || shared.look()),
            read_shape,
        };
        scenes.add_mark(key(id), source);
        // Cells that are saved in the editor must not have a floor that will go away.
        if !Engine::singleton().is_editor_hint() {
            scenes.add_surface(&surface);
            self.surface = Some(surface);
        }
        Some(())
    }

    fn begin(&self) -> Option<()> {
        let surface = self.surface.as_ref()?;
        let marks = Scenes::existing()?.marks_at(surface.body())?;
        surface.begin(&mut marks.borrow_mut());
        Some(())
    }

    fn warning(&self) -> Option<&'static str> {
        let Some(body) = self.body().map(|body| body.to_node()) else {
            return Some(NEEDS_BODY);
        };
        if body
            .get_children()
            .iter_shared()
            .any(|child| child.is_class("GridObstacle"))
        {
            return Some(HAS_OBSTACLE);
        }
        let stops = self.get_stops()?;
        if stops == body || body.is_ancestor_of(&stops) {
            return Some(STOPS_MOVE);
        }
        let has_marker = stops
            .get_children()
            .iter_shared()
            .any(|child| Spatial::of(child).is_some());
        (!has_marker).then_some(NO_MARKERS)
    }
}

#[godot_api]
impl INode for GridSurface {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => _ = self.enter(),
            NodeNotification::READY => {
                self.begin();
                if let Some(warning) = self
                    .warning()
                    .filter(|_| !Engine::singleton().is_editor_hint())
                {
                    godot_warn!("Gridwalk: {warning}");
                }
            }
            NodeNotification::EXIT_TREE => {
                if let Some((scenes, surface)) = Scenes::existing().zip(self.surface.take()) {
                    scenes.remove_surface(&surface);
                }
                exit_tree(self.base().instance_id());
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

const NEEDS_BODY: &str =
    "GridSurface has no floor. Make it a child of the physics body, area or CSG shape that moves.";
const HAS_OBSTACLE: &str = "The parent of GridSurface also has a GridObstacle, which nobody walks on. Remove one of the two.";
const STOPS_MOVE: &str =
    "The Stops of GridSurface move with its parent. Put them beside the parent, not under it.";
const NO_MARKERS: &str = "The Stops of GridSurface have no children. Add a marker for each place where the parent stops.";
