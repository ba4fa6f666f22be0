extends "../exact/exact_case.gd"
## The links that a bake makes at ledges and gaps.

const CONFIGS := ["godot_physics", "jolt", "threaded_jolt"]
const JUMPS := {max_drop = 3.0, max_jump_height = 1.2, max_jump_distance = 2.0}


func test_none_are_made_by_default_and_each_limit_bakes_again():
	_add_terrace(1.0)
	await bake()
	check_eq(_ways(1.0), [false, false])
	grid.max_drop = 1.0
	await wait_for(grid.baked)
	check_eq(_ways(1.0), [true, false])
	grid.max_jump_height = 1.0
	await wait_for(grid.baked)
	check_eq(_ways(1.0), [true, true])
	var path: GridPath = grid.find_path(_at(-3, 1, 0), _at(3, 0, 0), sized(RADIUS))
	check_eq(path.get_links(), [null], "a generated link has no node")
	grid.max_drop = 0.0
	grid.max_jump_height = 0.0
	await wait_for(grid.baked)
	check_eq(_ways(1.0), [false, false])


func test_a_gap_is_crossed_at_any_angle_and_only_on_layer_one():
	for angle in [0.0, 0.41, 2.2]:
		turn_stage(angle)
		_add_terrace(5.0)
		add_wall(Rect2(1.8, -14, 10, 28), 0, 5)
		await bake(JUMPS)
		var query := sized(RADIUS)
		check(grid.is_reachable(_at(-3, 5, 0), _at(4, 5, 0), query))
		check(grid.is_reachable(_at(4, 5, 0), _at(-3, 5, 0), query))
		query.link_mask = ~1
		check(not grid.is_reachable(_at(-3, 5, 0), _at(4, 5, 0), query))
		grid.max_jump_distance = 1.7
		await wait_for(grid.baked)
		check(not grid.is_reachable(_at(-3, 5, 0), _at(4, 5, 0), sized(RADIUS)))


func test_a_body_over_twice_the_jump_radius_takes_none():
	_add_terrace(1.0)
	await bake(JUMPS)
	check_eq([_ways(1.0, 0.95), _ways(1.0, 1.1)], [[true, true], [false, false]])
	grid.jump_radius = 0.6
	await wait_for(grid.baked)
	check_eq(_ways(1.0, 1.1), [true, true])


func test_a_refresh_gives_the_links_of_a_fresh_bake():
	_add_terrace(1.0)
	await bake(JUMPS)
	var before := _link_ends()
	var fence := add_wall(Rect2(0.1, -2, 0.1, 4), 0, 6)
	grid.refresh_region(fence.transform * AABB(Vector3(-0.05, -3, -2), Vector3(0.1, 6, 4)))
	await wait_for(grid.region_refreshed)
	var refreshed := _link_ends()
	check(refreshed != before, "the fence closes some")
	grid.bake()
	await wait_for(grid.baked)
	check_eq(refreshed, _link_ends())


func test_a_roof_above_the_heights_that_are_baked_still_counts():
	_add_terrace(1.0)
	add_wall(Rect2(-14, -14, 28, 28), 3.05, 3.3)
	await bake(JUMPS.merged({bake_height = 1.0}))
	check_eq(_ways(1.0), [false, false], "there is room to stand, but none to jump")


func test_they_are_saved_with_the_cells():
	_add_terrace(1.0)
	await bake(JUMPS)
	var ends := _link_ends()
	var data: GridData = grid.save_data(GridData.PART_CELLS)
	new_stage()
	await bake(JUMPS.merged({data = data}))
	check(not ends.is_empty())
	check_eq(_link_ends(), ends)


func test_bad_limits_are_refused_and_idle_ones_are_told_of():
	await bake(JUMPS)
	check_eq(Array(grid.get_setup_warnings()).filter(_is_about_jumps), [])
	for property in JUMPS.keys() + ["jump_radius"]:
		var before: float = grid.get(property)
		expect_error(property, 3)
		for bad in [-1.0, NAN, INF]:
			grid.set(property, bad)
		check_eq(grid.get(property), before)
	check(not grid.is_baking())
	grid.max_jump_height = 0.2
	grid.max_jump_distance = 100.0
	var warnings := Array(grid.get_setup_warnings()).filter(_is_about_jumps)
	if check_eq(warnings.size(), 2):
		check("Max Jump Height is no more than Max Step" in warnings[0])
		check("more than 128 cells" in warnings[1])


func _is_about_jumps(warning: String) -> bool:
	return "Jump" in warning or "Drop" in warning


func _add_terrace(height: float) -> void:
	add_wall(Rect2(-14, -14, 14, 28), 0, height)


func _at(x: float, y: float, z: float) -> Vector3:
	return posed(x, z) + Vector3.UP * y


## Whether a body gets down from the terrace, and up.
func _ways(height: float, radius := RADIUS) -> Array:
	var ends := [_at(-3, height, 0), _at(4, 0, 0)]
	var query := sized(radius)
	return [grid.is_reachable(ends[0], ends[1], query), grid.is_reachable(ends[1], ends[0], query)]


## Where walkers from all along the terrace take off and land.
func _link_ends() -> Array:
	var ends := []
	for z in range(-10, 11):
		var path: GridPath = grid.find_path(_at(-2, 1, z / 2.0), _at(3, 0, z / 2.0), sized(RADIUS))
		for index in path.get_link_indices():
			ends.append(path.points.slice(index, index + 2))
	return ends
