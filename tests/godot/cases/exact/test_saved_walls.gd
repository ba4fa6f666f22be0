extends "exact_case.gd"
## Saved cells with and without exact walls.

const SETTINGS := {"2d": {}}
const CONFIGS := ["2d", "godot_physics"]
const OFFER := "no exact walls"


func test_exact_walls_are_saved():
	add_partition({0.0: 0.95})
	await bake()
	var points = path_across(sized(RADIUS)).points
	await _reopen({})
	check(is_passable(sized(RADIUS)))
	check_eq([path_across(sized(RADIUS)).points, _warnings()], [points, ""])
	await _reopen({exact_walls = false})
	check(not is_passable(sized(RADIUS)))
	check_eq(_warnings(), "")


func test_data_with_whole_cells_acts_as_it_did_and_a_rebake_is_offered():
	add_partition({-4.0: 2.5, 1.0: 0.95})
	await bake({exact_walls = false})
	var points = path_across(sized(RADIUS)).points
	check_near(door_of(points), -4.0, 1.0)
	await _reopen({})
	check(grid.exact_walls and not grid.is_baking(), "it is not baked again unasked")
	check_eq(path_across(sized(RADIUS)).points, points)
	check(OFFER in _warnings() and "Press Bake" in _warnings(), _warnings())

	grid.bake()
	await wait_for(grid.baked)
	check_near(door_of(path_across(sized(RADIUS)).points), 1.0, 0.1)
	check(OFFER in _warnings(), "until the new cells are saved")
	grid.data = grid.save_data()
	check_eq(_warnings(), "")


func test_cells_from_a_script_get_no_offer():
	add_partition({})
	await bake()
	grid.load_cells(Rect2i(0, 0, 2, 2), [1, 0, 1, 1])
	await _reopen({})
	check(grid.is_cell_solid(Vector2i(1, 0)) and OFFER not in _warnings(), _warnings())


func _warnings() -> String:
	return "\n".join(grid.get_setup_warnings())


func _reopen(settings: Dictionary) -> void:
	var saved := {data = grid.save_data()}
	grid.free()
	await bake(settings.merged(saved))
