//! Bakes a floor and a wall with a door in it, and finds out who fits through.

use gridwalk::bake::{Collider, Level, Settings, Shape, Walker};
use gridwalk::glam::{Affine3A, IVec2, Vec3};
use gridwalk::grid::{Frame, Grid, Rect};
use gridwalk::search::Query;

fn block(centre: [f32; 3], size: [f32; 3]) -> Collider {
    let half_size = Vec3::from(size) / 2.0;
    Collider::new(
        Shape::Box { half_size },
        Affine3A::from_translation(centre.into()),
    )
}

fn main() -> Result<(), gridwalk::Error> {
    // The door is 0.9 wide.
    let colliders = [
        block([0.0, -0.5, 0.0], [10.0, 1.0, 10.0]),
        block([0.0, 1.5, -2.95], [0.2, 3.0, 5.0]),
        block([0.0, 1.5, 2.95], [0.2, 3.0, 5.0]),
    ];
    let walker = Walker::default();
    let settings = Settings {
        frame: Frame::square(Affine3A::IDENTITY, 0.5).expect("cells have a size"),
        region: Rect::new(IVec2::splat(-10), IVec2::splat(20)),
        walker: Some(walker),
        exact_walls: true,
    };

    // `bake::Feed` does the same on a pool's threads.
    let mut ground = settings.empty_ground()?;
    let level = Level::new(&colliders, settings, settings.region);
    for tile in settings
        .bands(settings.region)
        .into_iter()
        .flat_map(|band| level.bake(band))
    {
        tile.write_to(&mut ground)?;
    }
    let mut grid = Grid::default();
    grid.set_frame(settings.frame);
    grid.set_stature(walker.stature(&settings.frame));
    grid.set_ground(ground);

    for (agent_radius, should_fit) in [(0.4, true), (0.5, false)] {
        let snapshot = grid.snapshot(&Query {
            agent_radius,
            ..Query::default()
        });
        let fits = snapshot.is_reachable(Vec3::new(-3.0, 0.0, 2.0), Vec3::new(3.0, 0.0, 2.0));
        println!("A radius of {agent_radius} fits: {fits}");
        assert_eq!(fits, should_fit);
    }
    Ok(())
}

#[test]
fn it_runs() -> Result<(), gridwalk::Error> {
    main()
}
