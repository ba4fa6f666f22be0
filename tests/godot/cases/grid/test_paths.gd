extends "grid_case.gd"


func test_a_path_goes_round_a_wall():
	await on_both(_round_a_wall)


func _round_a_wall():
	check_eq(grid.find_path(at(0, 0), at(6, 0)).status, GridPath.STATUS_NOT_BAKED)
	draw(WALL)
	var path = grid.find_path(at(0, 0), at(6, 0))
	check_eq(path.get_class(), "GridPath" if is_3d else "GridPath2D")
	check_eq(path.status, GridPath.STATUS_FOUND)
	check_near(path.cost, 4 + 4 * sqrt(2))
	var taut := [at(0, 0), point(3, 3), point(4, 3), at(6, 0)]
	if check_eq(path.points.size(), taut.size()):
		for index in taut.size():
			check_near(path.points[index], taut[index], 0.02, "it turns at the wall's corners")
	check_near(path.length, 1 + 5 * sqrt(2), 0.03)
	check_eq(path.get_cells().size(), 9)
	check_eq([path.get_cells()[0], path.get_cells()[8]], [Vector2i(0, 0), Vector2i(6, 0)])


func test_costs_match_the_engines_grid_in_every_diagonal_mode():
	await on_both(_beside_the_engine)


func _beside_the_engine():
	var random := RandomNumberGenerator.new()
	random.seed = 4
	var engine := AStarGrid2D.new()
	engine.region = Rect2i(-7, 3, 70, 20)
	engine.update()
	var open: Array[Vector2i] = []
	var terrains := PackedByteArray()
	for y in range(3, 23):
		for x in range(-7, 63):
			terrains.append([0, 1, 1, 2, 3][random.randi() % 5])
			engine.set_point_solid(Vector2i(x, y), terrains[-1] == 0)
			engine.set_point_weight_scale(Vector2i(x, y), terrains[-1])
			if terrains[-1] != 0:
				open.append(Vector2i(x, y))
	grid.load_cells(engine.region, terrains)
	grid.set_terrain_cost(2, 2.0)
	grid.set_terrain_cost(3, 3.0)
	for mode in AStarGrid2D.DIAGONAL_MODE_MAX:
		engine.diagonal_mode = mode
		grid.diagonal_mode = mode
		for _each in 25:
			var from := open[random.randi() % open.size()]
			var to := open[random.randi() % open.size()]
			var cells := engine.get_id_path(from, to)
			var path = grid.find_path(grid.cell_to_world(from), grid.cell_to_world(to))
			check_eq(path.status == GridPath.STATUS_FOUND, not cells.is_empty())
			var cost := 0.0
			for step in range(1, cells.size()):
				cost += (
					cells[step].distance_to(cells[step - 1])
					* engine.get_point_weight_scale(cells[step])
				)
			check(cells.is_empty() or absf(path.cost - cost) < 0.01, "mode %d" % mode)


func test_edits_and_costs_show_in_the_next_query_and_are_announced():
	await on_both(_edits)


func _edits():
	draw(["....."])
	await wait_for(grid.changed)
	check_eq(grid.find_path(at(0, 0), at(4, 0)).cost, 4.0)
	grid.set_cell_solid(Vector2i(2, 0), true)
	check(grid.is_cell_solid(Vector2i(2, 0)) and not grid.is_walkable(at(2, 0)))
	check_eq(grid.find_path(at(0, 0), at(4, 0)).points[-1], at(1, 0))
	var whole := query({"allow_partial": false})
	check_eq(grid.find_path(at(0, 0), at(4, 0), whole).status, GridPath.STATUS_UNREACHABLE)
	var bounds = await wait_for(grid.changed)
	check_eq([bounds.position.x, bounds.size.x], [2.0, 1.0])
	grid.set_cell_solid(Vector2i(2, 0), false)
	grid.set_cell_terrain(Vector2i(2, 0), 9)
	grid.set_terrain_cost(9, 0.25)
	check_eq([grid.get_cell_terrain(Vector2i(2, 0)), grid.get_terrain_cost(9)], [9, 0.25])
	check_eq(grid.find_path(at(0, 0), at(4, 0)).cost, 3.25)
	whole.terrain_costs[9] = 5
	check_eq(grid.find_path(at(0, 0), at(4, 0), whole).cost, 8.0)
	whole.terrain_costs[9] = INF
	check_eq(grid.find_path(at(0, 0), at(4, 0), whole).status, GridPath.STATUS_UNREACHABLE)
	grid.clear_cell_edits()
	check_eq(grid.get_cell_terrain(Vector2i(2, 0)), 1)


func test_the_grid_moves_turns_and_scales_with_its_node():
	await on_both(_moved)


func _moved():
	draw(WALL, Vector2i(-3, -2))
	var before = grid.find_path(at(-3, -2), at(3, -2))
	if is_3d:
		grid.transform = Transform3D(
			Basis(Vector3.UP, 0.7).scaled(Vector3.ONE * 3), Vector3(9, 4, -2)
		)
	else:
		grid.transform = Transform2D(0.7, Vector2.ONE * 3, 0.0, Vector2(9, 4))
	var after = grid.find_path(grid.transform * at(-3, -2), grid.transform * at(3, -2))
	check_near(after.cost, before.cost * 3)
	check_near(after.points[1], grid.transform * before.points[1])
	check_eq(grid.world_to_cell(grid.transform * at(-1, 2)), Vector2i(-1, 2))
	check_near(grid.cell_to_world(Vector2i(-1, 2)), grid.transform * at(-1, 2))


func test_a_radius_takes_the_wide_gap_with_every_smoothing_and_algorithm():
	await on_both(_radius)


func _radius():
	draw(
		["....#....", ".........", "....#....", "....#....", ".........", ".........", "........."]
	)
	check_eq(grid.find_path(at(1, 1), at(7, 1), query({"agent_radius": 0.4})).cost, 6.0)
	for options in 12:
		var wide := query({"agent_radius": 0.9, "smoothing": options % 4, "algorithm": options % 3})
		var path = grid.find_path(at(1, 1), at(7, 1), wide)
		check(Vector2i(4, 5) in path.get_cells())
		check(Array(path.points).all(func(turn): return grid.is_walkable(turn, 0.9)))


func test_batches_equal_single_queries():
	await on_both(_batches)


func _batches():
	draw(WALL)
	var from = packed(range(200).map(func(index): return at(index % 3, index % 5)))
	var to = packed(range(200).map(func(index): return at(index % 7, index % 4)))
	var paths = grid.find_paths(from, to)
	var shared = grid.find_paths_to(from, at(6, 0))
	for index in 200:
		var alone = grid.find_path(from[index], to[index])
		check_eq([paths[index].status, paths[index].points], [alone.status, alone.points])
		check_near(shared[index].cost, grid.find_path(from[index], at(6, 0)).cost)


func test_questions_about_places():
	await on_both(_places)


func _places():
	draw(["..#..", "..#..", "..###", "....."])
	check(grid.is_reachable(at(0, 0), at(4, 3)) and not grid.is_reachable(at(0, 0), at(4, 0)))
	check(
		(
			grid.has_line_of_sight(at(0, 0), at(1, 3))
			and not grid.has_line_of_sight(at(0, 0), at(4, 3))
		)
	)
	check_eq(grid.get_nearest_walkable_point(point(2.8, 0.4)), at(3, 0))
	check_eq(
		grid.get_cells_within_cost(at(3, 0), 1.0), [Vector2i(3, 0), Vector2i(4, 0), Vector2i(3, 1)]
	)
	check_eq(
		grid.get_points_within_cost(at(4, 3), 2.0), {at(4, 3): 0.0, at(3, 3): 1.0, at(2, 3): 2.0}
	)
	var nearest = grid.find_path_to_nearest(at(1, 0), packed([at(3, 0), at(4, 3), at(0, 3)]))
	check_eq([nearest.get_goal_index(), nearest.points[-1]], [2, at(0, 3)])
	check_eq(grid.find_flee_path(at(1, 3), at(0, 0), 9.0).points[-1], at(4, 3))
	seed(3)
	var first = range(20).map(func(_each): return grid.get_random_reachable_point(at(3, 0)))
	seed(3)
	check_eq(range(20).map(func(_each): return grid.get_random_reachable_point(at(3, 0))), first)
	check(first.all(func(place): return place.x > 3) and first.count(first[0]) < 20)
	check_eq(
		grid.find_path(at(0, 0), at(4, 3), query({"max_cost": 3.5})).status, GridPath.STATUS_PARTIAL
	)


func test_tables_build_by_themselves_and_the_cache_can_be_switched_off():
	await on_both(_tables)


func _tables():
	draw(range(64).map(func(row): return ".".repeat(64) if row % 9 else "#".repeat(60) + "...."))
	check_eq(grid.get_memory_usage().tables, 0)
	# Asking is_optimized() would start them.
	while grid.get_memory_usage().tables < 64 * 64 * 8:
		await ticks()
	# The jumps are listed again after the landmarks.
	while not grid.is_optimized():
		await ticks()
	check(grid.get_memory_usage().tables <= 64 * 64 * 32)
	check(grid.find_path(at(1, 1), at(1, 60)).get_expanded_count() > 0)
	check_eq(grid.find_path(at(1, 1), at(1, 60)).get_expanded_count(), 0)
	grid.path_cache_size = 0
	check(grid.find_path(at(1, 1), at(1, 60)).get_expanded_count() > 0)


func test_bad_arguments_get_a_status_or_one_error_and_change_nothing():
	await on_both(_bad_arguments)


func _bad_arguments():
	draw(WALL)
	var before = grid.find_path(at(0, 0), at(6, 0)).points
	for bad in [point(NAN, 0), point(INF, 0), at(-1, 0)]:
		check_eq(grid.find_path(bad, at(0, 0)).status, GridPath.STATUS_INVALID)
	check_eq(grid.find_path(at(0, 0), point(0, NAN)).status, GridPath.STATUS_INVALID)
	check_eq(grid.find_path(at(0, 0), at(-9, 0)).status, GridPath.STATUS_PARTIAL)
	expect_error("terrains has 3 entries but needs 4")
	grid.load_cells(Rect2i(0, 0, 2, 2), PackedByteArray([1, 1, 1]))
	expect_error("cell [7, 0] is outside")
	grid.set_cell_solid(Vector2i(7, 0), true)
	expect_error("terrain must be from 1 to 255")
	grid.set_cell_terrain(Vector2i(0, 0), 256)
	expect_error("cost must be above zero", 3)
	for cost in [0.0, -1.0, NAN]:
		grid.set_terrain_cost(1, cost)
	expect_error("to must be the same size as from")
	check(grid.find_paths(packed([at(0, 0)]), packed([])).is_empty())
	expect_error("terrain_costs must be")
	var wrong := query({"terrain_costs": {"no such terrain": 2.0}})
	check_eq(grid.find_path(at(0, 0), at(6, 0), wrong).status, GridPath.STATUS_INVALID)
	check_eq(grid.find_path(at(0, 0), at(6, 0)).points, before)


func test_a_query_that_changes_between_searches_is_read_again():
	await on_both(_changing_query)


func _changing_query():
	draw(["..2..#.", ".#.#.#.", ".....#."])
	var options := GridQuery.new()
	var ask := func(goal_x): return grid.find_path(at(0, 0), at(goal_x, 0), options)
	check_eq([ask.call(4).cost, ask.call(6).status], [4.0, GridPath.STATUS_PARTIAL])
	options.terrain_costs[2] = 3.0
	check_eq(ask.call(4).cost, 6.0, "a cost added in place")
	options.terrain_costs.clear()
	check_eq(ask.call(4).cost, 4.0, "the costs cleared in place")
	options.terrain_costs = {2: INF}
	check_eq(ask.call(4).cost, 8.0, "new costs")
	options.terrain_costs = {}
	check_eq(ask.call(4).cost, 4.0)
	options.allow_partial = false
	check_eq(ask.call(6).status, GridPath.STATUS_UNREACHABLE)
	options.max_cost = 2.0
	check_eq(ask.call(4).status, GridPath.STATUS_UNREACHABLE)
	check_eq(grid.find_path(at(0, 0), at(4, 0), GridQuery.new()).cost, 4.0, "another query")


func test_heuristics_search_limits_and_the_cap_on_tables():
	await on_both(_limits)


func _limits():
	draw(range(64).map(func(row): return ".".repeat(64) if row % 9 else "#".repeat(60) + "...."))
	var ask := func(options): return grid.find_path(at(1, 1), at(1, 60), query(options))
	var best: float = ask.call({}).cost
	for heuristic in [GridQuery.HEURISTIC_OCTILE, GridQuery.HEURISTIC_EUCLIDEAN]:
		var plain = ask.call({"algorithm": GridQuery.ALGORITHM_ASTAR, "heuristic": heuristic})
		check_near(plain.cost, best, 0.001)
	var greedy = ask.call(
		{"algorithm": GridQuery.ALGORITHM_ASTAR, "heuristic": GridQuery.HEURISTIC_MANHATTAN}
	)
	check(greedy.status == GridPath.STATUS_FOUND and greedy.cost > best - 0.001)
	var cut = ask.call({"max_expansions": 3})
	check_eq([cut.status, cut.get_expanded_count()], [GridPath.STATUS_PARTIAL, 3])

	await soon(grid.is_optimized)
	check(grid.get_memory_usage().tables > 50_000)
	grid.table_memory_mb = 0.04
	await soon(grid.is_optimized)
	check(grid.get_memory_usage().tables < 50_000)
	check_near(ask.call({}).cost, best, 0.001)
