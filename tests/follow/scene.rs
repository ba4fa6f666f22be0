//! A world whose bodies go exactly where they are told.

use glam::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles};
use gridwalk::World;
use gridwalk::follow::{Agent, AgentId, Drive, Event, Outcome, Settings};
use gridwalk::grid::{Frame, Rect};
use gridwalk::pool::Pool;

pub struct Body {
    id: AgentId,
    pub feet: Vec3,
    pub events: Vec<Event>,
}

pub struct Scene {
    pub world: World,
    pub pool: Pool,
    pub bodies: Vec<Body>,
    pub delta: f32,
    pub time: f32,
}

pub fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub fn walker(radius: f32) -> Settings {
    Settings {
        radius,
        drive: Drive::Grid,
        ..Settings::at_scale(1.0)
    }
}

impl Scene {
    pub fn without_ground() -> Self {
        let mut world = World::default();
        world.requests.delivery_ticks = 1;
        Self {
            world,
            pool: Pool::new(0),
            bodies: Vec::new(),
            delta: 1.0 / 60.0,
            time: 0.0,
        }
    }

    pub fn generated(size: [i32; 2], is_open: impl Fn(i32, i32) -> bool) -> Self {
        let region = Rect::new(IVec2::ZERO, size.into());
        let terrains: Vec<u8> = region
            .cells()
            .map(|cell| is_open(cell.x, cell.y).into())
            .collect();
        let mut scene = Self::without_ground();
        scene.world.grid.load_cells(region, &terrains).unwrap();
        scene
    }

    /// `#` is a wall.
    pub fn drawn(rows: &[&str]) -> Self {
        let size = [rows[0].len() as i32, rows.len() as i32];
        Self::generated(size, |x, y| rows[y as usize].as_bytes()[x as usize] != b'#')
    }

    pub fn open(side: i32) -> Self {
        Self::generated([side, side], |_, _| true)
    }

    pub fn with_cells_of(mut self, size: f32) -> Self {
        self.world
            .grid
            .set_frame(Frame::square(Affine3A::IDENTITY, size).unwrap());
        self
    }

    pub fn add(&mut self, settings: Settings, feet: Vec3) -> usize {
        let id = self.world.crowd.add(Agent::new(settings, feet));
        self.bodies.push(Body {
            id,
            feet,
            events: Vec::new(),
        });
        self.bodies.len() - 1
    }

    pub fn send(&mut self, settings: Settings, from: Vec3, to: Vec3) -> usize {
        let body = self.add(settings, from);
        self.agent(body).move_to(to);
        body
    }

    pub fn agent(&mut self, body: usize) -> &mut Agent {
        self.world.crowd.get_mut(self.bodies[body].id).unwrap()
    }

    pub fn set_solid(&mut self, x: i32, y: i32, solid: bool) {
        self.world
            .grid
            .set_cell_solid(IVec2::new(x, y), None, solid)
            .unwrap();
    }

    pub fn tick(&mut self) {
        for body in &self.bodies {
            let agent = self.world.crowd.get_mut(body.id).unwrap();
            agent.follow_ground(self.world.grid.frame(), || Some(body.feet));
            agent.observe(body.feet, self.delta);
        }
        assert!(self.world.tick(&self.pool, self.delta).answers.is_empty());
        for body in &mut self.bodies {
            let agent = self.world.crowd.get_mut(body.id).unwrap();
            body.feet = agent.next_feet(self.delta);
            body.events
                .extend(std::iter::from_fn(|| agent.next_event()));
        }
        self.time += self.delta;
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / self.delta).round() as u32).for_each(|_| self.tick());
    }

    /// Ticks until no order is left or `seconds` pass, with `watch` after each tick.
    pub fn finish(&mut self, seconds: f32, mut watch: impl FnMut(&mut Self)) {
        let deadline = self.time + seconds;
        while self.time < deadline
            && self
                .world
                .crowd
                .iter()
                .any(|(_, agent)| agent.goal().is_some())
        {
            self.tick();
            watch(self);
        }
    }

    /// As [`Self::finish`], failing if anyone touches a wall. Returns the worst overlap.
    pub fn finish_cleanly(&mut self, seconds: f32) -> f32 {
        let mut worst = 0.0f32;
        self.finish(seconds, |scene| {
            scene.assert_clear_of_walls();
            worst = worst.max(scene.overlap());
        });
        worst
    }

    pub fn outcomes(&self, body: usize) -> Vec<Outcome> {
        let outcome = |event: &Event| match *event {
            Event::Finished(outcome) => Some(outcome),
            _ => None,
        };
        self.bodies[body]
            .events
            .iter()
            .filter_map(outcome)
            .collect()
    }

    pub fn arrivals(&self) -> usize {
        (0..self.bodies.len())
            .filter(|&body| self.outcomes(body) == [Outcome::Arrived])
            .count()
    }

    pub fn paths_taken(&self, body: usize) -> usize {
        self.bodies[body]
            .events
            .iter()
            .filter(|event| **event == Event::PathChanged)
            .count()
    }

    fn radius(&self, body: &Body) -> f32 {
        self.world.crowd.get(body.id).unwrap().settings().radius
    }

    /// The deepest that two bodies are inside each other, as a share of their summed radii.
    pub fn overlap(&self) -> f32 {
        let mut discs: Vec<_> = self
            .bodies
            .iter()
            .map(|body| (body.feet, self.radius(body)))
            .collect();
        discs.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        let widest = discs.iter().map(|disc| disc.1).fold(0.0, f32::max);
        let mut worst = 0.0f32;
        for (index, (a, radius)) in discs.iter().enumerate() {
            for (b, other) in discs[index + 1..]
                .iter()
                .take_while(|b| b.0.x - a.x < 2.0 * widest)
            {
                worst = worst.max(1.0 - a.distance(*b) / (radius + other));
            }
        }
        worst
    }

    /// For a flat grid of square cells.
    pub fn assert_clear_of_walls(&self) {
        for body in &self.bodies {
            let centre = self.world.grid.frame().to_cells(body.feet).xz();
            let radius = self.world.grid.frame().radius_in_cells(self.radius(body));
            for cell in Rect::of_cell(centre.floor().as_ivec2())
                .grown(radius as i32 + 1)
                .cells()
            {
                let nearest = centre.clamp(cell.as_vec2(), cell.as_vec2() + Vec2::ONE);
                let touches = nearest.distance(centre) < radius * 0.97;
                assert!(
                    !(touches && self.world.grid.is_cell_solid(cell, None)),
                    "{} is in the wall at {cell} after {} s",
                    body.feet,
                    self.time
                );
            }
        }
    }
}
