extends "../bake/tiles.gd"
## Hexagons and thin walls from tile maps, against the engine's own tile geometry.

const HEXAGON := AStarGridNode2D.CELL_SHAPE_HEXAGON
const AREA := Rect2i(-3, -4, 9, 8)


func filled(tiles: TileSet, others := {}) -> TileMapLayer:
	var painted := {}
	for cell in cells(AREA):
		painted[cell] = others.get(cell, 0)
	return with(layer(tiles, painted), {position = Vector2(13.3, -7.1), rotation = 0.3})


func every_lattice() -> Array:
	var all := []
	for shape in [TileSet.TILE_SHAPE_HEXAGON, TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE]:
		for axis in 2:
			for layout in 6:
				var size := Vector2i(64, 56)
				all.append(
					{
						tile_shape = shape,
						tile_offset_axis = axis,
						tile_layout = layout,
						tile_size = size
					}
				)
	return all


static func sorted(list: Array) -> Array:
	var copy := Array(list).duplicate()
	copy.sort()
	return copy


func test_cells_are_the_tiles_in_every_layout():
	for settings in every_lattice():
		var map := filled(
			tile_set([0, -1, 3], "terrain", settings), {Vector2i(1, 1): 1, Vector2i(-2, 1): 2}
		)
		var grid := await baked_with({cell_shape = HEXAGON, tile_map = map, region = AREA})
		for cell in cells(AREA):
			var place := map.to_global(map.map_to_local(cell))
			check_near(grid.cell_to_world(cell), place, 0.01, str(settings))
			var click := map.map_to_local(cell) + Vector2(26.3, -24.1)
			check_eq(grid.world_to_cell(map.to_global(click)), map.local_to_map(click))
			check(sorted(grid.get_neighbours(cell)) == sorted(map.get_surrounding_cells(cell)))
		check_eq(blocked(grid), [Vector2i(1, 1)], str(settings))
		check_eq(grid.get_cell_terrain(Vector2i(-2, 1)), 3)
		var route := (
			grid.find_path(centre(grid, AREA.position), centre(grid, Vector2i(5, 3))).get_cells()
		)
		check_eq(route.back(), Vector2i(5, 3))
		for index in range(1, route.size()):
			check(route[index] in map.get_surrounding_cells(route[index - 1]))
		grid.free()
		map.free()


func test_a_tile_with_a_collider_blocks_its_own_hexagon_alone():
	var settings := {tile_shape = TileSet.TILE_SHAPE_HEXAGON, tile_size = Vector2i(64, 56)}
	var tiles := tile_set([0, 0], "terrain", settings)
	tiles.add_physics_layer()
	var data: TileData = tiles.get_source(0).get_tile_data(Vector2i(1, 0), 0)
	data.add_collision_polygon(0)
	var corners := [[0, -28], [32, -14], [32, 14], [0, 28], [-32, 14], [-32, -14]]
	data.set_collision_polygon_points(0, 0, corners.map(func(at): return Vector2(at[0], at[1])))
	var map := filled(tiles, {Vector2i(1, 1): 1})
	var grid := await baked_with(
		{cell_shape = HEXAGON, tile_map = map, region = AREA, watch_level = true}
	)
	check_eq(blocked(grid), [Vector2i(1, 1)])
	map.set_cell(Vector2i(1, 1), 0, Vector2i.ZERO)
	map.set_cell(Vector2i(-2, 2), 0, Vector2i(1, 0))
	await soon(func(): return blocked(grid) == [Vector2i(-2, 2)])


func test_tiles_of_the_other_shape_get_a_warning_that_names_the_fix():
	var map := filled(tile_set([0], "terrain", {tile_shape = TileSet.TILE_SHAPE_HEXAGON}))
	expect_warning("set Cell Shape to Hexagon")
	var grid := await baked_with({tile_map = map, collision_mask = 0, region = AREA})
	grid.cell_shape = HEXAGON
	await wait_for(grid.baked)
	check_eq(grid.get_setup_warnings(), PackedStringArray())
	map.tile_set.tile_shape = TileSet.TILE_SHAPE_SQUARE
	check("set Cell Shape to Square" in grid.get_setup_warnings()[0])


func walls_of(grid: AStarGridNode2D, cell: Vector2i) -> Array:
	var exits := grid.get_neighbours(cell).filter(
		func(other): return grid.is_edge_solid(cell, other)
	)
	return sorted(exits.map(func(other): return other - cell))


func test_tile_data_gives_walls_and_passages():
	var tiles := tile_set(["", " Top,  E ", "out s"], "Edges")
	var map := filled(tiles, {Vector2i(0, 0): 1, Vector2i(2, 2): 2})
	map.set_cell(Vector2i(4, 0), 0, Vector2i(1, 0), TileSetAtlasSource.TRANSFORM_FLIP_H)
	var grid := await baked_with({tile_map = map, region = AREA, edge_data_layer = "edges "})
	check_eq(walls_of(grid, Vector2i(0, 0)), [Vector2i.UP, Vector2i.RIGHT])
	check_eq(walls_of(grid, Vector2i(4, 0)), [Vector2i.LEFT, Vector2i.UP], "flipped")
	check_eq([walls_of(grid, Vector2i(2, 2)), walls_of(grid, Vector2i(2, 3))], [[], [Vector2i.UP]])
	check_eq(
		grid.find_path(centre(grid, Vector2i(2, 2)), centre(grid, Vector2i(2, 3))).get_links(), []
	)

	grid.set_edge_solid(Vector2i(1, 0), Vector2i(0, 0), false)
	grid.bake()
	await wait_for(grid.baked)
	check_eq(walls_of(grid, Vector2i(0, 0)), [Vector2i.UP], "the door stays open")
	grid.clear_edge_edit(Vector2i(0, 0), Vector2i(1, 0))
	check_eq(walls_of(grid, Vector2i(0, 0)), [Vector2i.UP, Vector2i.RIGHT])


func test_a_side_of_a_hexagon_is_the_engines():
	for settings in every_lattice():
		var map := filled(tile_set(["", "NE"], "edges", settings), {Vector2i(1, 1): 1})
		var grid := await baked_with(
			{cell_shape = HEXAGON, tile_map = map, region = AREA, edge_data_layer = "edges"}
		)
		var beyond := map.get_neighbor_cell(Vector2i(1, 1), TileSet.CELL_NEIGHBOR_TOP_RIGHT_SIDE)
		check_eq(walls_of(grid, Vector2i(1, 1)), [beyond - Vector2i(1, 1)], str(settings))
		grid.free()
		map.free()


func test_edge_data_that_makes_no_sense_is_named():
	var map := filled(
		tile_set(["", "n nort", "ne"], "edges"), {Vector2i(0, 0): 1, Vector2i(1, 1): 2}
	)
	expect_warning('"nort" is no side')
	expect_warning("names a side that it does not have")
	var grid := await baked_with(
		{tile_map = map, region = AREA, edge_data_layer = "edges", collision_mask = 0}
	)
	grid.edge_data_layer = "edgs"
	check('named "edgs"' in grid.get_setup_warnings()[0])
	grid.free()
