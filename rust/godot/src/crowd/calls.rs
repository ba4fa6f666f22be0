//! A script's calls on a crowd: checked, converted and reported.

use glam::Vec3;
use godot::meta::PackedElement;
use godot::prelude::*;
use gridwalk::Error;
use gridwalk::horde::{Flow, Horde, MemberId};

use super::Crowd;
use crate::refuse::{reported, require};
use crate::space::{Space, is_in_world};
use crate::spatial::Spatial;

fn report_stale(call: &str, count: usize) {
    if count > 0 {
        godot_error!(
            "Gridwalk: {call}: {count} of ids name no agent, and are left out. See has_agent()."
        );
    }
}

fn packed(ids: impl IntoIterator<Item = MemberId>) -> PackedInt32Array {
    ids.into_iter().map(|id| id.0).collect()
}

impl Crowd {
    pub fn add<S: Space>(&self, points: &PackedArray<S::Vector>) -> PackedInt32Array {
        let add = |horde: &mut Horde| {
            let added = horde
                .check_room(points.len())
                .and_then(|()| horde.add(&S::unpack(points)));
            reported("add_agents", added)
        };
        packed(self.horde(add).unwrap_or_default())
    }

    pub fn ids(&self) -> PackedInt32Array {
        self.horde(|horde| packed(horde.ids()))
    }

    /// `act` returns how many of the ids are stale.
    pub fn change(
        &self,
        call: &str,
        ids: &PackedInt32Array,
        act: impl FnOnce(&mut Horde, &[MemberId]) -> Result<usize, Error>,
    ) {
        let ids = Vec::from_iter(ids.as_slice().iter().copied().map(MemberId));
        let stale = self.horde(|horde| reported(call, act(horde, &ids)));
        report_stale(call, stale.unwrap_or(0));
    }

    /// A value for each id, which is `missing` for a stale one.
    pub fn read<T: PackedElement + Copy>(
        &self,
        call: &str,
        ids: &PackedInt32Array,
        missing: T,
        read: impl Fn(&Horde, MemberId) -> Option<T>,
    ) -> PackedArray<T> {
        let (mut values, mut stale) = (PackedArray::new(), 0);
        values.resize(ids.len());
        self.horde(|horde| {
            for (value, &id) in values.as_mut_slice().iter_mut().zip(ids.as_slice()) {
                let known = read(horde, MemberId(id));
                stale += usize::from(known.is_none());
                *value = known.unwrap_or(missing);
            }
        });
        report_stale(call, stale);
        values
    }

    pub fn chase(&self, ids: &PackedInt32Array, target: Option<Gd<Node>>) {
        let target = target.and_then(Spatial::of);
        let placed = target.and_then(|node| Some((node.id().to_i64() as u64, node.origin()?)));
        match placed {
            Some((target, point)) => {
                self.change("chase", ids, |horde, ids| horde.chase(ids, target, point))
            }
            None => _ = require("chase", false, "target", "a node in the tree"),
        }
    }

    /// The agents that `find` gives, if the named `points` and `radius` are sound.
    pub fn find(
        &self,
        call: &str,
        points: &[(&str, Vec3)],
        radius: f32,
        find: impl FnOnce(&Horde) -> Vec<MemberId>,
    ) -> PackedInt32Array {
        let is_sound = |&(name, point): &(&str, Vec3)| {
            require(call, is_in_world(point), name, "finite and within 1e9")
        };
        let is_valid =
            points.iter().all(is_sound) && require(call, radius >= 0.0, "radius", "zero or more");
        packed(match is_valid {
            true => self.horde(|horde| find(horde)),
            false => Default::default(),
        })
    }

    /// Of an agent, for a ray to hit.
    pub fn agent_height(&self) -> f32 {
        let of_grid = self
            .grid()
            .map(|(grid, _)| grid.with(|grid| grid.recipe().walker));
        let own = self.horde(|horde| horde.settings().query.agent_height);
        own.max(of_grid.flatten().unwrap_or_default().height)
    }

    /// An `id` of -1 stands for the commonest order.
    pub fn flow(&self, call: &str, point: Vec3, id: i64) -> Option<Flow> {
        require(call, is_in_world(point), "point", "finite and within 1e9").then_some(())?;
        let member = (id != -1).then(|| MemberId(id.try_into().unwrap_or(-1)));
        let is_known =
            member.is_none_or(|member| self.horde(|horde| horde.activity(member).is_some()));
        require(call, is_known, "id", "an agent's, or -1").then_some(())?;
        let (grid, horde) = self.grid()?;
        grid.synced(|grid| {
            grid.world
                .hordes
                .get_mut(horde)?
                .flow_at(&mut grid.world.grid, member, point)
        })
    }

    pub fn memory_usage(&self) -> VarDictionary {
        let memory = self.horde(|horde| horde.memory());
        vdict! {
            "agents" => (memory.members + self.instances.borrow().bytes()) as i64,
            "fields" => memory.fields as i64,
        }
    }
}
