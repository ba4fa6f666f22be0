//! Two rows of agents change sides, past each other and a pillar.

use gridwalk::World;
use gridwalk::follow::{Agent, Drive, Event, Outcome, Settings};
use gridwalk::glam::{IVec2, Vec3};
use gridwalk::grid::Rect;
use gridwalk::pool::Pool;

const DELTA: f32 = 1.0 / 60.0;

fn main() -> Result<(), gridwalk::Error> {
    let (mut world, pool) = (World::default(), Pool::new(Pool::default_workers()));
    world
        .grid
        .load_cells(Rect::new(IVec2::ZERO, IVec2::splat(20)), &[1; 400])?;
    world.grid.set_cell_solid(IVec2::splat(10), None, true)?;
    // Paths come after exactly one tick, so that every run is the same.
    world.requests.delivery_ticks = 1;

    let settings = Settings {
        drive: Drive::Grid,
        ..Settings::at_scale(1.0)
    };
    for row in 5..15 {
        for [from, to] in [[2.5, 17.5], [17.5, 2.5]] {
            let at = |x| Vec3::new(x, 0.0, row as f32 + 0.5);
            let mut agent = Agent::new(settings.clone(), at(from));
            agent.move_to(at(to));
            world.crowd.add(agent);
        }
    }

    let mut arrivals = 0;
    for _tick in 0..1200 {
        world.tick(&pool, DELTA);
        for (id, agent) in world.crowd.iter_mut() {
            // A game with physics would move a body here, and say where that really got to.
            agent.observe(agent.next_feet(DELTA), DELTA);
            while let Some(event) = agent.next_event() {
                if event == Event::Finished(Outcome::Arrived) {
                    println!("{id:?} has arrived at {}", agent.feet());
                    arrivals += 1;
                }
            }
        }
    }
    assert_eq!(arrivals, 20);
    Ok(())
}

#[test]
fn it_runs() -> Result<(), gridwalk::Error> {
    main()
}
