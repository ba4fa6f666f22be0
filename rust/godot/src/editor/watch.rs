//! Keeps a grid's preview and warnings in step with the level, and runs the toolbar's slow jobs.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::EditorInterface;
use godot::classes::editor_toaster::Severity;
use godot::classes::undo_redo::MergeMode;
use godot::prelude::*;
use gridwalk::bake::LevelExtent;

use super::any_grid::AnyGrid;
use super::history::{self, Cells, History};
use super::outlines::region_of;
use crate::bake::{GridData, describe_misfit, fingerprint_in, read_findings};
use crate::listener::Listener;
use crate::space::rect_to_godot;

/// Scripts and imports change a level without the editor's knowing, so it is read this often anyway.
const POLL: Duration = Duration::from_secs(2);
/// Polling takes at most one part in this many of the time.
const POLL_SHARE: u32 = 20;

pub struct Watch {
    grid: AnyGrid,
    found: Rc<Cell<Option<LevelExtent>>>,
    _listener: Listener,
    /// When the inspection under way was asked for, and whether it is for Fit to Level.
    asked: Option<(Instant, bool)>,
    /// When the last one ended, and how long it took.
    answered: (Instant, Duration),
    may_have_changed: bool,
    wants_fit: bool,
    wants_saving: bool,
    data: Option<InstanceId>,
    baked: VarDictionary,
    pub has_saved_cells: bool,
    pub warnings: PackedStringArray,
}

impl Watch {
    pub fn new(grid: AnyGrid) -> Self {
        let (found, node) = (Rc::new(Cell::new(None)), grid.node());
        let inbox = found.clone();
        let hear = move |arguments: &[&Variant]| {
            inbox.set(
                arguments
                    .first()
                    .and_then(|findings| read_findings(findings)),
            )
        };
        Self {
            _listener: Listener::with_arguments(node.upcast(), "level_inspected", hear),
            data: history::data_of(&grid).map(|data| data.instance_id()),
            grid,
            found,
            asked: None,
            answered: (Instant::now(), Duration::ZERO),
            may_have_changed: true,
            wants_fit: false,
            wants_saving: false,
            baked: VarDictionary::new(),
            has_saved_cells: false,
            warnings: PackedStringArray::new(),
        }
    }

    /// The level may have changed.
    pub fn note_scene_change(&mut self) {
        self.may_have_changed = true;
    }

    pub fn bake_and_save(&mut self) {
        self.grid.node().call("bake", &[]);
        self.wants_saving = true;
    }

    pub fn clear(&mut self, history: &mut History) {
        self.wants_saving = false;
        history.save("Clear Grid", &self.grid, Cells::Drop);
    }

    pub fn fit_to_level(&mut self) {
        self.wants_fit = true;
    }

    pub fn is_saving(&self) -> bool {
        self.wants_saving
    }

    /// The grid must be in the tree.
    pub fn advance(&mut self, history: &mut History) {
        let mut node = self.grid.node();
        let is_baking = node.call("is_baking", &[]).booleanize();
        let baked: VarDictionary = node.call("get_bake_info", &[]).to();
        let mut has_news = self.follow_data() || baked != self.baked;
        if let Some(fingerprint) = fingerprint_in(&baked).filter(|_| baked != self.baked) {
            self.grid.state(|state| {
                let level = state.drawing.level.as_mut();
                level
                    .into_iter()
                    .for_each(|level| level.fingerprint = fingerprint);
            });
        }
        self.baked = baked;

        if let Some(level) = self.found.take() {
            has_news = true;
            self.grid.state(|state| state.drawing.level = Some(level));
            let (asked, is_for_fit) = self.asked.take().unwrap_or((Instant::now(), false));
            self.answered = (Instant::now(), asked.elapsed());
            if is_for_fit {
                self.fit(level, history);
            }
            let is_due_to_fit = self.grid.state(|state| state.is_due_to_fit(level));
            let is_stale = |baked| baked != level.fingerprint || is_due_to_fit;
            if !is_baking && fingerprint_in(&self.baked).is_some_and(is_stale) {
                node.call("bake", &[]);
            }
        } else if !is_baking && std::mem::take(&mut self.wants_saving) {
            history.save("Bake Grid", &self.grid, Cells::Save);
        } else if !is_baking && self.is_inspection_due() {
            self.asked = Some((Instant::now(), std::mem::take(&mut self.wants_fit)));
            self.may_have_changed = false;
            node.call("inspect_level", &[]);
        }

        if has_news {
            let parts = history::data_of(&self.grid).map_or(0, |data| data.bind().get_parts());
            self.has_saved_cells = parts & GridData::PART_CELLS != 0;
            let warnings = node.call("get_setup_warnings", &[]).to();
            if std::mem::replace(&mut self.warnings, warnings) != self.warnings {
                node.update_configuration_warnings();
            }
        }
    }

    fn is_inspection_due(&self) -> bool {
        let (ended, took) = self.answered;
        let rest = if self.may_have_changed {
            took
        } else {
            POLL.max(took * POLL_SHARE)
        };
        self.asked.is_none() && (self.wants_fit || ended.elapsed() >= rest)
    }

    /// Paint lives in the data, so it goes when the data is cleared or replaced in the inspector.
    fn follow_data(&mut self) -> bool {
        let data = history::data_of(&self.grid);
        let id = data.as_ref().map(Gd::instance_id);
        let is_new = std::mem::replace(&mut self.data, id) != id;
        if is_new {
            history::adopt_data(&self.grid, data);
        }
        is_new
    }

    fn fit(&self, level: LevelExtent, history: &mut History) {
        let node = self.grid.node();
        let fit = match self
            .grid
            .state(|state| state.baker.fit_for(level, &state.world.grid))
        {
            Ok(fit) => fit,
            Err(misfit) => return toast(&describe_misfit(misfit)),
        };
        let mut changes = vec![(
            "region",
            rect_to_godot(region_of(&node)).to_variant(),
            rect_to_godot(fit.region).to_variant(),
        )];
        let heights = fit
            .walker
            .iter()
            .flat_map(|walker| [walker.above, walker.below]);
        for (property, height) in ["bake_height", "bake_depth"].into_iter().zip(heights) {
            changes.push((property, node.get(property), height.to_variant()));
        }
        history.change("Fit Grid to Level", &node, &changes, MergeMode::DISABLE);
    }
}

pub fn toast(message: &str) {
    if let Some(mut toaster) = EditorInterface::singleton().get_editor_toaster() {
        toaster
            .push_toast_ex(message)
            .severity(Severity::WARNING)
            .done();
    }
}
