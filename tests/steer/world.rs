//! A round body that slides along true shapes, on a grid that only knows their cells.

use std::fmt::Write;

use glam::{Affine3A, IVec2, Vec2, Vec3, vec2};
use gridwalk::grid::{Frame, Grid, Rect};
use gridwalk::search::Query;
use gridwalk::steer::{Input, Settings, Steering};

pub const DELTA: f32 = 1.0 / 60.0;
pub const SPEED: f32 = 4.0;
pub const RADIUS: f32 = 0.4;

/// A box with rounded corners, so also a disc.
#[derive(Clone, Copy, Debug)]
pub struct Solid {
    pub centre: Vec2,
    pub half: Vec2,
    pub rounding: f32,
    pub angle: f32,
}

impl Solid {
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self {
            centre: (a + b) / 2.0,
            half: (b - a).abs() / 2.0,
            rounding: 0.0,
            angle: 0.0,
        }
    }

    pub fn pillar(centre: Vec2, radius: f32) -> Self {
        Self {
            centre,
            half: Vec2::ZERO,
            rounding: radius,
            angle: 0.0,
        }
    }

    /// The way out from it at `point`, and the distance to it.
    pub fn away(&self, point: Vec2) -> (Vec2, f32) {
        let turn = Vec2::from_angle(self.angle);
        let local = vec2(
            turn.dot(point - self.centre),
            turn.perp_dot(point - self.centre),
        );
        let (out, distance) = (local - local.clamp(-self.half, self.half)).normalize_and_length();
        (turn.rotate(out), distance - self.rounding)
    }
}

/// A wall across the way at `x`, with a door.
pub fn wall_with_door(x: f32, door: f32, width: f32) -> Vec<Solid> {
    let piece = |side: f32| {
        Solid::between(
            vec2(x, door + side * width / 2.0),
            vec2(x + 0.3, side * 20.0),
        )
    };
    vec![piece(-1.0), piece(1.0)]
}

pub struct World {
    pub grid: Grid,
    pub solids: Vec<Solid>,
    pub settings: Settings,
    pub steering: Steering,
    pub position: Vec2,
    pub exempt: bool,
    pub track: Vec<Tick>,
}

#[derive(Clone, Copy, Debug)]
pub struct Tick {
    pub stick: Vec2,
    pub velocity: Vec2,
    pub position: Vec2,
    pub stalled: bool,
}

impl World {
    pub fn new(solids: Vec<Solid>, cell: f32) -> Self {
        Self::under(solids, Frame::square(Affine3A::IDENTITY, cell).unwrap())
    }

    pub fn under(solids: Vec<Solid>, frame: Frame) -> Self {
        let region = frame.cells_under(
            [(-4.0, -14.0), (-4.0, 14.0), (34.0, -14.0), (34.0, 14.0)]
                .map(|(x, z)| Vec3::new(x, 0.0, z)),
        );
        let place = |cell: IVec2, within: Vec2| {
            let at = cell.as_vec2() + within;
            let world = frame.to_world(Vec3::new(at.x, 0.0, at.y));
            vec2(world.x, world.z)
        };
        let touches = |cell: IVec2, solid: &Solid| {
            let mut samples = Rect::new(IVec2::ZERO, IVec2::splat(6))
                .cells()
                .map(|at| at.as_vec2() * 0.196 + 0.01);
            solid.away(place(cell, Vec2::splat(0.5))).1 < 2.0 * frame.cell_length()
                && samples.any(|within| solid.away(place(cell, within)).1 <= 0.0)
        };
        let terrains: Vec<_> = region
            .cells()
            .map(|cell| u8::from(!solids.iter().any(|solid| touches(cell, solid))))
            .collect();
        let mut grid = Grid::default();
        grid.set_frame(frame);
        grid.load_cells(region, &terrains).unwrap();
        Self {
            grid,
            solids,
            settings: Settings::at_scale(1.0),
            steering: Steering::default(),
            position: Vec2::ZERO,
            exempt: false,
            track: Vec::new(),
        }
    }

    pub fn tick(&mut self, stick: Vec2) -> Option<Vec2> {
        let input = Input {
            position: Vec3::new(self.position.x, 0.0, self.position.y),
            radius: RADIUS,
            half_box: None,
            height: 1.8,
            speed: SPEED,
            braking: 0.0,
            stick,
            delta: DELTA,
        };
        let grid = self.grid.snapshot(&Query::default());
        let wish = self
            .steering
            .update(Some(&grid), &input, &self.settings, |_| self.exempt);
        let (before, velocity) = (self.position, wish.unwrap_or_default());
        self.position += velocity * DELTA;
        for _ in 0..8 {
            for solid in &self.solids {
                let (out, distance) = solid.away(self.position);
                self.position += out * (RADIUS - distance).max(0.0);
            }
        }
        let stalled = before.distance(self.position) < 0.25 * velocity.length() * DELTA;
        self.track.push(Tick {
            stick,
            velocity,
            position: self.position,
            stalled,
        });
        wish
    }

    pub fn hold(&mut self, stick: Vec2, seconds: f32) {
        for _ in 0..(seconds / DELTA).round() as u32 {
            self.tick(stick);
        }
    }

    pub fn stalls(&self) -> usize {
        self.track.iter().filter(|tick| tick.stalled).count()
    }

    /// The ticks in which the help swings to the other side of the stick.
    pub fn swings(&self) -> Vec<usize> {
        let turns = self
            .track
            .iter()
            .map(|tick| tick.stick.angle_to(tick.velocity));
        let mut firm: Vec<_> = turns
            .enumerate()
            .filter(|(_, turn)| turn.abs() > 0.35)
            .collect();
        firm.dedup_by_key(|(_, turn)| *turn > 0.0);
        firm.into_iter().skip(1).map(|(tick, _)| tick).collect()
    }

    /// A tick from which the body heads left, right and left again within half a second, or the
    /// other way around, turning over 40° each time.
    pub fn dithers(&self) -> Option<usize> {
        let headings: Vec<_> = self
            .track
            .iter()
            .map(|tick| tick.velocity.to_angle())
            .collect();
        (0..headings.len()).find(|&middle| {
            let sides = [
                &headings[middle.saturating_sub(15)..middle],
                &headings[middle..headings.len().min(middle + 15)],
            ];
            [1.0, -1.0].into_iter().any(|way: f32| {
                let opposes = |heading: &f32| heading * way < -0.35;
                headings[middle] * way > 0.35 && sides.iter().all(|side| side.iter().any(opposes))
            })
        })
    }

    /// Draws the run, and returns the file's path for a failed test's message.
    pub fn plot(&self, name: &str) -> String {
        let mut svg = String::from(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-100 -600 3200 1200" width="960" height="360">"#,
        );
        let frame = self.grid.frame();
        for cell in self
            .grid
            .region()
            .cells()
            .filter(|&cell| self.grid.is_cell_solid(cell, None))
        {
            let (at, r) = (frame.centre(cell, 0.0) * 100.0, frame.cell_length() * 50.0);
            write!(
                svg,
                r#"<rect x="{}" y="{}" width="{2}" height="{2}" fill="pink"/>"#,
                at.x - r,
                at.z - r,
                2.0 * r
            )
            .unwrap();
        }
        for solid in &self.solids {
            let (at, half, round) = (
                solid.centre * 100.0,
                (solid.half + solid.rounding) * 100.0,
                solid.rounding * 100.0,
            );
            let place = format!(
                "translate({} {}) rotate({})",
                at.x,
                at.y,
                solid.angle.to_degrees()
            );
            let size = format!(
                r#"x="{}" y="{}" width="{}" height="{}""#,
                -half.x,
                -half.y,
                2.0 * half.x,
                2.0 * half.y
            );
            write!(
                svg,
                r#"<rect {size} rx="{round}" ry="{round}" transform="{place}" fill="gray"/>"#
            )
            .unwrap();
        }
        for tick in &self.track {
            let (at, fill) = (
                tick.position * 100.0,
                if tick.stalled { "red" } else { "blue" },
            );
            write!(
                svg,
                r#"<circle cx="{}" cy="{}" r="4" fill="{fill}"/>"#,
                at.x, at.y
            )
            .unwrap();
        }
        for tick in self.swings() {
            let at = self.track[tick].position * 100.0;
            write!(
                svg,
                r#"<circle cx="{}" cy="{}" r="10" fill="orange"/>"#,
                at.x, at.y
            )
            .unwrap();
        }
        let path = format!("{}/steer-{name}.svg", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&path, svg + "</svg>").unwrap();
        path
    }
}
