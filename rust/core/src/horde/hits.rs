//! Finds members by place, for a game's hits.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Horde;
use super::roster::MemberId;
use crate::bake::bounds_after;
use crate::ordering::OrderBy;

impl Horde {
    /// Those whose positions are within `radius` of `centre`, in the order of their ids.
    pub fn in_sphere(&self, centre: Vec3, radius: f32) -> Vec<MemberId> {
        let is_inside = |feet: Vec3, _| (feet.distance(centre) <= radius).then_some(0.0);
        self.hits([centre - radius, centre + radius], is_inside)
    }

    /// Those whose positions are in the box between two corners, in the order of their ids.
    pub fn in_box(&self, [low, high]: [Vec3; 2]) -> Vec<MemberId> {
        self.hits([low, high], |feet, _| {
            (feet.cmpge(low) & feet.cmple(high)).all().then_some(0.0)
        })
    }

    /// Those that a ball of `thickness` in radius touches on its way, the first it meets first. A
    /// member is an upright cylinder of `height`.
    pub fn along_ray(&self, [from, to]: [Vec3; 2], thickness: f32, height: f32) -> Vec<MemberId> {
        let (line, rise) = ((to - from).xz(), to.y - from.y);
        let entry = |feet: Vec3, radius: f32| {
            let level = shares_in_disc((from - feet).xz(), line, radius + thickness)?;
            let [below, above] = [
                feet.y - thickness - from.y,
                feet.y + height + thickness - from.y,
            ];
            let upright = match rise == 0.0 {
                true => (below <= 0.0 && above >= 0.0).then_some([0.0, 1.0])?,
                false => [
                    (below / rise).min(above / rise),
                    (below / rise).max(above / rise),
                ],
            };
            let first = level[0].max(upright[0]).max(0.0);
            (first <= level[1].min(upright[1]).min(1.0)).then_some(first)
        };
        self.hits([from.min(to) - thickness, from.max(to) + thickness], entry)
    }

    /// Of those that may reach into a box, the ones that `rank` ranks by position and radius.
    fn hits(&self, corners: [Vec3; 2], rank: impl Fn(Vec3, f32) -> Option<f32>) -> Vec<MemberId> {
        let far = Vec3::splat(1e12);
        let corners = corners.map(|corner| corner.clamp(-far, far));
        let bounds = bounds_after(self.plane.from_world, corners).map(|corner| corner.xz());
        let mut hits = Vec::new();
        let mut test = |id, is_unindexed| {
            if let Some(member) = self
                .roster
                .get(id)
                .filter(|member| member.is_unindexed == is_unindexed)
            {
                let feet = self.plane.to_world.transform_point3(member.feet);
                hits.extend(rank(feet, member.radius).map(|rank| (rank, id)));
            }
        };
        self.index.each_in(bounds, |id| test(id, false));
        self.unindexed.iter().for_each(|&id| test(id, true));
        hits.order_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        hits.into_iter().map(|(_, id)| id).collect()
    }
}

/// The shares of `line` between which a point that starts at `offset` from a disc's centre is in it.
fn shares_in_disc(offset: Vec2, line: Vec2, radius: f32) -> Option<[f32; 2]> {
    let Some(way) = line.try_normalize() else {
        return (offset.length() <= radius).then_some([0.0, 1.0]);
    };
    let (nearest, half_squared) = (
        -offset.dot(way),
        radius * radius - offset.perp_dot(way).powi(2),
    );
    (half_squared >= 0.0)
        .then(|| [-1.0, 1.0].map(|side| (nearest + side * half_squared.sqrt()) / line.length()))
}
