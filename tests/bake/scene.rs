//! Builds small levels and reads what they bake to.

use std::collections::{HashMap, HashSet};

use glam::{Affine3A, IVec2, Quat, Vec3};
use gridwalk::bake::{Collider, Level, Settings, Shape, Walker};
use gridwalk::grid::{Floor, Frame, NO_FLOOR, Patch, Rect, SIDES, SOLID};

pub fn settings(size: i32, cell: f32) -> Settings {
    Settings {
        frame: Frame::square(Affine3A::IDENTITY, cell).unwrap(),
        region: Rect::new(IVec2::ZERO, IVec2::splat(size)),
        walker: Some(Walker::default()),
        exact_walls: true,
    }
}

pub fn at(shape: Shape, position: [f32; 3]) -> Collider {
    Collider::new(shape, Affine3A::from_translation(position.into()))
}

pub fn block(min: [f32; 3], max: [f32; 3]) -> Collider {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    let half_size = (max - min) / 2.0;
    at(Shape::Box { half_size }, (min + half_size).into())
}

pub fn floor() -> Collider {
    block([-1.0, -1.0, -1.0], [100.0, 0.0, 100.0])
}

/// A slab whose top rises along x from the ground at `x`, for `run`.
pub fn ramp(x: f32, run: f32, degrees: f32, z: [f32; 2]) -> Collider {
    let angle = degrees.to_radians();
    let half_size = Vec3::new(run / angle.cos() / 2.0 + 1.0, 0.1, (z[1] - z[0]) / 2.0);
    let foot =
        Affine3A::from_rotation_translation(Quat::from_rotation_z(angle), [x, 0.0, z[0]].into());
    let centre = Vec3::new(half_size.x - 2.0, -0.1, half_size.z);
    Collider::new(
        Shape::Box { half_size },
        foot * Affine3A::from_translation(centre),
    )
}

/// Quads, clockwise from the front.
pub fn mesh(quads: &[[Vec3; 4]], two_sided: bool) -> Collider {
    let corners = quads
        .iter()
        .flat_map(|q| [0, 1, 2, 0, 2, 3].map(|i| q[i]))
        .collect();
    at(Shape::Mesh { corners, two_sided }, [0.0; 3])
}

/// A box's sides, facing outwards.
pub fn box_quads(min: [f32; 3], max: [f32; 3]) -> Vec<[Vec3; 4]> {
    let corner = |bits: usize| Vec3::from(std::array::from_fn(|i| [min, max][bits >> i & 1][i]));
    let sides = [
        [2, 6, 4, 0],
        [5, 7, 3, 1],
        [4, 5, 1, 0],
        [3, 7, 6, 2],
        [1, 3, 2, 0],
        [6, 7, 5, 4],
    ];
    sides.map(|side| side.map(corner)).to_vec()
}

#[derive(Debug, PartialEq)]
pub struct Baked(pub HashMap<IVec2, Vec<Floor>>);

impl Baked {
    pub fn new(colliders: &[Collider], settings: Settings) -> Self {
        Self::part(colliders, settings, settings.region)
    }

    pub fn part(colliders: &[Collider], settings: Settings, rect: Rect) -> Self {
        let level = Level::new(colliders, settings, rect);
        let mut columns = HashMap::new();
        for patch in settings
            .bands(rect)
            .into_iter()
            .flat_map(|band| level.bake(band))
            .map(|tile| tile.cells)
        {
            for (index, cell) in patch.rect().cells().enumerate() {
                let column = match &patch {
                    Patch::Flat { terrains, .. } => vec![Floor {
                        height: 0.0,
                        terrain: terrains[index],
                        sides: [NO_FLOOR; 4],
                    }],
                    Patch::Columns { starts, floors, .. } => {
                        floors[starts[index] as usize..starts[index + 1] as usize].to_vec()
                    }
                };
                assert!(
                    columns.insert(cell, column).is_none(),
                    "{cell} is baked twice"
                );
            }
        }
        Self(columns)
    }

    /// The heights of the open floors of one column.
    pub fn open(&self, x: i32, z: i32) -> Vec<f32> {
        let floors = self.0[&IVec2::new(x, z)].iter();
        floors
            .filter(|f| f.terrain != SOLID)
            .map(|f| f.height)
            .collect()
    }

    /// The cells with no open floor at height zero, row by row.
    pub fn blocked(&self) -> Vec<[i32; 2]> {
        let mut cells: Vec<_> = self.0.keys().map(IVec2::to_array).collect();
        cells.retain(|&[x, z]| !self.open(x, z).contains(&0.0));
        cells.sort_by_key(|&[x, z]| (z, x));
        cells
    }

    /// Whether one can walk between the floors at two places: cell x, height, cell z.
    pub fn joins(&self, from: (i32, f32, i32), to: (i32, f32, i32)) -> bool {
        let find = |(x, height, z): (i32, f32, i32)| {
            let cell = IVec2::new(x, z);
            let is_it = |f: &Floor| f.terrain != SOLID && (f.height - height).abs() < 0.01;
            let floor = self.0[&cell].iter().position(is_it);
            (
                cell,
                floor.unwrap_or_else(|| panic!("no floor at {height}: {:?}", self.0[&cell])),
            )
        };
        let mut queue = vec![find(from)];
        let mut seen = HashSet::from([find(from)]);
        while let Some((cell, floor)) = queue.pop() {
            for (side, next) in SIDES.into_iter().zip(self.0[&cell][floor].sides) {
                let next = (cell + side, usize::from(next));
                let floor = self.0.get(&next.0).and_then(|column| column.get(next.1));
                if floor.is_some_and(|floor| floor.terrain != SOLID) && seen.insert(next) {
                    queue.push(next);
                }
            }
        }
        seen.contains(&find(to))
    }
}

pub fn cells(x: std::ops::Range<i32>, z: std::ops::Range<i32>) -> Vec<[i32; 2]> {
    z.flat_map(|z| x.clone().map(move |x| [x, z])).collect()
}
