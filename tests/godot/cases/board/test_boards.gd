extends "../follow/follow_case.gd"
## Hexagons, edges, pieces, trials and sight, in both dimensions.

const CONFIGS := ["2d", "godot_physics"]
const SETTINGS := {"2d": {}}


func hexagons(settings := {}) -> void:
	grid = new_grid()
	grid.cell_shape = AStarGrid.CELL_SHAPE_HEXAGON
	for key in settings:
		grid.set(key, settings[key])
	add_child(grid)
	var terrains := PackedByteArray()
	terrains.resize(100)
	terrains.fill(1)
	grid.load_cells(Rect2i(0, 0, 10, 10), terrains)


func at(x: int, y: int):
	return grid.cell_to_world(Vector2i(x, y))


func add_piece(x: int, y: int) -> Node:
	var body: Node = Node2D.new() if is_2d() else Node3D.new()
	body.position = at(x, y)
	add_child(body)
	var follower := add_follower(body)
	follower.drive_mode = PathFollower.DRIVE_CELLS
	return follower


func solid_cells() -> Array:
	var all := []
	for index in 100:
		if grid.is_cell_solid(Vector2i(index % 10, index / 10)):
			all.append(Vector2i(index % 10, index / 10))
	return all


func test_colliders_obstacles_and_areas_cover_hexagons():
	for flat_topped in [false, true]:
		hexagons({flat_topped = flat_topped})
		check_near(at(3, 3).distance_to(at(4, 3)), metre())
		add_floor()
		var pillar := add_block(Vector3.UP, Vector3(0.3, 2, 0.3))
		pillar.position += at(3, 3)
		grid.bake()
		await wait_for(grid.baked)
		check_eq(solid_cells(), [Vector2i(3, 3)])
		var crate := add_body(0, 0, 0.2)
		crate.position = at(6, 5)
		crate.add_child(GridObstacle.new())
		var mud := add_node("GridArea", 0, 0)
		mud.position = at(1, 7)
		mud.size = Vector2(16, 16) if is_2d() else Vector3(0.5, 2, 0.5)
		mud.terrain = 2
		await ticks(3)
		check_eq(solid_cells(), [Vector2i(3, 3), Vector2i(6, 5)])
		check_eq(
			[grid.get_cell_terrain(Vector2i(1, 7)), grid.get_cell_terrain(Vector2i(2, 7))], [2, 1]
		)
		for child in get_children():
			child.free()


func test_saved_data_keeps_the_shape_and_the_edges():
	hexagons({flat_topped = true})
	grid.set_edge_solid(Vector2i(2, 2), Vector2i(2, 3), true, true)
	var other := new_grid()
	other.data = grid.save_data()
	add_child(other)
	check_eq([other.cell_shape, other.flat_topped], [AStarGrid.CELL_SHAPE_HEXAGON, true])
	check_near(other.find_path(at(2, 2), at(2, 3)).cost, 2 * metre())
	check_near(other.find_path(at(2, 3), at(2, 2)).cost, metre())
	other.clear_cell_edits()
	check(not other.is_edge_solid(Vector2i(2, 2), Vector2i(2, 3)))


func test_cells_that_share_no_edge_are_refused():
	build_open(5)
	expect_error("a cell that shares an edge")
	grid.set_edge_solid(Vector2i(1, 1), Vector2i(2, 2))
	check(not grid.is_edge_solid(Vector2i(1, 1), Vector2i(2, 2)))


func test_what_does_not_apply_to_hexagons_gets_a_warning():
	hexagons()
	var query := GridQuery.new()
	query.agent_radius = 0.4 * metre()
	expect_warning("on hexagons")
	check_eq(grid.find_path(at(0, 0), at(9, 0), query).get_cells().size(), 10)
	var player := add_walker(2, 2)
	player.steer(Vector2.RIGHT)
	check("not led round walls" in "".join(player.get_setup_warnings()))
	var crowd: Node = GridCrowd2D.new() if is_2d() else GridCrowd.new()
	add_child(crowd)
	check("will not move on hexagons" in "".join(crowd.get_setup_warnings()))
	if not is_2d():
		grid.max_drop = 2.0
		check("no links are generated" in "".join(grid.get_setup_warnings()))
	grid.free()


func test_walkers_go_round_a_thin_wall_on_hexagons():
	hexagons()
	add_floor()
	for y in 8:
		for other in grid.get_neighbours(Vector2i(4, y)):
			if other.x == 5:
				grid.set_edge_solid(Vector2i(4, y), other)
	for mode in [PathFollower.DRIVE_PHYSICS, PathFollower.DRIVE_GRID]:
		var follower := add_walker(2.5, 0.6)
		follower.drive_mode = mode
		follower.move_to(at(7, 0))
		await until(func(): return follower.get_cell().y >= 7)
		await arrives(follower, from_above(at(7, 0)).x, from_above(at(7, 0)).y)
		follower.get_parent().free()


func test_a_piece_tells_of_each_cell_and_stops_where_a_handler_says():
	build(["....", "##..", "...."])
	grid.diagonal_mode = AStarGrid.DIAGONAL_MODE_NEVER
	var piece := add_piece(0, 0)
	var told := []
	piece.step_started.connect(func(from, to): told.append(to - from))
	piece.cell_reached.connect(
		func(cell):
			check_near(piece.get_parent().position, grid.cell_to_world(cell))
			if cell == Vector2i(1, 2):
				piece.stop()
	)
	piece.move_to(at(0, 2))
	await finishes(piece, [PathFollower.RESULT_CANCELLED])
	await ticks(30)
	check_eq(told, [Vector2i.RIGHT, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.DOWN, Vector2i.LEFT])
	check_eq(piece.get_cell(), Vector2i(1, 2))


func test_a_key_steps_a_piece():
	build_open(5)
	var piece := add_piece(0, 0)
	piece.action_right = "ui_right"
	Input.action_press("ui_right")
	await ticks(3)
	Input.action_release("ui_right")
	await ticks(60)
	check_near(piece.get_parent().position, at(1, 0))


func test_pieces_that_reserve_swap_places_without_sharing_a_cell():
	hexagons()
	var pieces := [add_piece(1, 4), add_piece(7, 4)]
	for index in 2:
		pieces[index].reserve_cells = true
		pieces[index].move_to(at(7 - 6 * index, 4))
	var is_over := func():
		check(place_of(pieces[0]).distance_to(place_of(pieces[1])) > 0.8, "apart")
		return not pieces[0].has_order() and not pieces[1].has_order()
	await until(is_over)
	check_eq(pieces.map(func(piece): return piece.get_cell()), [Vector2i(7, 4), Vector2i(1, 4)])


func test_a_piece_may_block_each_cell_that_it_comes_to():
	build_open(8)
	var piece := add_piece(0, 0)
	grid.set_cell_solid(Vector2i(0, 0))
	piece.step_started.connect(
		func(from, to):
			grid.clear_cell_edit(from)
			grid.set_cell_solid(to)
	)
	piece.move_to(at(7, 3))
	await arrives(piece, 7.5, 3.5)


func test_blocked_cells_count_for_one_query_even_when_changed_in_place():
	build([".....", ".###.", "....."])
	var query := GridQuery.new()
	query.set("blocked_cells", [Vector2i(0, 0), Vector2i(2, 0)])
	check_near(grid.find_path(at(0, 0), at(4, 0), query).cost, 8 * metre())
	check_near(grid.find_path(at(0, 0), at(4, 0)).cost, 4 * metre())
	query.blocked_cells.clear()
	check_near(grid.find_path(at(0, 0), at(4, 0), query).cost, 4 * metre())
	var piece := add_piece(0, 0)
	piece.query = query
	piece.move_to(at(4, 0))
	await ticks(5)
	query.blocked_cells.append(Vector2i(3, 0))
	await until(func(): return piece.get_cell() == Vector2i(2, 2))


func test_a_trial_disturbs_nothing():
	build([".....", ".###.", "....."])
	var creep := add_piece(0, 0)
	creep.take_short_cuts = true
	creep.move_to(at(4, 0))
	# The creep's own search comes first, since a new kind of agent needs tables of its own.
	await ticks(4)
	creep.process_mode = PROCESS_MODE_DISABLED
	await soon(grid.is_optimized)
	creep.process_mode = PROCESS_MODE_INHERIT
	check(creep.has_order())
	var heard := []
	creep.path_changed.connect(heard.append.bind("path"))
	grid.changed.connect(heard.append)
	check(not grid.would_block([Vector2i(3, 0)], at(0, 0), at(4, 0)))
	check(grid.would_block([Vector2i(3, 0), Vector2i(1, 2)], at(0, 0), at(4, 0)))
	check(grid.is_optimized())
	await arrives(creep, 4.5, 0.5)
	check_eq(heard, [])


func test_a_creep_takes_the_short_cut_that_a_sold_tower_opens():
	build([".#.", ".#.", ".#.", ".#.", ".#.", ".#.", ".#.", "..."])
	var creep := add_piece(0, 0)
	creep.take_short_cuts = true
	creep.speed = metre()
	creep.move_to(at(2, 0))
	await ticks(10)
	grid.set_cell_solid(Vector2i(1, 1), false)
	await arrives(creep, 2.5, 0.5, 5)


func test_sight_is_apart_from_walking():
	build([".......", "...#...", "......."])
	grid.terrain_names = ["grass", "water", "Forest"]
	grid.terrain_costs = {"water": INF}
	grid.set_cell_terrain(Vector2i(1, 1), 2)
	var hit: Dictionary = grid.raycast(at(0, 1), at(6, 1))
	check_eq(hit.cell, Vector2i(3, 1))
	check_near(hit.position, point(3, 1.5), 0.01)
	check_near(from_above(hit.normal).normalized(), Vector2.LEFT)
	var seen: Array = grid.get_visible_cells(at(0, 1), 10 * metre())
	check(Vector2i(3, 1) in seen and not Vector2i(4, 1) in seen)

	grid.set_cell_transparent(Vector2i(3, 1))
	check_eq(grid.raycast(at(0, 1), at(6, 1)), {})
	grid.set_edge_solid(Vector2i(4, 1), Vector2i(5, 1))
	check_eq(grid.raycast(at(0, 1), at(6, 1)).cell, Vector2i(5, 1))
	grid.set_cell_terrain(Vector2i(2, 1), 3)
	grid.opaque_terrains = [" forest"]
	check_eq(grid.raycast(at(0, 1), at(6, 1)).cell, Vector2i(2, 1))
