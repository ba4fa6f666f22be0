//! Levels made of turned boxes, whose true distances are easy to work out.

use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, Vec3Swizzles};
use gridwalk::bake::{Collider, Level, Settings, Shape, Walker};
use gridwalk::grid::{Frame, Grid, Ground, Rect};

/// An upright box.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub centre: Vec2,
    pub half_size: Vec2,
    /// The direction of its own x axis.
    pub turn: Vec2,
    pub heights: [f32; 2],
}

impl Block {
    /// From `min` to `max`, and three units tall.
    pub fn wall(min: [f32; 2], max: [f32; 2]) -> Self {
        let (min, max) = (Vec2::from(min), Vec2::from(max));
        Self {
            centre: min.midpoint(max),
            half_size: (max - min) / 2.0,
            turn: Vec2::X,
            heights: [0.0, 3.0],
        }
    }

    pub fn between(self, bottom: f32, top: f32) -> Self {
        Self {
            heights: [bottom, top],
            ..self
        }
    }

    pub fn placed(self, pose: Pose) -> Self {
        Self {
            centre: pose.at(self.centre.x, 0.0, self.centre.y).xz(),
            turn: pose.turn.rotate(self.turn),
            ..self
        }
    }

    /// Seen from above; zero inside.
    pub fn distance_to(&self, point: Vec2) -> f32 {
        let offset = point - self.centre;
        let own = Vec2::new(self.turn.dot(offset), self.turn.perp_dot(offset));
        (own.abs() - self.half_size).max(Vec2::ZERO).length()
    }

    /// For a 2D grid when `is_flat`.
    pub fn collider(&self, is_flat: bool) -> Collider {
        let [bottom, top] = if is_flat { [0.0; 2] } else { self.heights };
        let Vec2 { x, y: z } = self.half_size;
        let shape = match is_flat {
            true => Shape::Polygon([[x, z], [-x, z], [-x, -z], [x, -z]].map(Vec2::from).into()),
            false => Shape::Box {
                half_size: Vec3::new(x, (top - bottom) / 2.0, z),
            },
        };
        let place = Vec3::new(self.centre.x, bottom.midpoint(top), self.centre.y);
        let turn = Quat::from_rotation_y(-self.turn.to_angle());
        Collider::new(shape, Affine3A::from_rotation_translation(turn, place))
    }
}

/// Where a scene stands on the grid.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub offset: Vec2,
    pub turn: Vec2,
}

impl Pose {
    /// One in four is along the grid, where walls and the edges of cells coincide most.
    pub fn random(random: &mut fastrand::Rng) -> Self {
        let offset = Vec2::new(random.f32(), random.f32());
        match random.u8(..8) {
            0 => Self {
                offset: (offset * 4.0).round() / 4.0,
                turn: Vec2::X,
            },
            1 => Self {
                offset,
                turn: Vec2::Y,
            },
            _ => Self {
                offset,
                turn: Vec2::from_angle(random.f32() * std::f32::consts::TAU),
            },
        }
    }

    pub fn at(self, x: f32, y: f32, z: f32) -> Vec3 {
        let at = self.offset + self.turn.rotate(Vec2::new(x, z));
        Vec3::new(at.x, y, at.y)
    }
}

/// For a square that reaches `half_side` units from the origin.
pub fn settings(half_side: f32, cell: f32, is_flat: bool) -> Settings {
    let cells = (half_side / cell).ceil() as i32;
    Settings {
        frame: Frame::square(Affine3A::IDENTITY, cell).unwrap(),
        region: Rect::new(IVec2::splat(-cells), IVec2::splat(2 * cells)),
        walker: (!is_flat).then(Walker::default),
        exact_walls: true,
    }
}

pub fn bake_over(ground: &mut Ground, colliders: &[Collider], settings: Settings, rect: Rect) {
    let level = Level::new(colliders, settings, rect);
    for tile in settings
        .bands(rect)
        .into_iter()
        .flat_map(|band| level.bake(band))
    {
        tile.write_to(ground).unwrap();
    }
    for band in settings.bands(settings.link_anchors(rect)) {
        level
            .links(band)
            .for_each(|patch| ground.write_links(&patch));
    }
}

pub fn grid_of(colliders: &[Collider], settings: Settings) -> Grid {
    let mut ground = settings.empty_ground().unwrap();
    bake_over(&mut ground, colliders, settings, settings.region);
    let mut grid = Grid::default();
    grid.set_frame(settings.frame);
    if let Some(walker) = settings.walker {
        grid.set_stature(walker.stature(&settings.frame));
    }
    grid.set_ground(ground);
    grid
}

pub fn baked(blocks: &[Block], settings: Settings) -> Grid {
    let collider = |block: &Block| block.collider(settings.walker.is_none());
    grid_of(&blocks.iter().map(collider).collect::<Vec<_>>(), settings)
}

/// From `point` to the nearest of `blocks`.
pub fn room_at(blocks: &[Block], point: Vec2) -> f32 {
    blocks
        .iter()
        .map(|block| block.distance_to(point))
        .fold(f32::MAX, f32::min)
}

/// The least of that along a path, sampled `step` apart.
pub fn room_along(blocks: &[Block], points: &[Vec3], step: f32) -> f32 {
    let samples = points.windows(2).flat_map(|leg| {
        let count = (leg[0].distance(leg[1]) / step) as u32 + 1;
        (0..=count).map(move |sample| leg[0].lerp(leg[1], sample as f32 / count as f32))
    });
    samples
        .map(|point| room_at(blocks, point.xz()))
        .fold(f32::MAX, f32::min)
}
