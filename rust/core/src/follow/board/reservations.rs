//! Who has which cell.
//!
//! The table is made anew from the pieces in each tick in which one is busy, so nothing is left
//! behind by one that goes. A cell that is let go of is free from the next tick on.

use std::collections::HashMap;

use glam::{IVec2, Vec3};

use super::Agents;
use super::lattice::{Lattice, Spot, Stand, flanks};
use crate::follow::crowd::AgentId;
use crate::grid::Frame;

#[derive(Clone, Copy, Debug)]
pub(in crate::follow) struct Holder {
    pub id: AgentId,
    /// It is not on its way anywhere, so waiting for it is of little use.
    pub is_standing: bool,
}

#[derive(Default)]
pub(in crate::follow) struct Reservations {
    spots: HashMap<Spot, Holder>,
    /// Those that diagonal steps cross, each named by the sum of two opposite cells.
    corners: HashMap<IVec2, AgentId>,
    standing: Vec<Stand>,
}

impl Reservations {
    pub fn of(agents: &Agents) -> Self {
        let mut table = Self::default();
        for (id, agent) in agents {
            let Some((stand, left)) = agent.reservation() else {
                continue;
            };
            let is_standing = agent.is_standing_piece();
            table.spots.insert(stand.spot, Holder { id, is_standing });
            table.standing.extend(is_standing.then_some(stand));
            if let Some(left) = left {
                let is_standing = is_standing && agent.is_frozen();
                table
                    .spots
                    .entry(left.spot)
                    .or_insert(Holder { id, is_standing });
                table.standing.extend(is_standing.then_some(left));
                table.corners.insert(left.cell() + stand.cell(), id);
            }
        }
        table
    }

    /// For a step that begins now.
    pub fn reserve(&mut self, id: AgentId, [from, to]: [Stand; 2]) {
        let is_standing = false;
        self.spots
            .entry(to.spot)
            .or_insert(Holder { id, is_standing });
        self.corners.insert(from.cell() + to.cell(), id);
    }

    pub fn holder(&self, spot: Spot) -> Option<Holder> {
        self.spots.get(&spot).copied()
    }

    /// Who keeps the piece `id` from a step.
    pub fn obstruction(
        &self,
        id: AgentId,
        step @ [from, to]: [Stand; 2],
        lattice: &Lattice,
    ) -> Option<Holder> {
        let on_cell = self.holder(to.spot).filter(|holder| holder.id != id);
        let on_corner = || {
            flanks(lattice.frame(), [from.cell(), to.cell()])?;
            let other = *self.corners.get(&(from.cell() + to.cell()))?;
            (other != id).then_some(Holder {
                id: other,
                is_standing: false,
            })
        };
        on_cell
            .or_else(on_corner)
            .or_else(|| self.beside(step, lattice))
    }

    /// The standing piece whose corner a diagonal step may not cut.
    pub fn beside(&self, step: [Stand; 2], lattice: &Lattice) -> Option<Holder> {
        let is_taken = |spot| self.holder(spot).is_some_and(|holder| holder.is_standing);
        self.holder(lattice.bars_diagonal(step, is_taken)?)
    }

    /// Their centres.
    pub fn standing(&self, frame: &Frame) -> Vec<Vec3> {
        Vec::from_iter(self.standing.iter().map(|stand| stand.centre(frame)))
    }
}
