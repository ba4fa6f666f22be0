//! Typed arrays as properties and arguments.

use std::marker::PhantomData;

use godot::builtin::AnyArray;
use godot::classes::TileMapLayer;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::meta::{ClassId, Element};
use godot::prelude::*;
use godot::register::property::SimpleVar;

pub type LayerList = AnyList<Gd<TileMapLayer>>;
pub type CellList = AnyList<Vector2i>;

/// Scripts see `Array[T]`. Unlike that type, it also takes the untyped array of
/// `$Grid.wall_tile_maps = [$Walls]`, as the engine's own properties do.
#[derive(Clone, Debug)]
pub struct AnyList<T>(AnyArray, PhantomData<T>);

impl<T: Element + FromGodot> AnyList<T> {
    pub fn of(list: &Array<T>) -> Self {
        Self(list.clone().upcast_any_array(), PhantomData)
    }

    /// `None` if it holds something else. A typed array is shared, and any other is copied.
    pub fn typed(self) -> Option<Array<T>> {
        let untyped = match self.0.try_cast_array() {
            Ok(list) => return Some(list),
            Err(untyped) => untyped,
        };
        let is_empty = |slot: &Variant| {
            slot.is_nil() || (slot.get_type() == VariantType::OBJECT && !slot.booleanize())
        };
        let slots = untyped.iter_shared().filter(|slot| !is_empty(slot));
        slots.map(|slot| slot.try_to::<T>().ok()).collect()
    }
}

impl<T: Element> GodotConvert for AnyList<T> {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<T>::godot_shape()
    }
}

impl<T: Element> ToGodot for AnyList<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyArray {
        self.0.clone()
    }
}

impl<T: Element> FromGodot for AnyList<T> {
    fn try_from_godot(array: AnyArray) -> Result<Self, ConvertError> {
        Ok(Self(array, PhantomData))
    }
}

impl<T: Element + Clone> SimpleVar for AnyList<T> {}

impl Export for CellList {}

impl Export for LayerList {
    fn as_node_class() -> Option<ClassId> {
        Array::<Gd<TileMapLayer>>::as_node_class()
    }
}
