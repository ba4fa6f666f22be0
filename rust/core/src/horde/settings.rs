use crate::Error;
use crate::search::Query;

/// Sizes of body are rounded up to this many steps for each doubling, since each needs its own view
/// of the grid and its own fields.
const SIZES_PER_DOUBLING: f32 = 4.0;
/// How many there are, and which of them is exactly [`HordeSettings::radius`].
pub(super) const SIZES: usize = 64;
const OWN_SIZE: f32 = 24.0;

/// What the members of a horde have in common. Lengths are in world units.
#[derive(Clone, Debug, PartialEq)]
pub struct HordeSettings {
    /// For those with no speed of their own.
    pub speed: f32,
    /// For those with no radius of their own.
    pub radius: f32,
    /// In radians a second.
    pub turn_speed: f32,
    /// How far short of a goal they stop.
    pub stopping_distance: f32,
    /// An impulse carries a member as far as it would go in this time at the impulse's full speed.
    pub impulse_time: f32,
    /// The distance walked in one cycle of the animation phase.
    pub stride: f32,
    /// Divides the speed by the cost of the terrain underfoot.
    pub terrain_affects_speed: bool,
    /// Whether they keep clear of the members of any horde, and those of them.
    pub avoids_members: bool,
    /// The [`Disc::layers`](crate::avoid::Disc::layers) that they keep clear of.
    pub body_mask: u64,
    /// Its terrain costs, its sizes and `allow_partial` count.
    pub query: Query,
}

impl HordeSettings {
    /// The defaults for a world in which a metre is this long.
    pub fn at_scale(metre: f32) -> Self {
        Self {
            speed: 4.0 * metre,
            radius: 0.25 * metre,
            turn_speed: 4.0 * std::f32::consts::PI,
            stopping_distance: 0.0,
            impulse_time: 0.2,
            stride: 1.5 * metre,
            terrain_affects_speed: false,
            avoids_members: true,
            body_mask: u64::MAX,
            query: Query::default(),
        }
    }

    /// Why no horde would take them.
    pub fn check(&self) -> Result<(), Error> {
        check_amount("speed", self.speed)?;
        check_length("radius", self.radius)?;
        check_amount("turn_speed", self.turn_speed)?;
        check_amount("stopping_distance", self.stopping_distance)?;
        check_length("impulse_time", self.impulse_time)?;
        check_length("stride", self.stride)?;
        self.query.check()
    }

    /// The least size that holds `radius`.
    pub(super) fn size_of(&self, radius: f32) -> u8 {
        let steps = (radius / self.radius).log2() * SIZES_PER_DOUBLING;
        ((steps - 1e-3).ceil() + OWN_SIZE).clamp(0.0, SIZES as f32 - 1.0) as u8
    }

    /// Makes `query` the one for members of `size`, in the memory that it has.
    pub(super) fn write_query(&self, size: usize, query: &mut Query) {
        let radius = self.radius * ((size as f32 - OWN_SIZE) / SIZES_PER_DOUBLING).exp2();
        query.agent_radius = radius.max(self.query.agent_radius);
        query.agent_height = self.query.agent_height;
        query.link_mask = self.query.link_mask;
        query.terrain_costs.clone_from(&self.query.terrain_costs);
    }
}

impl Default for HordeSettings {
    fn default() -> Self {
        Self::at_scale(1.0)
    }
}

pub(super) fn check_amount(name: &'static str, value: f32) -> Result<(), Error> {
    Error::unless((0.0..=1e9).contains(&value), name, "from 0 to 1e9")
}

pub(super) fn check_length(name: &'static str, value: f32) -> Result<(), Error> {
    Error::unless((1e-3..=1e9).contains(&value), name, "from 0.001 to 1e9")
}

pub(super) fn check_point(name: &'static str, point: glam::Vec3) -> Result<(), Error> {
    let is_valid = point.abs().cmple(glam::Vec3::splat(1e9)).all();
    Error::unless(is_valid, name, "finite and within 1e9")
}
