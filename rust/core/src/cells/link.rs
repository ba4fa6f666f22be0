use glam::Vec3;

use super::error::Error;

slotmap::new_key_type! {
    /// Names a [`Link`] on its grid.
    pub struct LinkId;
}

/// A way between two points that is not a walk: a jump, a ladder, a portal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// Where it starts.
    pub from: Vec3,
    /// Where it ends.
    pub to: Vec3,
    /// Whether it can also be taken from its end.
    pub two_way: bool,
    /// Multiplies the link's length, as a terrain's cost does. May be zero.
    pub cost: f32,
    /// Added to that, in world units.
    pub extra_cost: f32,
    /// Handed back by the paths that take the link.
    pub tag: u64,
}

impl Link {
    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::unless(
            self.from.distance(self.to).is_finite(),
            "a link's ends",
            "finite",
        )?;
        Error::unless(
            (0.0..f32::INFINITY).contains(&self.cost),
            "cost",
            "finite and not negative",
        )?;
        Error::unless(
            (0.0..f32::INFINITY).contains(&self.extra_cost),
            "extra_cost",
            "finite and not negative",
        )
    }
}
