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
    /// A query takes it only if its `link_mask` has one of these bits.
    pub layers: u32,
    /// In world units. No wider agent takes it. Zero is a single line, which any agent may take.
    pub width: f32,
    /// How far its middle rises above the straight line, in world units. See [`arc_point`].
    pub arc_height: f32,
    /// Handed back by the paths that take the link. Zero for one that a bake generated.
    pub tag: u64,
}

impl Default for Link {
    fn default() -> Self {
        Self {
            from: Vec3::ZERO,
            to: Vec3::ZERO,
            two_way: true,
            cost: 1.0,
            extra_cost: 0.0,
            layers: 1,
            width: 0.0,
            arc_height: 0.0,
            tag: 0,
        }
    }
}

/// Where the feet are on a link, from `share` 0 at `from` to 1 at `to`. All is in the world.
pub fn arc_point(from: Vec3, to: Vec3, arc_height: f32, share: f32) -> Vec3 {
    from.lerp(to, share) + Vec3::Y * (4.0 * arc_height * share * (1.0 - share))
}

impl Link {
    /// What a path gives for a one-way edge between square cells, which it takes as it does a link.
    pub const PASSAGE_TAG: u64 = u64::MAX;

    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::unless(
            self.from.distance(self.to).is_finite(),
            "a link's ends",
            "finite",
        )?;
        let amounts = [
            (self.cost, "cost"),
            (self.extra_cost, "extra_cost"),
            (self.width, "width"),
            (self.arc_height, "arc_height"),
        ];
        amounts.into_iter().try_for_each(|(amount, name)| {
            let is_valid = (0.0..f32::INFINITY).contains(&amount);
            Error::unless(is_valid, name, "finite and not negative")
        })
    }
}
