//! Random levels, sane and not. `fixtures/seeds.rs` tells how to run them for longer.

use fastrand::Rng;
use glam::{Affine3A, EulerRot, IVec2, Quat, Vec2, Vec3};
use gridwalk::bake::{Collider, Hull, JumpLimits, Settings, Shape, Walker, bounds_in, stamp};
use gridwalk::data::{Bake, Origin, Saved};
use gridwalk::grid::{Effect, Frame, MAX_FLOORS, NO_FLOOR, Rect, SIDES};
use gridwalk_checks::blocks::bake_over;

use crate::scene::{Baked, block};

#[path = "../fixtures/seeds.rs"]
mod seeds;

struct Dice {
    random: Rng,
    /// Of a thousand numbers, how many are extreme.
    wildness: u32,
}

impl Dice {
    fn number(&mut self, low: f32, high: f32) -> f32 {
        const WILD: [f32; 9] = [
            f32::NAN,
            f32::INFINITY,
            f32::MAX,
            1e30,
            2147483648.0,
            1e7,
            1e-20,
            1e-44,
            0.0,
        ];
        if self.random.u32(..1000) < self.wildness {
            return WILD[self.random.usize(..WILD.len())] * [1.0, -1.0][self.random.usize(..2)];
        }
        let value = low + self.random.f32() * (high - low);
        // Edges and centres are where the special cases are.
        if self.random.bool() {
            (value * 2.0).round() / 2.0
        } else {
            value
        }
    }

    fn vector(&mut self, low: f32, high: f32) -> Vec3 {
        [(); 3].map(|()| self.number(low, high)).into()
    }

    fn many<T>(&mut self, most: usize, mut one: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.random.usize(..=most)).map(|_| one(self)).collect()
    }

    fn transform(&mut self, reach: f32) -> Affine3A {
        let turn = self.vector(0.0, 6.3);
        let turn = match self.random.u8(..3) {
            0 => Quat::IDENTITY,
            1 => Quat::from_rotation_y(turn.x),
            _ => Quat::from_euler(EulerRot::YXZ, turn.x, turn.y, turn.z),
        };
        let scale = if self.random.u8(..4) == 0 {
            self.vector(-2.0, 2.0)
        } else {
            Vec3::ONE
        };
        let place = self.vector(-reach, reach) * Vec3::new(1.0, 0.25, 1.0);
        Affine3A::from_scale_rotation_translation(scale, turn, place)
    }

    fn shape(&mut self) -> Shape {
        let (radius, half) = (self.number(0.0, 3.0), self.number(0.0, 3.0));
        let points = self.many(24, |dice| dice.vector(-4.0, 4.0));
        let flat = points
            .iter()
            .map(|point| Vec2::new(point.x, point.z))
            .collect();
        match self.random.u8(..13) {
            0 => Shape::Capsule {
                radius,
                half_shaft: half,
            },
            1 => Shape::Cylinder {
                radius,
                half_height: half,
            },
            2 => Shape::Convex(Hull::new(points)),
            3 => Shape::Mesh {
                corners: points,
                two_sided: self.random.bool(),
            },
            4 => Shape::HeightMap {
                width: self.random.usize(..14),
                heights: self.many(150, |dice| dice.number(0.0, 1.0)),
            },
            5 => Shape::HalfSpace {
                normal: self.vector(-1.0, 1.0),
                distance: -half * 4.0,
            },
            6 => Shape::Polygon(flat),
            7 => Shape::Segments(flat),
            8 => Shape::Stadium {
                radius,
                half_shaft: half,
            },
            _ => Shape::Box {
                half_size: self.vector(0.0, 4.0),
            },
        }
    }

    fn settings(&mut self) -> Settings {
        let node = if self.random.bool() {
            self.transform(2.0)
        } else {
            Affine3A::IDENTITY
        };
        let corner = self.vector(-14.0, 0.0).as_ivec3();
        let size = IVec2::new(self.random.i32(0..26), self.random.i32(0..26));
        let walker = Walker {
            height: self.number(0.0, 3.0),
            max_step: self.number(0.0, 1.0),
            max_slope: self.number(0.0, 90.0),
            above: self.number(0.0, 20.0),
            below: self.number(0.0, 20.0),
            ..Walker::default()
        };
        Settings {
            frame: Frame::square(node, self.number(0.3, 2.0)).unwrap_or_default(),
            region: Rect::new(IVec2::new(corner.x, corner.z), size),
            walker: (self.random.u8(..5) > 0).then_some(walker),
            exact_walls: true,
        }
    }
}

fn assert_well_formed(baked: &Baked) {
    for (&cell, floors) in &baked.0 {
        assert!(floors.len() <= MAX_FLOORS);
        assert!(
            floors.is_sorted_by(|a, b| a.height < b.height),
            "{floors:?}"
        );
        for (index, floor) in floors.iter().enumerate() {
            assert!(floor.height.is_finite());
            for side in (0..4).filter(|&side| floor.sides[side] != NO_FLOOR) {
                let next = &baked.0[&(cell + SIDES[side])][usize::from(floor.sides[side])];
                assert_eq!(usize::from(next.sides[side ^ 2]), index);
            }
        }
    }
}

fn try_level(seed: u64) {
    let mut dice = Dice {
        random: Rng::with_seed(seed),
        wildness: [0, 0, 5, 60][seed as usize % 4],
    };
    let settings = dice.settings();
    let mut level = dice.many(12, |dice| Collider::new(dice.shape(), dice.transform(10.0)));
    if settings.walker.is_some() {
        level.push(block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]));
    }
    let whole = Baked::new(&level, settings);
    assert_eq!(whole.0.len() as u64, settings.region.area());
    assert_well_formed(&whole);

    dice.random.shuffle(&mut level);
    let offset = IVec2::new(dice.random.i32(0..20), dice.random.i32(0..20));
    let rect = Rect::new(settings.region.min.saturating_add(offset), IVec2::splat(6));
    let part = Baked::part(&level, settings, rect);
    // Absurd numbers must be safe, but are too coarse to repeat exactly.
    for (cell, floors) in part.0.iter().filter(|_| dice.wildness == 0) {
        assert_eq!(floors, &whole.0[cell], "{cell} differs when baked apart");
    }

    let area = |terrain| Effect::Area {
        terrain,
        priority: 0,
    };
    let effect = [Effect::Obstacle, area(0), area(2)][seed as usize % 3];
    for footprint in level
        .iter()
        .filter_map(|collider| stamp(collider, &settings, effect))
    {
        assert_eq!(footprint.reach.len() as u64, footprint.rect.area());
        assert!(!footprint.reach.as_flattened().iter().any(|h| h.is_nan()));
    }
    assert!(bounds_in(&level, &settings.frame).is_none_or(|[min, max]| min.cmple(max).all()));
}

#[test]
fn any_level_bakes_well_formed_and_a_part_equals_the_whole() {
    seeds::run(400, try_level);
}

#[test]
fn any_level_and_limits_give_links_that_can_be_saved() {
    seeds::run(150, |seed| {
        let mut dice = Dice {
            random: Rng::with_seed(seed),
            wildness: [0, 0, 5, 60][seed as usize % 4],
        };
        let mut settings = dice.settings();
        let mut level = dice.many(12, |dice| Collider::new(dice.shape(), dice.transform(10.0)));
        level.push(block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]));
        settings.walker.get_or_insert_default().jumps = JumpLimits {
            drop: dice.number(0.0, 8.0),
            height: dice.number(0.0, 3.0),
            distance: dice.number(0.0, 4.0),
            radius: dice.number(0.1, 1.0),
        };
        let Ok(mut ground) = settings.empty_ground() else {
            return;
        };
        bake_over(&mut ground, &level, settings, settings.region);
        let (links, origin) = (
            ground.links().clone(),
            Origin {
                cell_size: 1.0,
                ..Origin::default()
            },
        );
        let saved = Saved {
            bake: Some(Bake {
                ground: ground.without_exact_walls(),
                origin,
            }),
            ..Saved::default()
        };
        let loaded = Saved::decode(&saved.encode().unwrap()).unwrap();
        assert_eq!(loaded.bake.unwrap().ground.links(), &links);
    });
}

#[test]
fn an_endless_walker_and_an_endless_shape_make_no_nan() {
    try_level(2_000_025_651);
    try_level(3_000_034_615);
}

#[test]
fn floors_too_high_to_tell_apart_are_one() {
    try_level(2_400_014_023);
}
