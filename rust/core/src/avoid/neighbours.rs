//! Finds the nearest discs on a spatial grid.

use glam::{IVec2, Vec2};

use super::Disc;

/// A body avoids at most this many of the nearest.
pub const MAX_NEIGHBOURS: usize = 8;
/// The side of a bucket, in mean radii.
const BUCKET_RADII: f32 = 6.0;

/// The discs nearest to one agent, nearest first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Neighbours {
    found: [(f32, u32); MAX_NEIGHBOURS],
    len: usize,
}

impl Neighbours {
    /// Their indices among the discs.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.found[..self.len].iter().map(|&(_, i)| i as usize)
    }

    /// Whether nobody is near.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Takes a disc that is nearer than `bound`, and tightens `bound` once the list is full.
    fn add(&mut self, distance_squared: f32, index: u32, bound: &mut f32) {
        let mut place = self.len.min(MAX_NEIGHBOURS - 1);
        self.len = place + 1;
        while place > 0 && self.found[place - 1].0 > distance_squared {
            self.found[place] = self.found[place - 1];
            place -= 1;
        }
        self.found[place] = (distance_squared, index);
        if self.len == MAX_NEIGHBOURS {
            *bound = self.found[MAX_NEIGHBOURS - 1].0;
        }
    }
}

/// Discs sorted into square buckets. The buckets wrap around, so that their number follows the
/// number of discs and not the size of the world.
#[derive(Debug, Default)]
pub struct DiscIndex {
    per_unit: f32,
    /// Buckets along each axis; a power of two.
    side: i32,
    starts: Vec<u32>,
    entries: Vec<(Vec2, u32)>,
    /// Discs wider than a bucket, which every search looks at.
    large: Vec<u32>,
    widest_small: f32,
}

impl DiscIndex {
    /// Indexes `discs` in place of what it held.
    pub fn rebuild(&mut self, discs: &[Disc]) {
        let mean_radius = discs.iter().map(|d| d.radius).sum::<f32>() / discs.len().max(1) as f32;
        let bucket = (mean_radius * BUCKET_RADII).max(f32::MIN_POSITIVE);
        self.per_unit = bucket.recip();
        self.side = (discs.len() * 2).isqrt().next_power_of_two() as i32;
        self.starts.clear();
        self.starts.resize((self.side * self.side) as usize + 1, 0);
        self.large.clear();
        self.widest_small = 0.0;

        let is_small = |disc: &Disc| disc.radius * 2.0 <= bucket;
        for (index, disc) in discs.iter().enumerate() {
            if is_small(disc) {
                let slot = self.slot(self.bucket_at(disc.centre()));
                self.starts[slot] += 1;
                self.widest_small = self.widest_small.max(disc.radius);
            } else {
                self.large.push(index as u32);
            }
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.entries.resize(total as usize, Default::default());
        for (index, disc) in discs.iter().enumerate().filter(|(_, d)| is_small(d)) {
            let slot = self.slot(self.bucket_at(disc.centre()));
            self.starts[slot] -= 1;
            self.entries[self.starts[slot] as usize] = (disc.centre(), index as u32);
        }
    }

    /// The nearest discs that `discs[of]` avoids, among those whose rim may be within `range` of
    /// its own.
    pub fn neighbours(&self, discs: &[Disc], of: usize, range: f32) -> Neighbours {
        let me = &discs[of];
        let centre = me.centre();
        let mut found = Neighbours::default();
        let mut bound = (range + me.radius + self.widest_small).powi(2);
        let mut offer = |distance_squared: f32, index: u32, bound: &mut f32| {
            if distance_squared < *bound
                && index as usize != of
                && me.avoids(&discs[index as usize])
            {
                found.add(distance_squared, index, bound);
            }
        };
        for &index in &self.large {
            let disc = &discs[index as usize];
            let as_if_small = centre.distance(disc.centre()) - disc.radius + self.widest_small;
            offer(as_if_small.max(0.0).powi(2), index, &mut bound);
        }

        // Rows are read outwards, so that a dense crowd tightens the bound early.
        let place = centre * self.per_unit;
        let home = self.bucket_at(centre);
        let within_row = place.y - place.y.floor();
        for turn in 0..self.side {
            let rows = (turn + 1) / 2;
            let (row, rows_away) = match turn {
                0 => (home.y, 0.0),
                _ if turn % 2 == 1 => (home.y.wrapping_add(rows), rows as f32 - within_row),
                _ => (home.y.wrapping_sub(rows), rows as f32 - 1.0 + within_row),
            };
            let reach_squared = bound * self.per_unit * self.per_unit;
            if ((rows - 1).max(0) as f32).powi(2) > reach_squared {
                break;
            }
            // The last row is also the first one on the other side.
            let rows_away = match turn + 1 == self.side {
                true => (rows - 1).max(0) as f32,
                false => rows_away,
            };
            let half_width_squared = reach_squared - rows_away * rows_away;
            if half_width_squared < 0.0 {
                continue;
            }
            for span in self.spans(row, place.x, half_width_squared.sqrt()) {
                for &(other, index) in span {
                    offer(centre.distance_squared(other), index, &mut bound);
                }
            }
        }
        found
    }

    /// Visits the index of each disc whose middle is within `range` of `centre`.
    pub fn each_within(&self, discs: &[Disc], centre: Vec2, range: f32, visit: impl FnMut(usize)) {
        let (place, reach) = (centre * self.per_unit, range * self.per_unit);
        let rows = (floor(place.y - reach)..=floor(place.y + reach)).take(self.side as usize);
        let small = rows
            .flat_map(|row| self.spans(row, place.x, reach))
            .flatten();
        (small
            .map(|&(_, index)| index)
            .chain(self.large.iter().copied()))
        .map(|index| index as usize)
        .filter(|&index| discs[index].centre().distance_squared(centre) <= range * range)
        .for_each(visit);
    }

    /// The entries of one row around `middle`, in two parts because the row wraps.
    fn spans(&self, row: i32, middle: f32, half_width: f32) -> [&[(Vec2, u32)]; 2] {
        let (first, last) = (floor(middle - half_width), floor(middle + half_width));
        let count = last.saturating_sub(first).clamp(0, self.side - 1) + 1;
        let first = first & (self.side - 1);
        let row_start = self.slot(IVec2::new(0, row));
        let start = |column: i32| self.starts[row_start + column as usize] as usize;
        [
            &self.entries[start(first)..start((first + count).min(self.side))],
            &self.entries[start(0)..start((first + count - self.side).max(0))],
        ]
    }

    fn bucket_at(&self, point: Vec2) -> IVec2 {
        let place = point * self.per_unit;
        IVec2::new(floor(place.x), floor(place.y))
    }

    fn slot(&self, bucket: IVec2) -> usize {
        let wrapped = bucket & (self.side - 1);
        (wrapped.y * self.side + wrapped.x) as usize
    }
}

/// `f32::floor` is a library call on processors without SSE4.
fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole.saturating_sub(i32::from(whole as f32 > value))
}
