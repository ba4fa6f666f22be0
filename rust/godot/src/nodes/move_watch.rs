//! Hidden children that tell an obstacle when its body moves. The engine tells only a node that has
//! a place of its own, and a `GridObstacle` has none.

use godot::classes::node::InternalMode;
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;

use crate::marks::Touch;
use crate::spatial::Spatial;

macro_rules! move_watch_class {
    ($Class:ident: $Base:ident, $Interface:ident, $Notification:ident) => {
        #[derive(GodotClass)]
        #[class(init, tool, internal, base = $Base)]
        struct $Class {
            base: Base<$Base>,
            touch: Touch,
        }

        #[godot_api]
        impl $Interface for $Class {
            fn on_notification(&mut self, what: $Notification) {
                if what == $Notification::TRANSFORM_CHANGED && self.base().is_inside_tree() {
                    // The next notice comes only once this one's transform has been read.
                    self.base().get_global_transform();
                    self.touch.touch();
                }
            }
        }

        impl $Class {
            fn create(touch: Touch) -> Gd<Node> {
                let mut watch = Gd::from_init_fn(|base| Self { base, touch });
                watch.set_notify_transform(true);
                watch.upcast()
            }
        }
    };
}

move_watch_class!(GridwalkMoveWatch2D: Node2D, INode2D, CanvasItemNotification);
move_watch_class!(GridwalkMoveWatch3D: Node3D, INode3D, Node3DNotification);

/// Watches a body until it is dropped.
pub struct MoveWatch(InstanceId);

impl MoveWatch {
    pub fn new(body: &Spatial, touch: Touch) -> Self {
        let watch = match body {
            Spatial::D2(_) => GridwalkMoveWatch2D::create(touch),
            Spatial::D3(_) => GridwalkMoveWatch3D::create(touch),
        };
        body.to_node()
            .add_child_ex(&watch)
            .internal(InternalMode::BACK)
            .done();
        Self(watch.instance_id())
    }
}

impl Drop for MoveWatch {
    fn drop(&mut self) {
        if let Ok(mut watch) = Gd::<Node>::try_from_instance_id(self.0) {
            watch.call_deferred("queue_free", &[]);
        }
    }
}
