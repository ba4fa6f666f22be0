//! What members can see of each other, sorted into square buckets. The buckets wrap around, so that
//! their number follows that of the members and not the size of the world.

use glam::{I8Vec2, IVec2, Vec2, Vec3A};

use super::member::{Activity, Member};
use super::roster::{MemberId, reserve_little};
use std::ops::Range;

/// The side of a bucket, in the largest radius: two bodies and the gap at which they slow.
const BUCKET_RADII: f32 = 2.0 + super::spacing::BRAKING_GAP;
/// Those wider than this many mean radii have buckets of their own, or all would be large.
const LARGE: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stance {
    #[default]
    Walking,
    Squeezing,
    Standing,
    /// It is in nobody's way.
    Absent,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Neighbour {
    pub at: Vec2,
    pub radius: f32,
    pub height: f32,
    /// In 127ths.
    pub way: I8Vec2,
    pub rank: f32,
    pub group: u32,
    pub id: MemberId,
    pub stance: Stance,
    pub side: i8,
}

impl Neighbour {
    #[inline]
    pub fn way(&self) -> Vec2 {
        self.way.as_vec2() * (1.0 / 127.0)
    }

    #[inline]
    pub fn of(member: &Member) -> Self {
        Self {
            at: member.at(),
            radius: member.radius,
            height: member.feet.y,
            way: (member.way * 127.0).as_i8vec2(),
            rank: member.rank,
            group: member.group,
            id: member.id,
            side: member.side,
            stance: match member.activity {
                Activity::CrossingLink | Activity::OffGrid => Stance::Absent,
                Activity::Idle | Activity::Packed => Stance::Standing,
                Activity::Moving if member.impatience > 0.0 => Stance::Squeezing,
                Activity::Moving => Stance::Walking,
            },
        }
    }
}

#[derive(Default)]
pub(super) struct Buckets {
    per_unit: f32,
    /// How many there are along each axis: powers of two.
    counts: IVec2,
    starts: Vec<u32>,
    pub entries: Vec<Neighbour>,
    pub widest: f32,
    /// Of the entries' centres.
    pub bounds: [Vec2; 2],
    pub heights: [f32; 2],
}

impl Buckets {
    /// `entries` gives `count` neighbours, of which none is wider than `widest`.
    pub fn rebuild(
        &mut self,
        count: usize,
        widest: f32,
        entries: impl Iterator<Item = Neighbour> + Clone,
    ) {
        let bits = count.next_power_of_two().ilog2();
        self.counts = IVec2::new(1 << bits.div_ceil(2), 1 << (bits / 2));
        (self.widest, self.per_unit) = (widest, (widest * BUCKET_RADII).max(1e-6).recip());
        self.starts.clear();
        self.starts.resize((1 << bits) + 1, 0);
        let [mut low, mut high] = [Vec3A::MAX, Vec3A::MIN];
        for entry in entries.clone() {
            let bucket = self.number(self.bucket_at(entry.at));
            self.starts[bucket] += 1;
            let feet = entry.at.extend(entry.height).into();
            (low, high) = (low.min(feet), high.max(feet));
        }
        (self.bounds, self.heights) = ([low.truncate(), high.truncate()], [low.z, high.z]);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        let more = count.saturating_sub(self.entries.len());
        reserve_little(&mut self.entries, more);
        self.entries.resize(count, Neighbour::default());
        for entry in entries {
            let bucket = self.number(self.bucket_at(entry.at));
            self.starts[bucket] -= 1;
            self.entries[self.starts[bucket] as usize] = entry;
        }
    }

    /// Calls `visit` with runs of entries that include, once each, all whose centres are in a box.
    /// It is also told how many buckets a run spans.
    #[inline(always)]
    pub fn each_run(&self, [low, high]: [Vec2; 2], mut visit: impl FnMut(Range<usize>, usize)) {
        let (low, high) = (low.max(self.bounds[0]), high.min(self.bounds[1]));
        if self.entries.is_empty() || low.cmpgt(high).any() {
            return;
        }
        let first = self.bucket_at(low);
        let size = self
            .bucket_at(high)
            .saturating_sub(first)
            .min(self.counts - 1)
            + 1;
        let column = (first.x & (self.counts.x - 1)) as usize;
        let (columns, width) = (size.x as usize, self.counts.x as usize);
        for row in 0..size.y {
            let row = self.number(IVec2::new(0, first.y.wrapping_add(row)));
            let start = |column: usize| self.starts[row + column] as usize;
            let mut span = (column, (column + columns).min(width));
            // A run that wraps comes in two.
            loop {
                visit(start(span.0)..start(span.1), columns);
                if span.0 == 0 || column + columns <= width {
                    break;
                }
                span = (0, column + columns - width);
            }
        }
    }

    /// Casting rounds towards zero, so the buckets on the axes are twice as wide. That is harmless.
    #[inline(always)]
    fn bucket_at(&self, point: Vec2) -> IVec2 {
        (point * self.per_unit).as_ivec2()
    }

    #[inline(always)]
    fn number(&self, bucket: IVec2) -> usize {
        let wrapped = bucket & (self.counts - 1);
        (wrapped.y * self.counts.x + wrapped.x) as usize
    }
}

/// The members of one horde as they were at the end of its last tick: the usual ones, then the large.
#[derive(Default)]
pub(super) struct Index(pub [Buckets; 2]);

impl Index {
    /// `radius` is the one that all members have, if that is known.
    pub fn rebuild(&mut self, members: &[Member], radius: Option<f32>) {
        let [usual, large] = &mut self.0;
        let all = members.iter().map(Neighbour::of);
        if let Some(radius) = radius {
            usual.rebuild(members.len(), radius, all);
            return large.rebuild(0, 0.0, std::iter::empty());
        }
        let radii = members.iter().map(|member| member.radius);
        let limit = LARGE * radii.clone().sum::<f32>() / members.len() as f32;
        let mut kinds = [(0, 0.0); 2];
        for radius in radii {
            let (count, widest) = &mut kinds[usize::from(radius > limit)];
            (*count, *widest) = (*count + 1, radius.max(*widest));
        }
        for (buckets, is_large) in [(usual, false), (large, true)] {
            let (count, widest) = kinds[usize::from(is_large)];
            let own = all
                .clone()
                .filter(|entry| (entry.radius > limit) == is_large);
            buckets.rebuild(count, widest, own.take(count));
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = MemberId> {
        self.0
            .iter()
            .flat_map(|buckets| &buckets.entries)
            .map(|entry| entry.id)
    }

    /// Visits those who may reach into a box.
    pub fn each_in(&self, [low, high]: [Vec2; 2], mut visit: impl FnMut(MemberId)) {
        for buckets in &self.0 {
            let (low, high) = (low - buckets.widest, high + buckets.widest);
            buckets.each_run([low, high], |run, _| {
                let inside = buckets.entries[run]
                    .iter()
                    .filter(|entry| (entry.at.cmpge(low) & entry.at.cmple(high)).all());
                inside.for_each(|entry| visit(entry.id));
            });
        }
    }

    pub fn bytes(&self) -> usize {
        let bytes = |buckets: &Buckets| {
            buckets.entries.capacity() * size_of::<Neighbour>()
                + buckets.starts.capacity() * size_of::<u32>()
        };
        self.0.iter().map(bytes).sum()
    }
}
