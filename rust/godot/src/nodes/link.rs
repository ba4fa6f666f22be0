use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;
use gridwalk::follow::Join;
use gridwalk::grid::Link;

use super::mark_class::{self, marking_node, setters};
use crate::marks::storeys::{STOREYS_OR_ANY, is_storey, mask_of};
use crate::marks::{Look, Touch, key};
use crate::physics::{Physics2D, Physics3D};
use crate::space::{Dim2, Dim3, Space};

macro_rules! link_class {
    (
        $(#[doc = $doc:tt])*
        $Class:ident: $Base:ident, $Interface:ident, $Notification:ident,
        $Space:ident, $Physics:ident, $Vector:ident, $end:tt $unit:tt, $layers:ident
        $(, $(#[doc = $arc_doc:tt])* $arc:ident $set_arc:ident)?
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(init, tool, base = $Base)]
        pub struct $Class {
            base: Base<$Base>,
            touch: Touch,

            /// While off, no path takes the link.
            #[export]
            #[var(set)]
            #[init(val = true)]
            enabled: bool,
            /// Whether it can also be taken from its end to its start.
            #[export]
            #[var(set)]
            #[init(val = true)]
            bidirectional: bool,
            /// Where it starts, relative to the node.
            #[export(range = (-1000.0, 1000.0, 0.001, or_greater, or_less, hide_slider, suffix = $unit))]
            #[var(set)]
            start_position: $Vector,
            /// Where it ends, relative to the node.
            #[export(range = (-1000.0, 1000.0, 0.001, or_greater, or_less, hide_slider, suffix = $unit))]
            #[var(set)]
            #[init(val = $end)]
            end_position: $Vector,
            /// A query takes the link only if its `link_mask` has one of these layers.
            #[export($layers)]
            #[var(set)]
            #[init(val = 1)]
            layers: i64,
            /// No wider agent takes the link. 0 is a single line, which an agent of any size may take.
            #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = $unit))]
            #[var(set)]
            width: f32,
            $(
                $(#[doc = $arc_doc])*
                #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = $unit))]
                #[var(set)]
                $arc: f32,
            )?

            /// The `storey` of the grid that it starts on. -1 is any.
            #[export_group(name = "Storeys")]
            #[export(range = (-1.0, 15.0, 1.0))]
            #[var(set)]
            #[init(val = -1)]
            start_storey: i64,
            /// The same for its end. If the two differ, followers change storey by it.
            #[export(range = (-1.0, 15.0, 1.0))]
            #[var(set)]
            #[init(val = -1)]
            end_storey: i64,

            /// Multiplies the link's length, as a terrain's cost does. 0 suits a portal.
            #[export_group(name = "Cost")]
            #[export(range = (0.0, 10.0, 0.01, or_greater))]
            #[var(set)]
            #[init(val = 1.0)]
            travel_cost: f32,
            /// Added each time it is taken, as a length of plain ground.
            #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = $unit))]
            #[var(set)]
            enter_cost: f32,
        }

        setters! {
            $Class,
            set_enabled(enabled: bool);
            set_bidirectional(bidirectional: bool);
            set_start_position(start_position: $Vector) if start_position.is_finite(), "finite";
            set_end_position(end_position: $Vector) if end_position.is_finite(), "finite";
            set_layers(layers: i64);
            set_width(width: f32) if is_amount(width), "finite and not negative";
            $($set_arc($arc: f32) if is_amount($arc), "finite and not negative";)?
            set_start_storey(start_storey: i64) if start_storey == -1 || is_storey(start_storey), STOREYS_OR_ANY;
            set_end_storey(end_storey: i64) if end_storey == -1 || is_storey(end_storey), STOREYS_OR_ANY;
            set_travel_cost(travel_cost: f32) if is_amount(travel_cost), "finite and not negative";
            set_enter_cost(enter_cost: f32) if is_amount(enter_cost), "finite and not negative";
        }

        marking_node!($Class, $Interface, $Notification, $Physics);

        impl $Class {
            fn look(&self) -> Look {
                let node = $Space::transform(&self.base());
                let link = Link {
                    from: node.transform_point3($Space::to_core(self.start_position)),
                    to: node.transform_point3($Space::to_core(self.end_position)),
                    two_way: self.bidirectional,
                    cost: self.travel_cost,
                    extra_cost: self.enter_cost,
                    layers: self.layers as u32,
                    width: self.width,
                    arc_height: 0.0 $(+ self.$arc)?,
                    tag: key(self.base().instance_id()),
                };
                Look::Link(Join { link, storeys: [self.start_storey, self.end_storey].map(mask_of) })
            }
        }
    };
}

fn is_amount(amount: f32) -> bool {
    (0.0..f32::INFINITY).contains(&amount)
}

link_class! {
    /// Joins two points of a 3D grid that no walk does: a jump, a ladder or a portal.
    ///
    /// Each end belongs to the floor under it. A path that takes the link lists it in `get_links()`.
    GridLink3D: Node3D, INode3D, Node3DNotification,
    Dim3, Physics3D, Vector3, (Vector3::new(2.0, 0.0, 0.0)) "m", flags_3d_navigation,
    /// How far the middle of the way rises above the straight line, as in a jump. 0 is straight.
    arc_height set_arc_height
}

link_class! {
    /// Joins two points of a 2D grid that no walk does: a jump, a ladder or a portal.
    ///
    /// A path that takes the link lists it in `get_links()`.
    GridLink2D: Node2D, INode2D, CanvasItemNotification,
    Dim2, Physics2D, Vector2, (Vector2::new(64.0, 0.0)) "px", flags_2d_navigation
}
