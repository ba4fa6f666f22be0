//! Writes the members as instances for a renderer, each in the place of its slot.

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec4};

use super::Horde;
use super::member::Member;
use super::plane::lift;
use crate::pool::Pool;

const BATCH: usize = 2048;
/// A member's memory is asked for this many slots before it is read.
const SLOTS_AHEAD: usize = 16;

/// How an instance's transform is written: as rows, each ending with the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimensions {
    /// Two rows of four, for the world's x and z. The instance's +x is its front.
    Two,
    /// Three rows of four. The instance's front is -z, or +z if this says so.
    Three {
        /// As imported models face.
        faces_plus_z: bool,
    },
}

/// An instance is a transform, a colour, and four numbers for a shader: its speed,
/// its phase from 0 to 1, a fixed random number from 0 to 1, and the x of its heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InstanceFormat {
    /// Of the transform.
    pub dimensions: Dimensions,
    /// Into the space that the instances are drawn in.
    pub from_world: Affine3A,
}

impl InstanceFormat {
    /// How many numbers one instance has.
    pub fn stride(&self) -> usize {
        let rows = if self.dimensions == Dimensions::Two {
            2
        } else {
            3
        };
        4 * (rows + 2)
    }
}

impl Horde {
    /// How many instances it needs. Those of vacant slots have no size.
    pub fn slot_count(&self) -> usize {
        self.roster.slot_count()
    }

    /// Fills `numbers` with members that are `fraction` of the way through their last tick.
    pub fn write_instances(
        &self,
        pool: &Pool,
        format: &InstanceFormat,
        fraction: f32,
        numbers: &mut [f32],
    ) {
        let (stride, place) = (format.stride(), format.from_world * self.plane.to_world);
        let per_second = self.delta.max(crate::SHORTEST_TICK).recip();
        let count = numbers.len().min(self.slot_count() * stride);
        pool.for_each_batch(&mut numbers[..count], BATCH * stride, |first, numbers| {
            for (slot, numbers) in (first / stride..).zip(numbers.chunks_exact_mut(stride)) {
                self.roster.prefetch_slot(slot + SLOTS_AHEAD);
                let (rows, _) = numbers.as_chunks_mut::<4>();
                let Some(member) = self.roster.in_slot(slot) else {
                    rows.fill([0.0; 4]);
                    continue;
                };
                let origin =
                    place.transform_point3a(member.last_feet.lerp(member.feet, fraction).into());
                let way = place.transform_vector3a(lift(member.heading.way(), 0.0).into());
                let rest = self.write_transform(member, format.dimensions, origin, way, rows);
                rest[0] = (Vec4::from_array(self.roster.traits(member.id).colour.map(f32::from))
                    * (1.0 / 255.0))
                    .to_array();
                let walked = member.velocity.length();
                let phase = f32::from(member.phase) / 65_536.0 + 1.0
                    - walked / per_second * (1.0 - fraction) / self.settings.stride;
                rest[1] = [
                    walked,
                    (phase - (phase as u32) as f32).max(0.0),
                    member.id.random(),
                    way.x,
                ];
            }
        });
    }

    /// Returns the rows after it.
    #[inline]
    fn write_transform<'a>(
        &self,
        member: &Member,
        dimensions: Dimensions,
        origin: Vec3A,
        way: Vec3A,
        rows: &'a mut [[f32; 4]],
    ) -> &'a mut [[f32; 4]] {
        let scale = member.radius / self.settings.radius;
        let front = Some(Vec2::new(way.x, way.z)).filter(|_| self.settings.turn_speed > 0.0);
        let front = front.and_then(Vec2::try_normalize);
        match dimensions {
            Dimensions::Two => {
                let Vec2 { x, y } = front.unwrap_or(Vec2::X) * scale;
                rows[..2].copy_from_slice(&[[x, -y, 0.0, origin.x], [y, x, 0.0, origin.z]]);
                &mut rows[2..]
            }
            Dimensions::Three { faces_plus_z } => {
                let back = front.map_or(Vec2::Y, |front| if faces_plus_z { front } else { -front });
                let Vec2 { x, y: z } = back * scale;
                rows[..3].copy_from_slice(&[
                    [z, 0.0, x, origin.x],
                    [0.0, scale, 0.0, origin.y],
                    [-x, 0.0, z, origin.z],
                ]);
                &mut rows[3..]
            }
        }
    }

    /// A box in the world around every member's position, and the most that any is scaled up.
    pub fn bounds(&self) -> Option<([Vec3; 2], f32)> {
        let indexed = self
            .index
            .0
            .iter()
            .filter(|buckets| !buckets.entries.is_empty());
        let indexed = indexed.map(|buckets| (buckets.bounds, buckets.heights, buckets.widest));
        let unindexed = self.unindexed.iter().filter_map(|&id| self.roster.get(id));
        let unindexed =
            unindexed.map(|member| ([member.at(); 2], [member.feet.y; 2], member.radius));
        let boxes = indexed
            .chain(unindexed)
            .map(|([low, high], [bottom, top], radius)| {
                ([lift(low, bottom), lift(high, top)], radius)
            });
        let (corners, widest) = boxes.reduce(|(a, a_radius), (b, b_radius)| {
            ([a[0].min(b[0]), a[1].max(b[1])], a_radius.max(b_radius))
        })?;
        Some((
            crate::bake::bounds_after(self.plane.to_world, corners),
            widest / self.settings.radius,
        ))
    }
}
