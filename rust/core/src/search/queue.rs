use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::cells::Node;

const BUCKETS: usize = 64 * 64;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct OpenNode<T> {
    key: f64,
    node: T,
    next: u32,
}

/// A bucket queue. Keys within a bucket come out newest first, so a search that needs exact order
/// reopens nodes and goes on until no bucket below its best result is left.
pub(crate) struct OpenList<T = Node> {
    /// Meaningful only where `filled` has a bit, which makes clearing cheap.
    heads: Box<[u32; BUCKETS]>,
    filled: [u64; 64],
    filled_words: u64,
    entries: Vec<OpenNode<T>>,
    free: u32,
    /// Keys past the last bucket, as bits: those order as positive floats do.
    far: BinaryHeap<Reverse<(u64, T)>>,
    base: f64,
    width: f64,
    per_unit: f64,
}

impl<T: Ord> Default for OpenList<T> {
    fn default() -> Self {
        let heads = Box::new([NONE; BUCKETS]);
        Self {
            heads,
            filled: [0; 64],
            filled_words: 0,
            entries: Vec::new(),
            free: NONE,
            far: BinaryHeap::new(),
            base: 0.0,
            width: 1.0,
            per_unit: 1.0,
        }
    }
}

impl<T: Copy + Ord> OpenList<T> {
    /// Empties the queue, for keys from about `base` up in buckets of `width`.
    pub fn reset(&mut self, base: f64, width: f64) {
        while self.filled_words != 0 {
            self.filled[self.filled_words.trailing_zeros() as usize % 64] = 0;
            self.filled_words &= self.filled_words - 1;
        }
        self.entries.clear();
        self.far.clear();
        (self.free, self.base, self.width, self.per_unit) = (NONE, base, width, width.recip());
    }

    #[inline(always)]
    pub fn push(&mut self, key: f64, node: T) {
        let place = (key - self.base) * self.per_unit;
        if place >= BUCKETS as f64 {
            return self.push_far(key, node);
        }
        let bucket = place as u16 as usize % BUCKETS;
        let (word, bit) = (bucket / 64, 1 << (bucket % 64));
        let entry = OpenNode {
            key,
            node,
            next: if self.filled[word] & bit != 0 {
                self.heads[bucket]
            } else {
                NONE
            },
        };
        self.filled[word] |= bit;
        self.filled_words |= 1 << word;
        self.heads[bucket] = match self.entries.get_mut(self.free as usize) {
            Some(spare) => std::mem::replace(&mut self.free, std::mem::replace(spare, entry).next),
            None => {
                self.entries.push(entry);
                self.entries.len() as u32 - 1
            }
        };
    }

    #[inline(never)]
    fn push_far(&mut self, key: f64, node: T) {
        self.far.push(Reverse((key.to_bits(), node)));
    }

    /// The lowest bucket with an entry, unless every key left is at least `limit`.
    #[inline(always)]
    fn lowest(&mut self, limit: f64) -> Option<usize> {
        if self.filled_words == 0 {
            self.advance()?;
        }
        let word = self.filled_words.trailing_zeros() as usize % 64;
        let bucket = word * 64 + self.filled[word].trailing_zeros() as usize % 64;
        // The first bucket also takes any key below it.
        (bucket == 0 || self.base + bucket as f64 * self.width < limit).then_some(bucket)
    }

    /// Takes the newest entry of a bucket that has one.
    #[inline(always)]
    fn take(&mut self, bucket: usize) -> OpenNode<T> {
        let index = self.heads[bucket];
        let entry = self.entries[index as usize];
        self.entries[index as usize].next = self.free;
        (self.heads[bucket], self.free) = (entry.next, index);
        entry
    }

    #[inline(always)]
    fn note_if_emptied(&mut self, bucket: usize) {
        let word = bucket / 64;
        self.filled[word] &= !(u64::from(self.heads[bucket] == NONE) << (bucket % 64));
        self.filled_words &= !(u64::from(self.filled[word] == 0) << word);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f64, T)> {
        let bucket = self.lowest(f64::INFINITY)?;
        let entry = self.take(bucket);
        self.note_if_emptied(bucket);
        Some((entry.key, entry.node))
    }

    /// Fills the start of `batch` from the lowest bucket, dropping keys of `limit` and above, and
    /// returns how many it wrote. `None` when no lower key is left.
    #[inline(always)]
    pub fn pop_batch(&mut self, limit: f64, batch: &mut [T]) -> Option<usize> {
        let (bucket, mut count) = (self.lowest(limit)?, 0);
        while count < batch.len() && self.heads[bucket] != NONE {
            let entry = self.take(bucket);
            batch[count] = entry.node;
            count += usize::from(entry.key < limit);
        }
        self.note_if_emptied(bucket);
        Some(count)
    }

    /// Moves the buckets on to the lowest far key.
    #[cold]
    fn advance(&mut self) -> Option<()> {
        self.base = f64::from_bits(self.far.peek()?.0.0);
        while let Some(&Reverse((bits, node))) = self.far.peek()
            && (f64::from_bits(bits) - self.base) * self.per_unit < BUCKETS as f64
        {
            self.far.pop();
            self.push(f64::from_bits(bits), node);
        }
        Some(())
    }
}
