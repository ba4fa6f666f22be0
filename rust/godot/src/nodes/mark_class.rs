//! What the classes of areas and links share.

use godot::prelude::*;

use crate::marks::{Look, Source, Touch, key};
use crate::physics::{Physics, Placement};
use crate::scene::Scenes;
use crate::spatial::Spatial;

/// Lists `node`, which is entering the tree, and has the engine tell it when it moves.
pub fn enter_tree<P: Physics>(node: Gd<Node>, touch: Touch, look: impl Fn() -> Look + 'static) {
    let Some(mut place) = Spatial::of(node) else {
        return;
    };
    // The local notice comes at once, and the global one at the end of the frame.
    match &mut place {
        Spatial::D2(node) => {
            node.set_notify_transform(true);
            node.set_notify_local_transform(true);
        }
        Spatial::D3(node) => {
            node.set_notify_transform(true);
            node.set_notify_local_transform(true);
        }
    }
    let (scenes, key) = (Scenes::get(place.node()), key(place.id()));
    let (look, read_shape) = (Box::new(look), Placement::read::<P>);
    scenes.add_mark(
        key,
        Source {
            place,
            touch,
            is_obstacle: false,
            is_polled: false,
            look,
            read_shape,
        },
    );
}

pub fn exit_tree(node: InstanceId) {
    Scenes::existing().and_then(|scenes| scenes.remove_mark(key(node)));
}

/// Setters that check their value and tell the grids.
macro_rules! setters {
    ($Class:ident, $($setter:ident($field:ident: $($type:tt)+) $(if $is_valid:expr, $needs:tt)?;)*) => {
        #[godot_api]
        impl $Class {
            $(
                /// Sets the property of the same name.
                #[func]
                fn $setter(&mut self, $field: $($type)+) {
                    $(if !$crate::refuse::require(stringify!($Class), $is_valid, stringify!($field), $needs) {
                        return;
                    })?
                    self.$field = $field;
                    self.touch.touch();
                }
            )*
        }
    };
}

/// Lists a node that has `enabled`, `touch` and `look()` while it is in the tree.
macro_rules! marking_node {
    ($Class:ident, $Interface:ident, $Notification:ident, $Physics:ident) => {
        #[godot_api]
        impl $Interface for $Class {
            fn on_notification(&mut self, what: $Notification) {
                match what {
                    $Notification::ENTER_TREE => {
                        let this = self.to_gd();
                        let look =
                            |node: &Self| node.enabled.then(|| node.look()).unwrap_or_default();
                        mark_class::enter_tree::<$Physics>(
                            this.clone().upcast(),
                            self.touch.clone(),
                            move || look(&this.bind()),
                        );
                    }
                    $Notification::EXIT_TREE => mark_class::exit_tree(self.base().instance_id()),
                    $Notification::TRANSFORM_CHANGED | $Notification::LOCAL_TRANSFORM_CHANGED => {
                        self.touch.touch()
                    }
                    _ => {}
                }
            }
        }
    };
}

pub(super) use {marking_node, setters};
