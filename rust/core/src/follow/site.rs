//! The grid as feet know it: every floor that may be stood on, however narrow.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::grid::{Dir, Frame, Ground, Node, SOLID, Stature};

/// One version of a grid, shared by all the agents on it.
#[derive(Debug)]
pub(super) struct Site {
    pub ground: Ground,
    pub frame: Frame,
    pub stature: Stature,
    /// The terrains that the grid's own costs forbid.
    pub closed: Closed,
}

/// A set of terrains that may not be entered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Closed([u64; 4]);

impl Closed {
    pub fn with(mut self, costs: impl IntoIterator<Item = (u8, f32)>) -> Self {
        for (terrain, cost) in costs.into_iter().chain([(SOLID, f32::INFINITY)]) {
            let (word, bit) = (&mut self.0[usize::from(terrain / 64)], terrain % 64);
            *word = *word & !(1 << bit) | u64::from(cost.is_infinite()) << bit;
        }
        self
    }

    fn holds(&self, terrain: u8) -> bool {
        self.0[usize::from(terrain / 64)] >> (terrain % 64) & 1 != 0
    }
}

/// A site for one agent. Points are in cell space.
#[derive(Clone, Copy)]
pub(super) struct Floors<'a> {
    pub site: &'a Site,
    pub closed: &'a Closed,
}

/// Where a straight walk ended.
pub(super) struct Walk {
    pub node: Node,
    /// The share of the way that was walked: 1 unless a wall stopped it.
    pub share: f32,
}

impl Floors<'_> {
    pub fn is_open(&self, node: Node) -> bool {
        !self.closed.holds(self.site.ground.terrain(node))
    }

    pub fn beside(&self, node: Node, side: Dir) -> Option<Node> {
        let next = self.site.ground.beside(node, side)?;
        self.is_open(next).then_some(next)
    }

    pub fn locate(&self, point: Vec3) -> Option<Node> {
        let node = self.site.ground.floor_under(point, self.site.stature)?;
        self.is_open(node).then_some(node)
    }

    /// Walks from `from`, in the cell of `node`, towards `to`.
    pub fn walk(&self, mut node: Node, from: Vec2, to: Vec2) -> Walk {
        let (line, last) = (to - from, to.floor().as_ivec2());
        let mut cell = self.site.ground.cell(node);
        while cell != last {
            let way = last.saturating_sub(cell).signum();
            let shares = ((cell + way.max(IVec2::ZERO)).as_vec2() - from) / line;
            let along_x = way.y == 0 || (way.x != 0 && shares.x <= shares.y);
            let (axis, share) = if along_x {
                (IVec2::X, shares.x)
            } else {
                (IVec2::Y, shares.y)
            };
            let Some(next) = self.beside(node, Dir::towards(way * axis)) else {
                let share = if share > 0.0 { share.min(0.999) } else { 0.0 };
                return Walk { node, share };
            };
            (node, cell) = (next, cell + way * axis);
        }
        Walk { node, share: 1.0 }
    }

    /// The point of the cell of `node` nearest to `point`, on a floor that slopes to meet its
    /// neighbours.
    pub fn settle(&self, node: Node, point: Vec2) -> Vec3 {
        let ground = &self.site.ground;
        let centre = ground.cell(node).as_vec2() + 0.5;
        // Far enough inside that rounding, on the way to the world and back, keeps it there.
        let inside = 0.499 - (centre.abs().max_element() * 4.0 * f32::EPSILON).min(0.25);
        let mut offset = (point - centre).clamp(Vec2::splat(-0.5), Vec2::splat(0.5));
        let own = ground.height(node);
        if !ground.has_heights() && offset.abs().max_element() <= inside {
            return Vec3::new(point.x, own, point.y);
        }
        let sides = [0, 1].map(|axis| Dir::STRAIGHT[axis + if offset[axis] < 0.0 { 2 } else { 0 }]);
        let beside = sides.map(|side| self.beside(node, side));
        for axis in (0..2).filter(|&axis| beside[axis].is_none()) {
            offset[axis] = offset[axis].clamp(-inside, inside);
        }

        // Cells that meet agree on the height of their edge and of their corner, so feet never jump.
        let across = [0, 1]
            .into_iter()
            .find_map(|axis| self.beside(beside[axis]?, sides[1 - axis]));
        let round = [0, 1]
            .map(|axis| beside[axis].or_else(|| self.beside(across?, sides[1 - axis].reversed())));
        let rise = |node: Node| ground.height(node) - own;
        let (sum, count) = [round[0], round[1], across]
            .into_iter()
            .flatten()
            .fold((0.0, 1.0), |(sum, count), node| {
                (sum + rise(node), count + 1.0)
            });
        let [edge_x, edge_z] = beside.map(|node| node.map_or(0.0, rise) / 2.0);
        let Vec2 { x, y: z } = offset.abs() * 2.0;
        let height = own + edge_x * x * (1.0 - z) + edge_z * z * (1.0 - x) + sum / count * x * z;
        Vec3::new(centre.x + offset.x, height, centre.y + offset.y)
    }

    /// The middle of the nearest open cell at about the height of `point`. The way to it was clear
    /// `before` the point was buried, so it never leads through an older wall.
    pub fn way_out(&self, point: Vec3, before: Option<Floors>) -> Option<Vec3> {
        let before = before.and_then(|floors| Some((floors, floors.locate(point)?)));
        const FURTHEST: i32 = 16;
        let (ground, here) = (&self.site.ground, point.xz());
        let mut best: Option<(f32, Vec3)> = None;
        for ring in 1..=FURTHEST {
            if best.is_some_and(|(distance, _)| distance < ring as f32 - 0.5) {
                break;
            }
            for (along, side) in (-ring..ring).flat_map(|along| Dir::STRAIGHT.map(|s| (along, s))) {
                let offset = side.offset() * ring + side.offset().perp() * along;
                let centre = here.floor() + offset.as_vec2() + 0.5;
                let distance = centre.distance(here);
                if best.is_none_or(|(nearest, _)| distance < nearest)
                    && let Some(node) = self.locate(Vec3::new(centre.x, point.y, centre.y))
                    && self.site.stature.stands_on(ground.height(node), point.y)
                    && before
                        .is_none_or(|(floors, node)| floors.walk(node, here, centre).share == 1.0)
                {
                    best = Some((distance, Vec3::new(centre.x, ground.height(node), centre.y)));
                }
            }
        }
        best.map(|(_, point)| point)
    }
}
