//! Lets a method declare `query := null`, which godot-rust's default arguments do not cover.

use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::meta::{GodotConvert, GodotImmutable};
use godot::prelude::*;

use crate::grid::GridQuery;

#[derive(Clone, Debug)]
pub struct OptionalQuery(Option<Gd<GridQuery>>);

impl OptionalQuery {
    pub fn get(&self) -> Option<&Gd<GridQuery>> {
        self.0.as_ref()
    }
}

pub const NO_QUERY: OptionalQuery = OptionalQuery(None);

// SAFETY: the trait guards a default value that all callers share. The only one is `NO_QUERY`,
// which holds no object.
unsafe impl GodotImmutable for OptionalQuery {}

impl GodotConvert for OptionalQuery {
    type Via = Option<Gd<GridQuery>>;

    fn godot_shape() -> GodotShape {
        Self::Via::godot_shape()
    }
}

impl ToGodot for OptionalQuery {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.0.clone()
    }
}

impl FromGodot for OptionalQuery {
    fn try_from_godot(query: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self(query))
    }
}
