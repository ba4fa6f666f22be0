//! The members of a horde, by ids that outlast any reordering.

use std::collections::VecDeque;

use super::member::{Member, Traits};
use crate::prefetch::prefetch_two_lines;

/// The most members in one horde.
pub const MAX_MEMBERS: usize = 250_000;

const SLOT_BITS: u32 = 18;
const LAST_GENERATION: u16 = (1 << (31 - SLOT_BITS)) - 1;
const VACANT: u32 = u32::MAX;

/// Names a member within its horde. Never negative, and not used again until two thousand million
/// others have been.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberId(pub i32);

impl MemberId {
    /// Its place among the drawn instances. A later member may take it over.
    #[inline]
    pub fn slot(self) -> usize {
        self.0 as usize % (1 << SLOT_BITS)
    }

    /// From 0 to 1, and always the same.
    #[inline]
    pub(super) fn random(self) -> f32 {
        ((self.0 as u32).wrapping_mul(0x9e37_79b1) >> 8) as f32 / (1 << 24) as f32
    }
}

#[derive(Default)]
pub(super) struct Roster {
    pub members: Vec<Member>,
    /// By slot: where its member is in `members`.
    places: Vec<u32>,
    /// By slot, as far as any has been set.
    traits: Vec<Traits>,
    /// The ids that the vacant slots give out next, the longest vacant first.
    unused: VecDeque<MemberId>,
    /// The slots that have given out all their ids.
    spent: Vec<MemberId>,
}

impl Roster {
    pub fn reserve(&mut self, more: usize) {
        reserve_little(&mut self.members, more);
        reserve_little(&mut self.places, more.saturating_sub(self.unused.len()));
    }

    pub fn add(&mut self, make: impl FnOnce(MemberId) -> Member) -> MemberId {
        if self.unused.is_empty() && self.places.len() == 1 << SLOT_BITS {
            self.unused.extend(self.spent.drain(..));
        }
        let id = self.unused.pop_front().unwrap_or_else(|| {
            self.places.push(VACANT);
            MemberId(self.places.len() as i32 - 1)
        });
        self.places[id.slot()] = self.members.len() as u32;
        self.members.push(make(id));
        id
    }

    pub fn remove(&mut self, id: MemberId) -> Option<Member> {
        let place = self.place_of(id)?;
        self.swap(place, self.members.len() - 1);
        self.places[id.slot()] = VACANT;
        if let Some(traits) = self.traits.get_mut(id.slot()) {
            *traits = Traits::USUAL;
        }
        match (id.0 >> SLOT_BITS) as u16 {
            LAST_GENERATION => self.spent.push(MemberId(id.slot() as i32)),
            _ => self.unused.push_back(MemberId(id.0 + (1 << SLOT_BITS))),
        }
        self.members.pop()
    }

    #[inline]
    pub fn place_of(&self, id: MemberId) -> Option<usize> {
        let place = *self.places.get(id.slot())? as usize;
        (self.members.get(place)?.id == id).then_some(place)
    }

    #[inline]
    pub fn get(&self, id: MemberId) -> Option<&Member> {
        self.place_of(id).map(|place| &self.members[place])
    }

    pub fn get_mut(&mut self, id: MemberId) -> Option<&mut Member> {
        self.place_of(id).map(|place| &mut self.members[place])
    }

    #[inline]
    pub fn in_slot(&self, slot: usize) -> Option<&Member> {
        self.members.get(*self.places.get(slot)? as usize)
    }

    /// Members lie by place, so that going through the slots would wait for each one's memory.
    #[inline]
    pub fn prefetch_slot(&self, slot: usize) {
        if let Some(&place) = self.places.get(slot) {
            prefetch_two_lines(&self.members, place as usize);
        }
    }

    #[inline]
    pub fn traits(&self, id: MemberId) -> Traits {
        *self.traits.get(id.slot()).unwrap_or(&Traits::USUAL)
    }

    pub fn traits_at(&mut self, place: usize) -> &mut Traits {
        self.traits.resize(self.places.len(), Traits::USUAL);
        &mut self.traits[self.members[place].id.slot()]
    }

    pub fn slot_count(&self) -> usize {
        self.places.len()
    }

    /// Puts the members in the order of `ids`, which names each once.
    pub fn reorder(&mut self, ids: impl Iterator<Item = MemberId>) {
        for (place, id) in ids.enumerate() {
            self.swap(place, self.places[id.slot()] as usize);
        }
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.members.swap(a, b);
        for place in [a, b] {
            self.places[self.members[place].id.slot()] = place as u32;
        }
    }

    pub fn bytes(&self) -> usize {
        self.members.capacity() * size_of::<Member>()
            + self.traits.capacity() * size_of::<Traits>()
            + (self.places.capacity() + self.unused.capacity()) * size_of::<u32>()
    }
}

/// Grows by little, as the memory for each member is part of the promise.
pub(super) fn reserve_little<T>(list: &mut Vec<T>, more: usize) {
    if list.len() + more > list.capacity() {
        list.reserve_exact(more.max(list.len() / 16));
    }
}
