//! One tick of assistance: look, review the detour, search if due, follow.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat2, Vec2, Vec3Swizzles};

use super::aim::Aim;
use super::headway::Headway;
use super::intent::{Intent, Scene};
use super::plan::Planner;
use super::plane::{Outlook, Plane};
use super::problem::{COMFORT, FIT, Problem};
use super::slip::way_past_corner;
use super::survey::NearbyWalls;
use super::{Input, Settings};
use crate::search::Snapshot;

/// Sweeps allow for cells that are coarser than colliders. Among true walls that would lead the
/// body into a gap that is just too narrow.
const TRUE_WALL_MARGIN: f32 = 1.01 / FIT;

pub(super) struct Advice {
    /// The angle by which to turn away from the stick.
    pub turn: f32,
    /// How far it is to the detour's next turn, a wall or the look-ahead point.
    pub straight_for: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Assist {
    pub searches: u64,
    survey: NearbyWalls,
    planner: Planner,
    aim: Aim,
    intent: Intent,
    /// In plan space.
    body: Vec2,
    course: Vec2,
    since_refresh: f32,
}

impl Assist {
    pub fn forget_stick(&mut self) {
        self.aim = Aim::default();
        self.course = Vec2::ZERO;
        self.intent = Intent::default();
    }

    /// The detour's turns as offsets in the world from the body, and the direction after them.
    pub fn detour(&self) -> Option<(impl Iterator<Item = Vec2>, Vec2)> {
        let detour = self.intent.detour.as_ref()?;
        let plane = self.survey.plane;
        let turns = detour
            .turns
            .iter()
            .map(move |&turn| plane.direction_to_world(turn - self.body));
        Some((turns, plane.direction_to_world(detour.exit)))
    }

    pub fn forget_grid(&mut self) {
        self.survey = NearbyWalls::default();
        self.intent = Intent::default();
    }

    /// `None` off the grid.
    pub fn advise(
        &mut self,
        grid: &Snapshot,
        input: &Input,
        settings: &Settings,
        headway: Headway,
        is_exempt: impl FnOnce(Vec2) -> bool,
    ) -> Option<Advice> {
        let has_true_walls = grid.true_surface(0.0).ground.is_exact();
        let input = &Input {
            radius: input.radius
                * if has_true_walls {
                    TRUE_WALL_MARGIN
                } else {
                    1.0
                },
            ..*input
        };
        let scene = self.look(grid, input, settings, headway)?;
        if self.intent.review(&scene) {
            self.aim.restart(scene.stick);
            self.intent = Intent::default();
        }
        if self.intent.is_search_due(&scene, self.aim.direction()) {
            self.search(&scene, has_true_walls, is_exempt);
        }
        self.intent.follow(&scene, self.course);
        self.course = rotated(scene.stick, self.intent.turn);
        let slip = input.half_box.filter(|_| has_true_walls).and_then(|axes| {
            let [a, b] =
                [axes.x_axis, axes.y_axis].map(|axis| self.survey.plane.direction_from_world(axis));
            way_past_corner(
                &self.survey.outline.walls,
                self.body,
                Mat2::from_cols(a, b),
                self.course,
            )
        });
        let most = settings.max_detour_angle;
        let next_turn = self
            .intent
            .detour
            .as_ref()
            .and_then(|detour| detour.turns.first());
        Some(Advice {
            turn: slip.map_or(self.intent.turn, |way| {
                scene.stick.angle_to(way).max(-most).min(most)
            }),
            straight_for: next_turn.map_or(scene.free, |turn| turn.distance(scene.body)),
        })
    }

    fn look<'a>(
        &mut self,
        grid: &Snapshot,
        input: &'a Input,
        settings: &'a Settings,
        headway: Headway,
    ) -> Option<Scene<'a>> {
        let (frame, radius) = (grid.frame(), input.radius);
        let cell = frame.cell_length();
        let (direction, tilt) = input.stick.normalize_and_length();
        let look_ahead =
            (settings.look_ahead * tilt.min(1.0)).min(NearbyWalls::max_reach(frame) / 2.0);
        let just_pressed = self.aim.direction() == Vec2::ZERO;
        let plane = Plane::of(frame);
        let stick = plane.direction_from_world(direction);
        if self.aim.follow(stick, input.delta) || !plane.matches(&self.survey.plane) {
            self.intent = Intent::default();
        }

        // Moving obstacles edit the grid in every tick, which is too often to survey it.
        self.since_refresh += input.delta;
        let refresh = just_pressed || self.since_refresh >= settings.replan_interval;
        if refresh {
            self.since_refresh = 0.0;
        }
        let aside = max_sideways(look_ahead, settings) + radius;
        let may_retreat = settings.max_detour_angle > FRAC_PI_2;
        let view = Outlook {
            aim: self.aim.direction(),
            ahead: look_ahead + depth_past(radius, cell) + radius,
            aside,
            behind: if may_retreat { aside } else { 2.0 * radius },
            glance: stick * (look_ahead + radius),
        };
        let open = self.survey.track(grid, input, plane, &view, refresh)?;
        self.body = plane.place(frame.to_cells(input.position).xz());

        let outline = &self.survey.outline;
        let (mut spot, mut room) = outline.make_room(open, radius, radius * COMFORT);
        if self.intent.jammed_at.is_some() && room < radius * FIT {
            // The way on starts outside the gap.
            let back = -self.aim.direction();
            let depth = outline.sweep(spot, back, radius + cell / 2.0, room / 2.0);
            (spot, room) = outline.make_room(spot + back * depth, radius, radius * COMFORT);
        }
        let free = outline.sweep(
            spot,
            stick,
            look_ahead,
            self.intent.sweep_radius(room, radius),
        );
        Some(Scene {
            input,
            settings,
            headway,
            body: self.body,
            spot,
            room,
            cell,
            look_ahead,
            stick,
            free,
        })
    }

    fn search(
        &mut self,
        scene: &Scene,
        has_true_walls: bool,
        is_exempt: impl FnOnce(Vec2) -> bool,
    ) {
        let (aim, radius, outline) = (
            self.aim.direction(),
            scene.input.radius,
            &self.survey.outline,
        );
        let free = outline.sweep(
            scene.spot,
            aim,
            scene.look_ahead,
            self.intent.sweep_radius(scene.room, radius),
        );
        if free >= scene.look_ahead {
            return;
        }
        // A collider is somewhere inside the cells that it blocks, so it may be further off, and a
        // gap may be wider.
        let to_collider = free + radius + 2.0 * scene.cell;
        let doubt = match self.intent.jammed_at {
            Some(_) => 0.0,
            None if has_true_walls => {
                let across = |axes: Mat2| axes.x_axis.length().min(axes.y_axis.length());
                radius
                    - scene
                        .input
                        .half_box
                        .map_or(radius / TRUE_WALL_MARGIN, across)
            }
            None => scene.cell.min(radius) / 2.0,
        };
        let problem = Problem {
            outline,
            start: scene.spot,
            room: scene.room,
            aim,
            depth: free + depth_past(radius, scene.cell),
            run_out: radius + scene.cell,
            radius,
            tightest: (radius - doubt) * 0.99,
            max_sideways: max_sideways(scene.look_ahead, scene.settings),
            widest: Vec2::from_angle(scene.settings.max_detour_angle),
            veer: self.intent.turn.sin(),
            wall_axes: (!has_true_walls).then(|| self.survey.plane.axes()),
        };
        let exempt = is_exempt(self.survey.plane.direction_to_world(aim) * to_collider);
        self.searches += u64::from(!exempt);
        self.intent.replan(scene.spot, aim, |present| match exempt {
            true => None,
            false => self.planner.plan(&problem, present),
        });
    }
}

pub(super) fn rotated(direction: Vec2, angle: f32) -> Vec2 {
    match angle == 0.0 {
        true => direction,
        false => Vec2::from_angle(angle).rotate(direction),
    }
}

/// How far past its first contact a detour must lead. A shallower dent in a wall is no door.
fn depth_past(radius: f32, cell: f32) -> f32 {
    2.0 * (radius + cell)
}

fn max_sideways(look_ahead: f32, settings: &Settings) -> f32 {
    look_ahead * (settings.max_detour_ratio - 1.0).max(0.0)
}
