//! A region that follows a node, and a level that changes by itself.

use godot::classes::Engine;
use godot::prelude::*;
use gridwalk::bake::{Task, region_following};
use gridwalk::grid::Rect;

use super::state::GridState;
use crate::bake::frame_number;
use crate::refuse::{reported, require};
use crate::space::rect_to_godot;
use crate::spatial::Spatial;

impl GridState {
    pub fn target(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.stored.follow_target?).ok()
    }

    pub fn set_follow_target(&mut self, target: Option<Gd<Node>>) {
        let is_own_kind = |node: Gd<Node>| {
            Spatial::of(node).is_some_and(|node| matches!(node, Spatial::D2(_)) == self.is_2d)
        };
        let kind = if self.is_2d { "a Node2D" } else { "a Node3D" };
        if require(
            self.class(),
            target.clone().is_none_or(is_own_kind),
            "follow_target",
            kind,
        ) {
            self.stored.follow_target = target.map(|node| node.instance_id());
            self.review_sliding();
        }
    }

    pub fn set_watch_level(&mut self, watches: bool) {
        if std::mem::replace(&mut self.baker.watches_level, watches) != watches {
            self.restart_level_watch();
        }
    }

    /// Whether the level is meant to come and go while the game runs.
    pub(super) fn is_streamed(&self) -> bool {
        self.baker.watches_level || self.stored.follow_target.is_some()
    }

    pub(super) fn restart_level_watch(&mut self) {
        let node = self.node.as_ref().filter(|_| self.link.is_some());
        self.baker
            .set_watched_tree(node.map(|node| node.node().get_tree()));
    }

    pub(super) fn review_sliding(&mut self) {
        let is_slide = |task| matches!(task, Task::Slide(_));
        let slides = self.stored.follow_target.is_some() || self.baker.upkeep.tasks().any(is_slide);
        self.world.grid.set_sliding(slides);
    }

    pub(super) fn slide_to(&mut self, region: Rect, is_awaited: bool) {
        self.baker.tiles.look();
        // Cells that were loaded in this frame move before they have been noted.
        if self.told_region.is_empty() {
            self.told_region = self.world.grid.region();
        }
        let (upkeep, grid) = (&mut self.baker.upkeep, &mut self.world.grid);
        reported(
            "region",
            upkeep.slide_to(grid, region, is_awaited, frame_number()),
        );
    }

    pub(super) fn follow_target(&mut self) -> Option<()> {
        let point = Spatial::of(self.target()?)?.origin()?;
        (!Engine::singleton().is_editor_hint() && !self.baker.upkeep.is_fitting()).then_some(())?;
        self.sync();
        let old = self.recipe().region;
        let region = region_following(old, self.world.grid.frame().cell_at(point));
        (region != old).then(|| self.slide_to(region, false))
    }

    /// What `region_moved` gives, if the cells have moved since the last call.
    pub(super) fn take_region_move(&mut self) -> Option<Vec<Variant>> {
        let region = self.world.grid.region();
        let old = std::mem::replace(&mut self.told_region, region);
        (region != old && !region.is_empty() && !old.is_empty()).then(|| {
            [region, old]
                .map(|cells| rect_to_godot(cells).to_variant())
                .into()
        })
    }
}
