//! Decides which grid each crowd walks on.

use std::rc::Rc;

use gridwalk::choose_grid;
use gridwalk::horde::Activity;

use super::grid_choice::REVIEW_TICKS;
use super::world_scene::Scene;
use crate::crowd::Crowd;

impl Scene {
    pub fn crowds(&self) -> Vec<Rc<Crowd>> {
        self.crowds.borrow().clone()
    }

    pub fn add_crowd(&self, crowd: &Rc<Crowd>) {
        self.crowds.borrow_mut().push(crowd.clone());
        self.place_crowd(crowd, true);
    }

    pub fn remove_crowd(&self, crowd: &Rc<Crowd>) {
        let mut crowds = self.crowds.borrow_mut();
        if let Some(index) = crowds.iter().position(|own| Rc::ptr_eq(own, crowd)) {
            crowds.remove(index).move_to_grid(None);
        }
    }

    pub(super) fn place_crowds(&self, tick_number: u64) {
        let is_due = (tick_number as usize).is_multiple_of(REVIEW_TICKS);
        for crowd in self.crowds.borrow().iter() {
            let first = crowd.horde(|horde| horde.activity(horde.ids().next()?));
            self.place_crowd(crowd, is_due || first == Some(Activity::OffGrid));
        }
    }

    /// One that has a grid stays on it, unless it has chosen another or `is_reviewed`.
    fn place_crowd(&self, crowd: &Crowd, is_reviewed: bool) {
        let grids = self.grids.borrow();
        let present = grids.iter().position(|grid| crowd.is_on(&grid.grid));
        let chosen = crowd
            .options
            .borrow()
            .grid
            .0
            .filter(|id| id.lookup_validity());
        let best = match chosen {
            Some(_) => grids.iter().position(|grid| grid.node == chosen),
            None if present.is_some() && !is_reviewed => present,
            None => {
                let feet = crowd.whereabouts().unwrap_or_default();
                choose_grid(grids.len(), present, |index| grids[index].remoteness(feet))
            }
        };
        if best != present {
            crowd.move_to_grid(best.map(|index| &grids[index].grid));
        }
    }
}
