extends "level.gd"
## Whole 3D levels, and paths through them.

const CONFIGS := ["godot_physics", "jolt", "threaded"]


func test_defaults_suit_a_floor_and_a_wall():
	block(Vector3(-10, -1, -10), Vector3(10, 0, 10))
	block(Vector3(-0.1, 0, -5), Vector3(0.1, 2, 5))
	var grid := AStarGrid.new()
	add_child(grid)
	check(not grid.is_baked() and grid.is_baking())
	var request = grid.request_path(Vector3(-4, 1, 0), Vector3(4, 1, 0))
	var path: GridPath = await wait_for(request.completed)
	check_eq(path.status, GridPath.STATUS_FOUND, "a request waits for the bake")
	check(path.length > 12.5, "it goes round")
	check_eq(grid.get_bake_progress(), 1.0)


func test_stairs_lead_to_a_bridge_and_paths_pass_under_it():
	for step in 15:
		block(Vector3(1.3 + step * 0.3, 0, 6), Vector3(6, (step + 1) * 0.2, 9))
	block(Vector3(6, 2.8, 6), Vector3(14, 3, 9))
	var grid := await baked_3d()
	var under := grid.find_path(Vector3(10.5, 0, 1.5), Vector3(10.5, 0, 14.5))
	check_near(under.length, 13.0, 0.01)
	var over := grid.find_path(Vector3(12.5, 0, 7.5), Vector3(12.5, 3, 7.5))
	check_eq(over.status, GridPath.STATUS_FOUND)
	check(over.length > 20.0, "by the stairs")
	check_near(over.points[-1].y, 3.0, 0.01)


func test_slope_and_step_limits():
	var slope := quad(Vector3(2, 0, 0), Vector3(6, 3.3, 0), Vector3(6, 3.3, 4), Vector3(2, 0, 4))
	body(slope, Vector3.ZERO)
	block(Vector3(6, 0, 0), Vector3(10, 3.3, 4))
	block(Vector3(6, 0, 10), Vector3(10, 0.8, 14))
	var grid := await baked_3d()
	var tops := [Vector3(8, 3.3, 2), Vector3(8, 0.8, 12)]
	var reached := func(top): return joins(grid, Vector3(1, 0, 8), top)
	check_eq(tops.map(reached), [true, false])
	with(grid, {max_slope = 30.0, max_step = 0.9})
	await wait_for(grid.baked)
	check_eq(tops.map(reached), [false, true])


func test_one_grid_serves_small_and_large_agents():
	wall(Rect2(8, 0, 1, 3))
	wall(Rect2(8, 4, 1, 7))
	var grid := await baked_3d()
	var ends := [Vector3(3.5, 0, 3.5), Vector3(13.5, 0, 3.5)]
	var small := grid.find_path(ends[0], ends[1], with(GridQuery.new(), {agent_radius = 0.3}))
	var large := grid.find_path(ends[0], ends[1], with(GridQuery.new(), {agent_radius = 1.0}))
	check_near(small.length, 10.0, 0.01)
	check(large.status == GridPath.STATUS_FOUND and large.length > 18.0)


func test_a_turned_grid_bakes_in_its_own_space():
	block(Vector3(-30, -1, -30), Vector3(30, 0, 30))
	var grid := grid_3d(false)
	grid.rotation.y = 0.6
	var crate: StaticBody3D = wall(Rect2(3, 4, 2, 2))
	crate.transform = grid.transform * crate.transform
	await wait_for(grid.baked)
	check_eq(blocked(grid), cells(Rect2i(3, 4, 2, 2)))


func test_a_level_that_sails_on_while_it_is_read():
	var grid := grid_3d(false)
	with(grid, {region = Rect2i(0, 0, 70, 70), bake_budget_ms = 0.0})
	for node in [block(Vector3(0, -1, 0), Vector3(70, 0, 70)), wall(Rect2(66, 66, 1, 1))]:
		node.reparent(grid)
	while not grid.is_baked():
		grid.position.x += 0.25
		await frames()
	check_eq(blocked(grid), [Vector2i(66, 66)])


func test_a_handler_may_bake_again_or_free_the_grid():
	var grid := grid_3d()
	grid.baked.connect(grid.bake, CONNECT_ONE_SHOT)
	await wait_for(grid.baked)
	grid.refresh_region(AABB())
	grid.bake()
	await wait_for(grid.region_refreshed)
	grid.baked.connect(grid.queue_free)
	grid.bake()
	await wait_for(grid.tree_exited)


func test_it_bakes_while_the_game_is_paused():
	get_tree().paused = true
	wall(Rect2(3, 4, 1, 1))
	check_eq(blocked(await baked_3d()), [Vector2i(3, 4)])
	get_tree().paused = false


func test_freeing_the_grid_or_the_level_at_any_point_of_a_bake():
	for wait in 6:
		var walls := range(200).map(func(i): return wall(Rect2(i, i, 1, 1)))
		var grids := [grid_3d(false), grid_3d(false)]
		for grid in grids:
			grid.region = Rect2i(0, 0, 400, 400)
		await frames(wait)
		grids[0].free()
		walls.map(func(node): node.free())
		remove_child(grids[1])
		add_child(grids[1])
		await settle(grids[1])
		check(grids[1].is_baked())
		grids[1].free()


func test_level_bounds_and_the_out_of_date_check():
	var crate: StaticBody3D = wall(Rect2(3, 4, 2, 2))
	wall(Rect2(-40, 90, 1, 1))
	var grid := await baked_3d()
	grid.data = grid.save_data()
	grid.inspect_level()
	var found: Dictionary = await wait_for(grid.level_inspected)
	var saved := grid.data.get_bake_info()
	check_eq([found.region, found.bottom, found.top], [Rect2i(-40, 0, 56, 91), -1.0, 3.0])
	check_eq([found.colliders, found.fingerprint], [2, saved.fingerprint])
	check_eq(grid.get_bake_info().floors, 256)
	crate.position.x += 0.1
	grid.inspect_level()
	check((await wait_for(grid.level_inspected)).fingerprint != saved.fingerprint)


func test_bad_settings_are_refused():
	var grid := await baked_3d()
	for property in ["agent_height", "max_step", "max_slope", "bake_height", "bake_depth"]:
		var before: float = grid.get(property)
		for value in [NAN, INF, -1.0, 1e30]:
			expect_error(property)
			grid.set(property, value)
			check_eq(grid.get(property), before)
	expect_error("bounds")
	grid.refresh_region(AABB(Vector3.ZERO, Vector3(NAN, 1, 1)))
	remove_child(grid)
	expect_error("scene tree")
	grid.bake()
	check(grid.is_baked() and not grid.is_baking())
	grid.free()
