extends TestCase
## A grid's configuration warnings.

const Levels := preload("../../editor/levels.gd")


func test_a_sound_grid_has_none():
	for level in [Levels.solid(), Levels.flat()]:
		check_eq(await _warnings(level, {}), "")


func test_a_mask_that_matches_nothing():
	expect_warning("Tick the physics layers", 2)
	for build in [Levels.solid, Levels.flat]:
		check("Collision Mask is empty" in await _warnings(build.call(), {"collision_mask": 0}))
		check("Tick the physics layers" in await _warnings(build.call(), {"collision_mask": 4}))


func test_no_floor():
	var settings := {"position": Vector3(0, 0.4, 0), "bake_height": 0.1, "bake_depth": 0.1}
	var warning := await _warnings(Levels.solid(), settings)
	check("No floor was found" in warning and "Bake Depth" in warning, warning)
	check("Every cell" in await _warnings(Levels.flat(), {"region": Rect2i(12, 0, 2, 4)}))


func test_a_2d_grid_of_tiles_needs_no_collider():
	var level := Levels.flat()
	check_eq(await _warnings(level, {"collision_mask": 0, "tile_map": level.get_node("Map")}), "")


func test_a_bad_debug_query():
	var query := GridQuery.new()
	query.terrain_costs = {"lava": 2.0}
	var settings := {"debug_query": query, "debug_draw": true}
	check("terrain_costs" in await _warnings(Levels.flat(), settings))
	check("64 cells" in await _warnings(Levels.flat(), {"debug_radius": 1e9, "debug_draw": true}))


func _warnings(level: Node, settings: Dictionary) -> String:
	var grid := level.get_node("Grid")
	for property in settings:
		grid.set(property, settings[property])
	add_child(level)
	await wait_for(grid.baked)
	await ticks(2)
	var warnings := "\n".join(grid.get_setup_warnings())
	level.free()
	return warnings
