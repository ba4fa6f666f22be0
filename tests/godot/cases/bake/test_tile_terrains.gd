extends "tiles.gd"
## Terrains from several layers, and names and values as people type them.

const NAMES := ["ground", "Mud ", "water"]


func test_solid_on_any_layer_wins_and_otherwise_the_topmost_terrain():
	var tiles := tile_set([0, -1, 2, 3])
	var below := layer(tiles, {Vector2i(0, 0): 1, Vector2i(1, 0): 2, Vector2i(2, 0): 2})
	var main := layer(tiles, {Vector2i(0, 0): 3, Vector2i(1, 0): 3, Vector2i(2, 0): 0})
	var above := layer(tiles, {Vector2i(3, 0): 1})
	layer(tiles, {Vector2i(4, 0): 3}, above).visible = false
	layer(tiles, {Vector2i(5, 0): 1}).enabled = false
	var grid := await baked_with({tile_map = main})
	check_eq(first_row(grid, 6), [0, 3, 2, 0, 3, 1])
	below.z_index = 1
	above.free()
	grid.refresh_region(Rect2(0, 0, 96, 16))
	await settle(grid)
	check_eq(first_row(grid, 6), [0, 2, 2, 1, 1, 1])


func test_a_layer_is_read_where_it_lies_with_its_own_tile_set():
	var main := layer(tile_set([0], "other"), {Vector2i.ZERO: 0})
	var large := tile_set([-1], " TERRAIN", {tile_size = Vector2i(32, 32)})
	layer(large, {Vector2i(1, 1): 0}).position.x = 16
	check_eq(blocked(await baked_with({tile_map = main})), cells(Rect2i(3, 2, 2, 2)))


func test_values_as_typed():
	var values := ["mud", " WATER ", &"Mud", 3.0, "2", " -1", -1.0, " ", false]
	var grid := await baked_with({tile_map = row_of(values, "Terrain "), terrain_names = NAMES})
	check_eq(first_row(grid, values.size()), [2, 3, 2, 3, 2, 0, 0, 1, 1])


func test_values_that_mean_nothing_are_explained_once():
	expect_warning("is 2.5, but terrains are whole numbers")
	expect_warning("is 300, but terrains end at 255")
	expect_warning("is true, but a terrain is a number or a name")
	expect_warning('no terrain is named "lava"')
	var grid := await baked_with({tile_map = row_of([2.5, 300, true, "lava", -1])})
	grid.bake()
	await wait_for(grid.baked)
	check_eq(first_row(grid, 5), [1, 1, 1, 1, 0])


func test_a_data_layer_that_no_tile_set_has():
	expect_warning('custom data layer named "kind"')
	var settings := {tile_map = row_of([2]), terrain_data_layer = "kind", collision_mask = 0}
	var grid := await baked_with(settings)
	check('named "kind"' in grid.get_setup_warnings()[0])


func test_names_match_everywhere():
	var flat := grid_2d()
	var solid := grid_3d()
	for grid in [flat, solid]:
		with(grid, {terrain_names = NAMES, terrain_costs = {" MUD": 4.0}})
		var area = GridArea2D.new() if grid == flat else GridArea3D.new()
		add_child(with(area, {terrain_name = "Water ", position = centre(grid, Vector2i(8, 8))}))
		await settle(grid)
		check_eq([grid.find_terrain("mUd"), grid.find_terrain("m ud")], [2, -1])
		check_eq(grid.get_terrain_cost(2), 4.0)
		check_eq(grid.get_cell_terrain(Vector2i(8, 8)), 3)
		var query: GridQuery = with(GridQuery.new(), {terrain_costs = {"WATER": INF}})
		var ends := [centre(grid, Vector2i(1, 1)), centre(grid, Vector2i(8, 8))]
		check(joins(grid, ends[0], ends[1]) and not joins(grid, ends[0], ends[1], query))


func test_names_that_differ_only_in_case_keep_their_terrains():
	var grid: AStarGridNode2D = with(await baked_2d(), {terrain_names = ["a", "mud", "Mud"]})
	check_eq(["mud", "Mud", "MUD"].map(grid.find_terrain), [2, 3, 2])
