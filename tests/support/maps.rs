//! Reads the Moving AI Lab's benchmark maps (Sturtevant, 2012) and their queries.

use std::path::{Path, PathBuf};

use glam::IVec2;
use gridwalk::grid::{Grid, Rect};

pub struct Map {
    pub name: String,
    pub size: IVec2,
    /// Row by row. Zero is solid, and any other terrain costs its own number.
    pub terrains: Vec<u8>,
    pub trips: Vec<Trip>,
}

#[derive(Clone, Copy, Debug)]
pub struct Trip {
    pub from: IVec2,
    pub to: IVec2,
    pub optimum: f64,
}

impl Trip {
    /// Some files give only two decimals.
    pub fn is_optimal(&self, cost: f64) -> bool {
        (cost - self.optimum).abs() <= 0.011 + 1e-5 * self.optimum
    }
}

/// Every map of one set, such as "uniform", in the folder that `GRIDWALK_MAPS` names.
pub fn read_set(set: &str) -> Vec<Map> {
    let folder = PathBuf::from(
        std::env::var_os("GRIDWALK_MAPS").expect("pass --maps DIR, or set GRIDWALK_MAPS"),
    )
    .join(set);
    let entries =
        std::fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let with_extension = |extension: &'static str| {
        files
            .iter()
            .filter(move |file| file.extension().is_some_and(|own| own == extension))
    };
    let read = |map: &PathBuf| {
        let name = map.file_stem().unwrap().to_string_lossy();
        let queries = with_extension("scen").find(|file| {
            file.file_name()
                .unwrap()
                .to_string_lossy()
                .starts_with(&*name)
        });
        Map::read(
            map,
            queries.unwrap_or_else(|| panic!("{name} has no .scen file")),
        )
    };
    with_extension("map").map(read).collect()
}

impl Map {
    fn read(map: &Path, queries: &Path) -> Self {
        let [map_text, query_text] =
            [map, queries].map(|file| std::fs::read_to_string(file).unwrap());
        let rows: Vec<_> = map_text
            .lines()
            .skip(4)
            .filter(|row| !row.is_empty())
            .collect();
        let terrain = |symbol: u8| match symbol {
            b'.' => 1,
            b'1'..=b'9' => symbol - b'0',
            _ => 0,
        };
        let trip = |line: &str| {
            let numbers: Vec<f64> = line
                .split_whitespace()
                .skip(4)
                .map(|field| field.parse().unwrap())
                .collect();
            let cell = |first: usize| IVec2::new(numbers[first] as i32, numbers[first + 1] as i32);
            Trip {
                from: cell(0),
                to: cell(2),
                optimum: numbers[4],
            }
        };
        Self {
            name: map.file_stem().unwrap().to_string_lossy().into(),
            size: IVec2::new(rows[0].len() as i32, rows.len() as i32),
            terrains: rows
                .iter()
                .flat_map(|row| row.bytes().map(terrain))
                .collect(),
            trips: query_text
                .lines()
                .skip(1)
                .filter(|line| !line.trim().is_empty())
                .map(trip)
                .collect(),
        }
    }

    pub fn region(&self) -> Rect {
        Rect::new(IVec2::ZERO, self.size)
    }

    /// Zero outside the map.
    pub fn terrain(&self, cell: IVec2) -> u8 {
        if self.region().contains(cell) {
            self.terrains[self.region().index_of(cell)]
        } else {
            0
        }
    }

    /// With cells of one unit.
    pub fn grid(&self) -> Grid {
        let mut grid = Grid::default();
        grid.load_cells(self.region(), &self.terrains).unwrap();
        (2..=9).for_each(|terrain| grid.set_terrain_cost(terrain, terrain.into()).unwrap());
        grid
    }

    /// `count` trips, spread evenly from the shortest to the longest.
    pub fn sample(&self, count: usize) -> Vec<Trip> {
        let count = count.min(self.trips.len());
        (0..count)
            .map(|index| self.trips[index * self.trips.len() / count])
            .collect()
    }
}
