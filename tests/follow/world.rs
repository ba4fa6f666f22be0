//! What the one tick does besides walking: sticks, the game's own requests, and leaving.

use glam::{IVec2, Vec2, Vec3Swizzles};
use gridwalk::choose_grid;
use gridwalk::follow::{Agent, AgentId, Senses};
use gridwalk::follow::{Outcome, State};
use gridwalk::grid::{Grid, Rect};
use gridwalk::search::{Query, Status};

use crate::scene::{Scene, at, walker};

fn pillar() -> Scene {
    Scene::generated([20, 11], |x, y| (x, y) != (8, 5))
}

struct AllExempt;

impl Senses for AllExempt {
    fn is_exempt(&mut self, _: AgentId, _: &Agent, _: Vec2) -> bool {
        true
    }
}

#[test]
fn a_stick_cancels_the_order_and_leads_around_a_pillar() {
    let mut scene = pillar();
    scene.send(walker(0.3), at(3.5, 5.5), at(3.5, 1.5));
    scene.agent(0).set_stick(Some(Vec2::X));
    scene.run(3.0);
    assert_eq!(
        (scene.outcomes(0), scene.agent(0).state()),
        (vec![Outcome::Cancelled], State::Steering)
    );
    assert!(scene.bodies[0].feet.x > 12.0, "{}", scene.bodies[0].feet);
    scene.agent(0).set_stick(None);
    scene.run(1.0);
    assert_eq!(
        (scene.agent(0).state(), scene.agent(0).velocity().xz()),
        (State::Idle, Vec2::ZERO)
    );
    assert!(scene.agent(0).steering_path().is_empty());
}

#[test]
fn a_stick_leads_up_to_what_is_exempt() {
    let mut scene = pillar();
    scene.add(walker(0.3), at(3.5, 5.5));
    scene.agent(0).set_stick(Some(Vec2::X));
    let delta = scene.delta;
    for _tick in 0..180 {
        scene.world.tick_with(&scene.pool, delta, &mut AllExempt);
        let agent = scene.agent(0);
        agent.observe(agent.next_feet(delta), delta);
    }
    assert!(scene.agent(0).feet().distance(at(7.7, 5.5)) < 0.05);
}

#[test]
fn a_tick_reports_changes_and_the_games_own_answers_even_when_time_stands_still() {
    let mut scene = pillar();
    scene.send(walker(0.3), at(3.5, 5.5), at(15.5, 5.5));
    scene.tick();
    let Scene { world, pool, .. } = &mut scene;
    let ticket = world
        .requests
        .submit(at(1.5, 1.5), at(9.5, 9.5), Query::default(), 0)
        .unwrap();
    world.grid.set_cell_solid(IVec2::ZERO, None, true).unwrap();
    let [first, second] = [(); 2].map(|()| world.tick(pool, 0.0));
    assert_eq!(
        (first.changed_cells, first.searches),
        (vec![Rect::of_cell(IVec2::ZERO)], 1)
    );
    assert!(first.answers.is_empty(), "the agent took its own");
    assert_eq!(
        (second.answers[0].ticket, second.answers[0].path.status),
        (ticket, Status::Found)
    );
    assert_eq!(scene.agent(0).next_feet(1.0), at(3.5, 5.5));
}

#[test]
fn an_agent_that_leaves_withdraws_its_search_and_keeps_its_order() {
    let (mut old, mut new) = (pillar(), pillar());
    old.send(walker(0.3), at(3.5, 5.5), at(15.5, 5.5));
    old.tick();
    assert_eq!(old.world.requests.len(), 1);
    let id = old.world.crowd.iter().next().unwrap().0;
    let agent = old.world.remove_agent(id).unwrap();
    assert!(old.world.requests.is_empty() && old.world.remove_agent(id).is_none());
    new.add(walker(0.3), agent.feet());
    *new.agent(0) = agent;
    new.finish_cleanly(10.0);
    assert_eq!(new.outcomes(0), [Outcome::Arrived]);
}

#[test]
fn a_body_keeps_its_grid_unless_another_is_nearer() {
    let grid = pillar().world.grid;
    let remoteness = [at(3.5, 5.5), at(8.5, 5.5), at(22.5, 5.5)]
        .map(|feet| grid.remoteness(feet, Rect::default()));
    assert_eq!(remoteness, [0, 0, 4], "a solid cell has a floor too");
    let unbaked = Grid::default();
    assert_eq!(unbaked.remoteness(at(3.5, 5.5), grid.region()), 1);
    let choose = |remoteness: &[u64], present| {
        choose_grid(remoteness.len(), present, |index| remoteness[index])
    };
    assert_eq!(choose(&[], None), None);
    assert_eq!(choose(&[3, 1, 1], None), Some(1));
    assert_eq!(choose(&[3, 1, 1], Some(2)), Some(2));
    assert_eq!(choose(&[0, 1, 1], Some(2)), Some(0));
    assert_eq!(
        choose_grid(1000, Some(7), |index| [0][index - 7]),
        Some(7),
        "no other is asked"
    );
}
