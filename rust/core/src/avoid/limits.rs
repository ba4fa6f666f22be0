//! Picks the best velocity inside a set of half-planes.

use glam::Vec2;

const CAPACITY: usize = 40;
/// The sine of an angle between two limits below which they count as parallel.
const PARALLEL: f32 = 1e-5;

/// The velocities `v` with `v · normal >= offset`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HalfPlane {
    /// Of unit length.
    pub normal: Vec2,
    /// How far the edge lies from zero, along `normal`.
    pub offset: f32,
}

impl HalfPlane {
    /// How far outside `velocity` lies; negative when inside.
    pub fn breach(&self, velocity: Vec2) -> f32 {
        self.offset - velocity.dot(self.normal)
    }
}

/// One agent's limits for one tick, kept on the stack.
pub struct Limits {
    planes: [HalfPlane; CAPACITY],
    hard: usize,
    len: usize,
    max_speed: f32,
}

impl Limits {
    /// No limits but the speed.
    pub fn new(max_speed: f32) -> Self {
        Self {
            planes: [HalfPlane::default(); CAPACITY],
            hard: 0,
            len: 0,
            max_speed,
        }
    }

    /// The speed that no answer exceeds.
    pub fn max_speed(&self) -> f32 {
        self.max_speed
    }

    /// Adds a limit that is never broken. It must allow standing still, and come before any soft
    /// one. When there is no room, it replaces the loosest.
    pub fn require(&mut self, plane: HalfPlane) {
        debug_assert!(self.hard == self.len && plane.offset <= 0.0);
        if self.len < CAPACITY {
            self.prefer(plane);
            self.hard = self.len;
        } else if let Some(loosest) = (self.planes.iter_mut())
            .filter(|held| held.offset < plane.offset)
            .min_by(|a, b| a.offset.total_cmp(&b.offset))
        {
            *loosest = plane;
        }
    }

    /// Adds a limit that may be broken when not all can be met.
    pub fn prefer(&mut self, plane: HalfPlane) {
        if self.len < CAPACITY && plane.offset > -self.max_speed {
            self.planes[self.len] = plane;
            self.len += 1;
        }
    }

    /// The allowed velocity nearest to `wanted`, or else the one whose worst breach is least.
    pub fn nearest(&self, wanted: Vec2) -> Vec2 {
        let planes = &self.planes[..self.len];
        match optimise(planes, self.max_speed, Objective::Near(wanted)) {
            Ok(velocity) => velocity,
            // Only rounding can make the hard limits fail.
            Err((failed, _)) if failed < self.hard => Vec2::ZERO,
            Err((failed, velocity)) => self.least_breach(failed, velocity),
        }
    }

    fn least_breach(&self, first_failed: usize, mut best: Vec2) -> Vec2 {
        let mut rivals = self.planes;
        let mut worst = 0.0;
        for (index, plane) in self.planes[..self.len]
            .iter()
            .enumerate()
            .skip(first_failed)
        {
            if plane.breach(best) <= worst {
                continue;
            }
            // Go as far into this limit as is possible while no earlier one is breached by more.
            let mut count = self.hard;
            for earlier in &self.planes[self.hard..index] {
                let normal = earlier.normal - plane.normal;
                let length = normal.length();
                if length > PARALLEL {
                    rivals[count] = HalfPlane {
                        normal: normal / length,
                        offset: (earlier.offset - plane.offset) / length,
                    };
                    count += 1;
                }
            }
            let aim = Objective::Along(plane.normal);
            best = optimise(&rivals[..count], self.max_speed, aim).unwrap_or(best);
            worst = plane.breach(best);
        }
        best
    }
}

#[derive(Clone, Copy)]
enum Objective {
    Near(Vec2),
    Along(Vec2),
}

/// Fails with the first plane that cannot be met, and the best velocity for those before it.
fn optimise(planes: &[HalfPlane], max_speed: f32, aim: Objective) -> Result<Vec2, (usize, Vec2)> {
    let mut best = match aim {
        Objective::Near(wanted) => wanted.clamp_length_max(max_speed),
        Objective::Along(direction) => direction * max_speed,
    };
    for (index, plane) in planes.iter().enumerate() {
        if plane.breach(best) > 0.0 {
            best = best_on_edge(plane, &planes[..index], max_speed, aim).ok_or((index, best))?;
        }
    }
    Ok(best)
}

fn best_on_edge(
    edge: &HalfPlane,
    others: &[HalfPlane],
    max_speed: f32,
    aim: Objective,
) -> Option<Vec2> {
    let half_chord_squared = max_speed * max_speed - edge.offset * edge.offset;
    if half_chord_squared < 0.0 {
        return None;
    }
    let (origin, along) = (edge.normal * edge.offset, edge.normal.perp());
    let mut high = half_chord_squared.sqrt();
    let mut low = -high;
    for other in others {
        let (slope, breach) = (along.dot(other.normal), other.breach(origin));
        if slope > PARALLEL {
            low = low.max(breach / slope);
        } else if slope < -PARALLEL {
            high = high.min(breach / slope);
        } else if breach > PARALLEL * max_speed {
            return None;
        }
    }
    let place = match aim {
        Objective::Near(wanted) => wanted.dot(along),
        Objective::Along(direction) => max_speed.copysign(direction.dot(along)),
    };
    (low <= high).then(|| origin + along * place.clamp(low, high))
}
