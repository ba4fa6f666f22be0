//! All that the plugin knows, and its work in each frame.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use glam::Vec3;
use godot::classes::undo_redo::MergeMode;
use godot::classes::{EditorInterface, EditorPlugin, Input, ProjectSettings};
use godot::global::MouseButton;
use godot::prelude::*;
use gridwalk::grid::Edits;

use super::any_grid::AnyGrid;
use super::history::{Cells, History};
use super::legend::{self, Key};
use super::outlines::{Outlines, find_all};
use super::painting::Cursor;
use super::pointer::{Drag, Pointing};
use super::probing::Probing;
use super::toolbar::{Command, Commands, Notice, Toolbar};
use super::view;
use super::watch::Watch;
use crate::debug::Stage;
use crate::listener::Listener;
use crate::nodes::follower_of;

/// How often the scene is searched for nodes: after an edit, and when nobody has told of one.
const SURVEY_GAPS: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(2)];

/// All that the overlays show, other than outlines. They are drawn again when it changes.
#[derive(Default, PartialEq)]
pub struct Looks {
    pub key: Key,
    selected: Option<InstanceId>,
    markers: Option<[Vec3; 2]>,
    is_painting: bool,
    views: Vec<(Transform3D, Projection)>,
}

pub struct EditorState {
    plugin: Gd<EditorPlugin>,
    selection: Rc<Cell<Option<InstanceId>>>,
    /// As of the last frame.
    selected: Option<InstanceId>,
    /// The grid that was selected last. Its probe stays while the level is edited.
    grid: Option<InstanceId>,
    commands: Commands,
    _listeners: Vec<Listener>,
    watches: HashMap<InstanceId, Watch>,
    probes: HashMap<InstanceId, Probing>,
    cursor: Option<Cursor>,
    /// The scene that was searched for nodes, when, and whether it has been edited since.
    survey: (Option<InstanceId>, Instant, bool),
    pub(super) toolbar: Toolbar,
    pub(super) history: History,
    pub(super) outlines: Outlines,
    pub(super) looks: Looks,
    pub(super) drag: Option<Drag>,
    pub(super) pointing: Option<Pointing>,
}

fn in_tree(id: Option<InstanceId>) -> Option<Gd<Node>> {
    Gd::<Node>::try_from_instance_id(id?)
        .ok()
        .filter(|node| node.is_inside_tree())
}

/// Tells `grid` the sizes of those `followers` that may search it.
fn draw_for(grid: &AnyGrid, followers: &[Gd<Node>]) {
    let names = grid.state(|state| state.names.known.clone());
    let node = grid.node();
    let query = |follower| follower_of(follower)?.search_query_on(&node, &names);
    let queries = followers.iter().filter_map(query).collect();
    grid.state(|state| state.drawing.followers = queries);
}

impl EditorState {
    pub fn new(plugin: Gd<EditorPlugin>, selection: Rc<Cell<Option<InstanceId>>>) -> Self {
        let (commands, history) = (Commands::default(), History::new(plugin.clone()));
        let manager: Gd<Object> = history.manager.clone().upcast();
        let edits = [
            (manager.clone(), "history_changed"),
            (manager, "version_changed"),
            (ProjectSettings::singleton().upcast(), "settings_changed"),
        ];
        let listen = |(object, signal): &(Gd<Object>, &str)| {
            let commands = commands.clone();
            Listener::new(object.clone(), signal, move || {
                commands.borrow_mut().push(Command::SceneChanged)
            })
        };
        Self {
            toolbar: Toolbar::new(plugin.clone(), &commands),
            _listeners: edits.iter().map(listen).collect(),
            plugin,
            selection,
            selected: None,
            grid: None,
            commands,
            watches: HashMap::new(),
            probes: HashMap::new(),
            cursor: None,
            survey: (None, Instant::now(), false),
            history,
            outlines: Outlines::default(),
            looks: Looks::default(),
            drag: None,
            pointing: None,
        }
    }

    pub(super) fn selected(&self) -> Option<Gd<Node>> {
        in_tree(self.selected)
    }

    pub(super) fn grid(&self) -> Option<AnyGrid> {
        AnyGrid::of(in_tree(self.grid)?)
    }

    pub(super) fn probe_ends(&self) -> Option<[Vec3; 2]> {
        self.looks.markers
    }

    pub(super) fn move_marker(&mut self, end: usize, point: Vec3) {
        if let Some(probing) = self.grid.and_then(|id| self.probes.get_mut(&id)) {
            probing.ends[end] = point;
        }
    }

    pub fn advance(&mut self) {
        self.follow_selection();
        self.pointing.take_if(|pointing| pointing.has_left());
        self.watches.retain(|id, _| id.lookup_validity());
        self.probes.retain(|id, _| id.lookup_validity());
        for grid in AnyGrid::in_tree() {
            let watch = self
                .watches
                .entry(grid.id())
                .or_insert_with(|| Watch::new(grid));
            watch.advance(&mut self.history);
        }
        let commands = self.commands.take();
        let is_edited = commands.contains(&Command::SceneChanged);
        if let Some(grid) = self.selected().and_then(AnyGrid::of) {
            commands
                .into_iter()
                .for_each(|command| self.obey(command, &grid));
        }
        // A drag changes the scene long before it reaches the history.
        let is_dragging = Input::singleton().is_mouse_button_pressed(MouseButton::LEFT);
        if is_edited || is_dragging && self.drag.is_none() {
            self.watches.values_mut().for_each(Watch::note_scene_change);
        }
        let has_surveyed = self.survey(is_edited);
        let is_restless = has_surveyed || is_edited || is_dragging || self.drag.is_some();
        let has_new_outlines = is_restless && self.outlines.update();

        let looks = self.show_tools();
        if std::mem::replace(&mut self.looks, looks) != self.looks || has_new_outlines {
            self.plugin.update_overlays();
        }
    }

    fn follow_selection(&mut self) {
        let now = in_tree(self.selection.get()).map(|node| node.instance_id());
        if now == self.selected {
            return;
        }
        if let Some(node) = self
            .selected
            .and_then(|id| Gd::try_from_instance_id(id).ok())
        {
            self.call_off_drag(&node);
        }
        (self.selected, self.drag, self.pointing, self.cursor) = (now, None, None, None);
        let grid = self.selected().and_then(AnyGrid::of);
        self.toolbar.paint.set_pressed(false);
        self.toolbar.place(grid.as_ref().map(AnyGrid::is_2d));
        if let Some(grid) = grid.filter(|grid| Some(grid.id()) != self.grid) {
            self.toolbar.probe.set_pressed(false);
            self.toolbar.replay.set_value(1.0);
            self.grid = Some(grid.id());
        }
    }

    fn obey(&mut self, command: Command, grid: &AnyGrid) {
        let (node, history) = (grid.node(), &mut self.history);
        let Some(watch) = self.watches.get_mut(&grid.id()) else {
            return;
        };
        let mut set = |action, property, value: Variant| {
            history.change(
                action,
                &node,
                &[(property, node.get(property), value)],
                MergeMode::ENDS,
            );
        };
        match command {
            Command::Bake => watch.bake_and_save(),
            Command::Clear => watch.clear(history),
            Command::Fit => watch.fit_to_level(),
            Command::SetView => set(
                "Set Grid View",
                "debug_view",
                self.toolbar.view.get_selected().to_variant(),
            ),
            Command::SetRadius => set(
                "Set Grid View Radius",
                "debug_radius",
                self.toolbar.radius.get_value().to_variant(),
            ),
            Command::EraseAll => {
                grid.cells(|grid| grid.set_edits(Edits::default()));
                history.save("Erase Grid Paint", grid, Cells::Keep);
            }
            Command::SceneChanged => {}
        }
    }

    /// Looks for nodes to outline, and measures followers and checks their set-up. Returns whether it did.
    fn survey(&mut self, is_edited: bool) -> bool {
        let scene = EditorInterface::singleton().get_edited_scene_root();
        let id = scene.as_ref().map(Gd::instance_id);
        let (surveyed, at, was_edited) = &mut self.survey;
        *was_edited |= is_edited;
        if id == *surveyed && at.elapsed() < SURVEY_GAPS[usize::from(!*was_edited)] {
            return false;
        }
        let classes = ["PathFollower", "PathFollower2D"];
        let found = |scene| classes.map(|class| find_all(scene, class)).concat();
        let mut followers = scene.as_ref().map(found).unwrap_or_default();
        if *was_edited {
            (followers.iter_mut()).for_each(|node| node.update_configuration_warnings());
        }
        for grid in AnyGrid::in_tree() {
            draw_for(&grid, &followers);
        }
        self.outlines.find_nodes(scene.as_ref());
        self.survey = (id, Instant::now(), false);
        true
    }

    fn show_tools(&mut self) -> Looks {
        let report = self.show_probe();
        let mut looks = Looks {
            selected: self.selected,
            markers: self
                .grid
                .filter(|_| report.is_some())
                .map(|id| self.probes[&id].ends),
            is_painting: self.toolbar.paint.is_pressed(),
            ..Looks::default()
        };
        if looks.selected.is_some() || looks.markers.is_some() {
            looks.views = view::views_3d();
        }
        let Some(grid) = self.selected().and_then(AnyGrid::of) else {
            return looks;
        };
        let hit = self
            .pointing
            .and_then(|pointing| grid.cells(|grid| pointing.ray.on_floor(grid)));
        match (self.brush().zip(hit), Stage::showing(&grid.node())) {
            (Some((brush, hit)), Some(stage)) => {
                self.cursor
                    .get_or_insert_with(|| Cursor::new(stage))
                    .show(&grid, brush, hit.point);
            }
            _ => self.cursor = None,
        }
        looks.key = legend::key(&grid, report.is_some());
        looks
            .key
            .extend(hit.map(|hit| ([0; 4], legend::describe_cell(&grid, hit))));
        let notice = self.notice(&grid, report);
        self.toolbar
            .mirror(&grid.node(), legend::terrain_names(&grid), notice);
        looks
    }

    /// Returns the probe's report, if it is shown.
    fn show_probe(&mut self) -> Option<String> {
        let grid = self.grid().filter(|_| self.toolbar.probe.is_pressed());
        let stage = grid.as_ref().and_then(|grid| Stage::showing(&grid.node()));
        let shown = self.grid.filter(|_| stage.is_some());
        let others = self.probes.iter_mut().filter(|(id, _)| Some(**id) != shown);
        others.for_each(|(_, probing)| probing.hide());
        let (grid, stage) = grid.zip(stage)?;
        let probing = self
            .probes
            .entry(grid.id())
            .or_insert_with(|| Probing::new(&grid));
        let progress = self.toolbar.replay.get_value() as f32;
        Some(
            probing
                .show(&grid, stage, self.toolbar.plain.is_pressed(), progress)
                .into(),
        )
    }

    fn notice(&self, grid: &AnyGrid, report: Option<String>) -> Notice {
        let (mut node, watch) = (grid.node(), self.watches.get(&grid.id()));
        let plain = |text: String| Notice {
            text,
            ..Notice::default()
        };
        let region = grid.cells(|grid| grid.region());
        if watch.is_some_and(Watch::is_saving)
            || region.is_empty() && node.call("is_baking", &[]).booleanize()
        {
            let progress = node.call("get_bake_progress", &[]).try_to().ok();
            return Notice {
                progress,
                ..plain("Baking...".into())
            };
        } else if let Some(report) = report {
            return plain(report);
        } else if let Some(warning) = watch.and_then(|watch| watch.warnings.get(0)) {
            return Notice {
                is_warning: true,
                ..plain(warning.to_string())
            };
        } else if region.is_empty() {
            return plain("Not baked. Press Bake.".into());
        }
        let is_saved = watch.is_some_and(|watch| watch.has_saved_cells);
        let start = match (is_saved, node.get("bake_on_ready").booleanize()) {
            (true, _) => "The game starts from the saved cells.",
            (false, true) => "The game bakes them when it starts.",
            (false, false) => "They are not saved, and Bake on Ready is off.",
        };
        plain(format!(
            "{} x {} cells. {start}",
            region.size().x,
            region.size().y
        ))
    }
}
