//! The ways to change a grid's cells.

use glam::{IVec2, Vec3};

use super::{
    Edits, Effect, Grid, Ground, Layout, MAX_CELLS, MAX_FLOORS, Node, Rect, SOLID, Stamp, StampId,
};
use crate::Error;

impl Grid {
    /// Replaces the baked layer and keeps the others. Only the cells that differ count as changed,
    /// and a clone of [`Grid::ground`] with a patch written to it is compared quickly.
    pub fn set_ground(&mut self, ground: Ground) {
        self.layers.set_baked(ground);
        self.publish(false);
        self.place_generated_links();
    }

    /// Starts again with one level floor of these terrains, row by row. Script edits are dropped.
    pub fn load_cells(&mut self, region: Rect, terrains: &[u8]) -> Result<(), Error> {
        let ground = Ground::flat(region, terrains)?;
        self.layers.set_baked(Ground::default());
        self.layers.set_edits(Edits::default());
        self.set_ground(ground);
        Ok(())
    }

    /// Changes the region and keeps the baked cells in it. New cells are open.
    pub fn resize(&mut self, region: Rect) -> Result<(), Error> {
        let mut ground = self.ground().relaid(region)?;
        for new in region.without(self.region()) {
            ground.write_level(new, &vec![1; new.area() as usize])?;
        }
        self.set_ground(ground);
        Ok(())
    }

    /// Replaces the baked cells of `rect` with one level floor of these terrains, row by row. Those
    /// outside the region are left out. Edits stay.
    pub fn load_chunk(&mut self, rect: Rect, terrains: &[u8]) -> Result<(), Error> {
        Layout::new(rect)?;
        let mut ground = self.ground().clone();
        ground.write_level(rect, terrains)?;
        self.set_ground(ground);
        Ok(())
    }

    /// Whether its region moves over a larger world, so that what is outside may come into it.
    pub fn is_sliding(&self) -> bool {
        self.is_sliding
    }

    /// See [`Self::is_sliding`].
    pub fn set_sliding(&mut self, is_sliding: bool) {
        self.is_sliding = is_sliding;
    }

    /// Whether the column has no floor to stand on, or `floor` is not one.
    pub fn is_cell_solid(&self, cell: IVec2, floor: Option<u8>) -> bool {
        self.cell_terrain(cell, floor) == SOLID
    }

    /// The terrain of `floor`, or of the column's lowest open floor.
    pub fn cell_terrain(&self, cell: IVec2, floor: Option<u8>) -> u8 {
        let floors = self
            .cells()
            .column(cell)
            .filter(|node| floor.is_none_or(|floor| node.floor() == usize::from(floor)));
        floors
            .map(|node| self.cells().terrain(node))
            .find(|&terrain| terrain != SOLID)
            .unwrap_or(SOLID)
    }

    /// The middle of `floor`, or of the column's lowest open floor; at height zero if it has none.
    pub fn cell_centre(&self, cell: IVec2, floor: Option<u8>) -> Vec3 {
        let cells = self.cells();
        let wanted = |node: &Node| {
            floor.map_or(cells.terrain(*node) != SOLID, |floor| {
                node.floor() == usize::from(floor)
            })
        };
        let node = cells
            .column(cell)
            .find(wanted)
            .or_else(|| cells.column(cell).next().filter(|_| floor.is_none()));
        self.frame
            .centre(cell, node.map_or(0.0, |node| cells.height(node)))
    }

    /// Blocks or opens one floor, or all of a column. It cannot add a floor where none was baked.
    pub fn set_cell_solid(
        &mut self,
        cell: IVec2,
        floor: Option<u8>,
        solid: bool,
    ) -> Result<(), Error> {
        self.check_cell(cell)?;
        self.fill_solid(Rect::of_cell(cell), floor, solid)
    }

    /// As [`Self::set_cell_solid`], for those of `cells` that can be edited.
    pub fn fill_solid(&mut self, cells: Rect, floor: Option<u8>, solid: bool) -> Result<(), Error> {
        self.layers
            .set_solid(self.editable(cells, floor)?, floor, solid);
        self.publish(false);
        Ok(())
    }

    /// A solid cell stays solid, and has this terrain once opened.
    pub fn set_cell_terrain(
        &mut self,
        cell: IVec2,
        floor: Option<u8>,
        terrain: u8,
    ) -> Result<(), Error> {
        self.check_cell(cell)?;
        self.fill_terrain(Rect::of_cell(cell), floor, terrain)
    }

    /// As [`Self::set_cell_terrain`], for those of `cells` that can be edited.
    pub fn fill_terrain(
        &mut self,
        cells: Rect,
        floor: Option<u8>,
        terrain: u8,
    ) -> Result<(), Error> {
        let cells = self.editable(cells, floor)?;
        Error::unless(terrain != SOLID, "terrain", "from 1 to 255")?;
        self.layers.set_terrain(cells, floor, terrain);
        self.publish(false);
        Ok(())
    }

    /// Lets sight through a column, solid or not.
    pub fn set_cell_transparent(&mut self, cell: IVec2, is_transparent: bool) -> Result<(), Error> {
        self.check_cell(cell)?;
        self.layers.set_transparent(cell, is_transparent);
        Ok(())
    }

    /// Undoes the edits of one floor, or of all of a column.
    pub fn clear_cell_edit(&mut self, cell: IVec2, floor: Option<u8>) -> Result<(), Error> {
        self.check_cell(cell)?;
        self.clear_edits(Rect::of_cell(cell), floor)
    }

    /// As [`Self::clear_cell_edit`], for those of `cells` that can be edited.
    pub fn clear_edits(&mut self, cells: Rect, floor: Option<u8>) -> Result<(), Error> {
        self.layers.clear_edits(self.editable(cells, floor)?, floor);
        self.publish(false);
        Ok(())
    }

    /// Before there is ground, and while it slides, any cell that a region could hold may be edited.
    fn editable_region(&self) -> Rect {
        match self.is_baked() && !self.is_sliding {
            true => self.region(),
            false => Layout::bounds(),
        }
    }

    pub(super) fn check_cell(&self, cell: IVec2) -> Result<(), Error> {
        let is_editable = self.editable_region().contains(cell);
        is_editable.then_some(()).ok_or(Error::OutsideRegion(cell))
    }

    fn editable(&self, cells: Rect, floor: Option<u8>) -> Result<Rect, Error> {
        let is_floor = floor.is_none_or(|floor| usize::from(floor) < MAX_FLOORS);
        Error::unless(is_floor, "floor", "from 0 to 15")?;
        let cells = cells.intersection(self.editable_region());
        Error::unless(
            cells.area() <= MAX_CELLS,
            "the rectangle",
            "at most 8192 x 8192 cells",
        )?;
        Ok(cells)
    }

    /// What has been set on single cells.
    pub fn edits(&self) -> &Edits {
        self.layers.edits()
    }

    /// Replaces every cell edit.
    pub fn set_edits(&mut self, edits: Edits) {
        self.layers.set_edits(edits);
        self.publish(false);
    }

    /// Lays an obstacle or an area over the cells.
    pub fn add_stamp(&mut self, stamp: Stamp) -> Result<StampId, Error> {
        stamp.check()?;
        let id = self.layers.add_stamp(stamp);
        self.publish(self.layers.is_obstacle(id));
        Ok(id)
    }

    /// Does nothing when `id` has been removed.
    pub fn replace_stamp(&mut self, id: StampId, stamp: Stamp) -> Result<(), Error> {
        stamp.check()?;
        let by_obstacle = self.layers.is_obstacle(id) && stamp.effect == Effect::Obstacle;
        self.layers.replace_stamp(id, stamp);
        self.publish(by_obstacle);
        Ok(())
    }

    /// Does nothing when `id` has been removed.
    pub fn remove_stamp(&mut self, id: StampId) {
        let by_obstacle = self.layers.is_obstacle(id);
        self.layers.remove_stamp(id);
        self.publish(by_obstacle);
    }
}
