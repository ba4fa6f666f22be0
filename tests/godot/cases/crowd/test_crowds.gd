extends "../follow/follow_case.gd"
## GridCrowd and GridCrowd2D in a game. The core's tests have their motion.

const SETTINGS := {"2d": {}, "3d": {}}

var crowd: Node
## Each emission of `finished`.
var batches := []


func add_crowd() -> Node:
	crowd = GridCrowd2D.new() if is_2d() else GridCrowd.new()
	crowd.multimesh = MultiMesh.new()
	crowd.multimesh.mesh = QuadMesh.new()
	crowd.finished.connect(func(ids, result): batches.append([ids, result]))
	add_child(crowd)
	return crowd


func add_block_of(count: int, x: float, z: float) -> PackedInt32Array:
	return crowd.add_agents(range(count).map(func(at): return point(x + at % 6, z + at / 6.0)))


func places(ids) -> Array:
	return Array(crowd.get_positions(ids)).map(from_above)


func finished_with(result: int) -> int:
	return batches.reduce(
		func(sum, batch): return sum + batch[0].size() * int(batch[1] == result), 0
	)


func test_an_order_before_the_bake_leads_round_colliders():
	add_floor()
	add_block(Vector3(10.2, 1, 6), Vector3(0.3, 2, 14))
	add_crowd()
	var ids := add_block_of(30, 2, 2)
	crowd.move_to(ids, point(17, 4))
	await ticks(2)
	check_eq(crowd.get_states(ids)[0], GridCrowd.STATE_OFF_GRID)
	grid = new_grid()
	grid.bake_on_ready = true
	grid.region = Rect2i(0, 0, 20, 20)
	add_child(grid)
	await wait_for(grid.baked)
	var is_done := func():
		for at in crowd.get_positions(ids):
			check(grid.is_walkable(at, 0.24 * metre()) or batches.is_empty(), str(at))
		return finished_with(GridCrowd.RESULT_ARRIVED) == 30
	await until(is_done, 1500)
	check(places(ids).all(func(at): return at.distance_to(Vector2(17, 4)) < 6.0 and at.x > 10.2))


func test_results_come_as_one_signal_for_each_batch():
	build_open()
	var ids: PackedInt32Array = add_crowd().add_agents([point(2, 2), point(2, 4), point(2, 6)])
	crowd.move_to(ids, point(15, 15))
	crowd.stop(ids)
	check_eq(batches, [])
	await ticks(2)
	check_eq(batches, [[ids, GridCrowd.RESULT_CANCELLED]])


func test_a_stale_id_is_left_out_with_one_error():
	build_open()
	var ids: PackedInt32Array = add_crowd().add_agents([point(2, 2), point(2, 4)])
	crowd.remove_agents([ids[0]])
	var later: PackedInt32Array = crowd.add_agents([point(9, 9)])
	check(not crowd.has_agent(ids[0]) and crowd.has_agent(later[0]))
	expect_error("1 of ids name no agent", 2)
	crowd.move_to(ids, point(6, 4))
	check(not crowd.get_positions(ids)[0].is_finite())
	await ticks(120)
	check_near(places([ids[1]])[0], Vector2(6, 4), 0.01)
	check_near(places(later)[0], Vector2(9, 9), 0.001)


func test_past_the_limit_none_is_added():
	var points = PackedVector2Array() if is_2d() else PackedVector3Array()
	points.resize(GridCrowd.MAX_AGENTS + 1)
	expect_error("at most 250000")
	check_eq(add_crowd().add_agents(points), PackedInt32Array())
	check_eq(crowd.get_agent_count(), 0)


func test_a_pack_rings_a_player_and_a_follower_and_moves_neither():
	build_open(24)
	var player := add_body(12, 12, 0.4)
	var guard := add_body(13.2, 12, 0.4)
	guard.add_child(PathFollower2D.new() if is_2d() else PathFollower.new())
	add_crowd()
	var ids := add_block_of(60, 16, 7)
	crowd.chase(ids, player)
	await ticks(500)
	var before := places(ids)
	await ticks(60)
	check_eq(places(ids), before, "the pack stands")
	for body in [[player, Vector2(12, 12)], [guard, Vector2(13.2, 12)]]:
		check_near(from_above(body[0].position), body[1], 0.001)
		var nearest: float = before.map(func(at): return at.distance_to(body[1])).min()
		check(nearest > 0.63 and nearest < 0.85, str(nearest))
	player.free()
	await ticks(2)
	check_eq(batches, [[ids, GridCrowd.RESULT_UNREACHABLE]])


func test_hits_and_the_flow():
	build(["........", "...#....", "...#....", "........"])
	var ids: PackedInt32Array = add_crowd().add_agents([point(1.5, 1.5), point(6.5, 1.5)])
	check_eq(crowd.get_agents_in_radius(point(1, 1), metre()), ids.slice(0, 1))
	var box = Rect2(160, 0, 96, 96) if is_2d() else AABB(Vector3(5, -1, 0), Vector3.ONE * 3)
	check_eq(crowd.get_agents_in_box(box), ids.slice(1))
	check_eq(Array(crowd.get_agents_along_ray(point(8, 1.6), point(0, 1.6))), [ids[1], ids[0]])
	check_eq(crowd.get_flow_cost(point(0.5, 0.5)), INF)
	crowd.move_to(ids, point(7.5, 0.5))
	check_near(crowd.get_flow_cost(point(0.5, 0.5)), 7.0 * metre(), 0.01)
	check_near(crowd.get_flow_direction(point(0.5, 0.5), ids[0]) * metre(), point(1, 0), 0.01)


func test_a_change_of_query_and_of_speed_applies_at_once():
	build_open()
	for z in 18:
		grid.set_cell_terrain(Vector2i(10, z), 2)
	var ids: PackedInt32Array = add_crowd().add_agents([point(2, 2)])
	crowd.query = GridQuery.new()
	crowd.move_to(ids, point(18, 2))
	await ticks(10)
	crowd.query.terrain_costs[2] = INF
	crowd.speed = 8.0 * metre()
	await ticks(60)
	var velocity := from_above(crowd.get_velocities(ids)[0])
	check(velocity.y > 6.0 and absf(velocity.length() - 8.0) < 0.1, str(velocity))


func test_agents_outlast_a_pause_their_grid_and_leaving_the_tree():
	build_open()
	var ids: PackedInt32Array = add_crowd().add_agents([point(2, 2)])
	crowd.move_to(ids, point(18, 2))
	var breaks := [
		[crowd.set_process_mode.bind(PROCESS_MODE_DISABLED), crowd.set_process_mode.bind(0)],
		[remove_child.bind(crowd), add_child.bind(crowd)],
		[func(): grid.free(), build_open],
	]
	for interruption in breaks:
		await ticks(20)
		interruption[0].call()
		var before := places(ids)
		await ticks(10)
		check_eq(places(ids), before)
		interruption[1].call()
	await until(func(): return finished_with(GridCrowd.RESULT_ARRIVED) == 1)
	check_near(places(ids)[0], Vector2(18, 2), 0.01)


func test_a_crowd_takes_the_grid_under_its_agents():
	build_open()
	build_open().position = point(100, 0)
	var ids: PackedInt32Array = add_crowd().add_agents([point(105, 5)])
	crowd.move_to(ids, point(110, 5))
	await ticks(120)
	check_near(places(ids)[0], Vector2(110, 5), 0.01)


func test_warnings_name_their_fixes():
	add_crowd().multimesh = null
	var text := " ".join(crowd.get_setup_warnings())
	check("Give Multimesh" in text and "no grid" in text, text)
	build_open()
	var first := add_crowd()
	check_eq(first.get_setup_warnings(), PackedStringArray())
	add_crowd().multimesh = first.multimesh
	crowd.radius = 100 * metre()
	text = " ".join(crowd.get_setup_warnings())
	check("Make Unique" in text and "Lower it" in text, text)
	crowd.multimesh = null
