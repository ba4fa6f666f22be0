//! Stable sorts that share their code. Each call of the standard ones adds about 7 kB to the library,
//! which has a limit. Long lists in hot code still use those.

use std::cmp::Ordering;

/// Lists up to this long are sorted in place, with no allocation.
const SHORT: usize = 20;

pub(crate) trait OrderBy<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> OrderBy<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        if self.len() <= SHORT {
            for next in 1..self.len() {
                let mut at = next;
                while at > 0 && compare(&self[at - 1], &self[at]).is_gt() {
                    self.swap(at - 1, at);
                    at -= 1;
                }
            }
            return;
        }
        let mut sources = sorted_indices(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        for start in 0..self.len() {
            let mut at = start;
            while sources[at] != start {
                let source = std::mem::replace(&mut sources[at], at);
                self.swap(at, source);
                at = source;
            }
            sources[at] = at;
        }
    }
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..count);
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

#[cfg(test)]
mod tests {
    use super::OrderBy;

    #[test]
    fn it_gives_what_the_standard_stable_sort_does() {
        for length in 0..200 {
            let mut list =
                Vec::from_iter((0..length).map(|index| (index * index * 31 % 17, index)));
            let mut expected = list.clone();
            expected.sort_by_key(|pair| pair.0);
            list.order_by_key(|pair| pair.0);
            assert_eq!(list, expected);
        }
    }
}
