//! A horde in a world, and measures of how it moves.

use std::collections::{BTreeMap, HashMap};

use glam::{Vec2, Vec3, Vec3Swizzles};
use gridwalk::World;
use gridwalk::avoid::Disc;
use gridwalk::follow::Outcome;
use gridwalk::grid::Grid;
use gridwalk::horde::{Horde, HordeId, HordeSettings, MemberId};
use gridwalk::pool::Pool;

pub const DELTA: f32 = 1.0 / 60.0;
/// The name of what [`Stage::chase`] chases.
const PLAYER: u64 = 7;

pub struct Stage {
    pub world: World,
    pub pool: Pool,
    pub id: HordeId,
    /// A body that every member avoids.
    pub player: Option<Disc>,
    pub outcomes: BTreeMap<MemberId, Vec<Outcome>>,
}

pub fn flat(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

/// `count` points, `gap` apart and a little out of line, in a square around `centre`.
pub fn block_of(count: usize, centre: Vec3, gap: f32) -> Vec<Vec3> {
    let (side, mut random) = (count.isqrt() + 1, fastrand::Rng::with_seed(count as u64));
    let mut along = |place: usize| (place as f32 - side as f32 / 2.0 + random.f32() * 0.2) * gap;
    Vec::from_iter((0..count).map(|index| centre + flat(along(index % side), along(index / side))))
}

impl Stage {
    pub fn new(grid: Grid, radius: f32) -> Self {
        let mut world = World {
            grid,
            skips_tables: true,
            ..World::default()
        };
        let settings = HordeSettings {
            radius,
            ..HordeSettings::default()
        };
        Self {
            id: world.hordes.add(Horde::new(settings).unwrap()),
            world,
            pool: Pool::new(0),
            player: None,
            outcomes: BTreeMap::new(),
        }
    }

    pub fn horde(&mut self) -> &mut Horde {
        self.world.hordes.get_mut(self.id).unwrap()
    }

    pub fn send(&mut self, points: &[Vec3], goal: Vec3) -> Vec<MemberId> {
        let ids = self.horde().add(points).unwrap();
        assert_eq!(self.horde().move_to(&ids, goal), Ok(0));
        ids
    }

    /// After a player who stands at `feet`.
    pub fn chase(&mut self, points: &[Vec3], feet: Vec3) -> Vec<MemberId> {
        self.player = Some(Disc {
            feet,
            velocity: Vec2::ZERO,
            radius: 0.4,
            height: 2.0,
            layers: 1,
            mask: 0,
            priority: 0.0,
        });
        let ids = self.horde().add(points).unwrap();
        assert_eq!(self.horde().chase(&ids, PLAYER, feet), Ok(0));
        ids
    }

    pub fn tick(&mut self) {
        let player = self.player;
        self.world.crowd.passers_by.splice(.., player);
        self.horde().observe_targets(|_| Some(player?.feet));
        self.world.tick(&self.pool, DELTA);
        while let Some((outcome, ids)) = self.horde().take_finished() {
            ids.into_iter()
                .for_each(|id| self.outcomes.entry(id).or_default().push(outcome));
        }
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / DELTA) as u32).for_each(|_| self.tick());
    }

    /// In the order of their slots.
    pub fn positions(&mut self) -> Vec<Vec3> {
        let horde = self.horde();
        Vec::from_iter(horde.ids().map(|id| horde.position(id).unwrap()))
    }

    /// How many have had one order, which ended so.
    pub fn count(&self, outcome: Outcome) -> usize {
        self.outcomes
            .values()
            .filter(|all| all[..] == [outcome])
            .count()
    }

    /// Each member's positions in the next `seconds`. `before_tick` gets the time.
    pub fn tracks(
        &mut self,
        seconds: f32,
        mut before_tick: impl FnMut(&mut Self, f32),
    ) -> Vec<Vec<Vec3>> {
        let mut tracks = vec![Vec::new(); self.horde().len()];
        for tick in 0..(seconds / DELTA) as u32 {
            before_tick(self, tick as f32 * DELTA);
            self.tick();
            tracks
                .iter_mut()
                .zip(self.positions())
                .for_each(|(track, at)| track.push(at));
        }
        tracks
    }
}

/// For each of `points`, how far the nearest other overlaps it, in radii.
pub fn overlaps(points: &[Vec3], radius: f32) -> Vec<f32> {
    let bucket = |point: &Vec3| (point / (2.0 * radius)).xz().floor().as_ivec2();
    let mut buckets = HashMap::<_, Vec<_>>::new();
    for (index, point) in points.iter().enumerate() {
        buckets.entry(bucket(point)).or_default().push(index);
    }
    let overlap = |(own, point): (usize, &Vec3)| {
        let around = gridwalk::grid::Rect::of_cell(bucket(point))
            .grown(1)
            .cells();
        let near = around
            .filter_map(|at| buckets.get(&at))
            .flatten()
            .filter(|&&other| other != own);
        near.map(|&other| 2.0 - points[other].distance(*point) / radius)
            .fold(0.0, f32::max)
    };
    points.iter().enumerate().map(overlap).collect()
}

/// How often a second a track turns back: by over 90 degrees between two moves that are each fast
/// enough to see, at `least_speed`.
pub fn reversals(track: &[Vec3], least_speed: f32) -> f32 {
    let moves = track.windows(2).map(|pair| (pair[1] - pair[0]).xz());
    let moves = Vec::from_iter(moves.filter(|step| step.length() > least_speed * DELTA));
    let turns = moves.windows(2).filter(|pair| pair[0].dot(pair[1]) < 0.0);
    turns.count() as f32 / (track.len() as f32 * DELTA)
}
