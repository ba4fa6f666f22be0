use glam::{Vec2, Vec3, Vec3Swizzles};

/// A body as its neighbours see it: an upright cylinder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    /// The middle of its underside.
    pub feet: Vec3,
    /// Along the world's x and z.
    pub velocity: Vec2,
    /// Seen from above.
    pub radius: f32,
    /// Bodies on other floors do not meet.
    pub height: f32,
    /// A bit for each avoidance layer that it is on.
    pub layers: u64,
    /// The layers that it avoids; zero for a body that makes way for nobody.
    pub mask: u64,
    /// The lower of two takes more of the swerve.
    pub priority: f32,
}

impl Disc {
    /// Its middle, seen from above.
    pub fn centre(&self) -> Vec2 {
        self.feet.xz()
    }

    /// Whether it swerves for `other`.
    pub fn avoids(&self, other: &Self) -> bool {
        self.mask & other.layers != 0 && self.shares_floor_with(other)
    }

    /// The space between the two rims; negative when they overlap.
    pub fn gap_to(&self, other: &Self) -> f32 {
        self.centre().distance(other.centre()) - self.radius - other.radius
    }

    /// How much of the swerve around `other` is this body's to make, from 0 to 1.
    pub fn share_with(&self, other: &Self) -> f32 {
        if other.mask & self.layers == 0 || other.priority > self.priority {
            1.0
        } else if other.priority < self.priority {
            0.0
        } else {
            0.5
        }
    }

    fn shares_floor_with(&self, other: &Self) -> bool {
        // Short of the full height, so that a body standing on another is not beside it.
        let rise = other.feet.y - self.feet.y;
        rise <= self.height * 0.9 && -rise <= other.height * 0.9
    }
}
