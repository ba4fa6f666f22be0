extends "follow_case.gd"

const SETTINGS := {"2d": {}, "3d": {}}
const ARRIVED := PathFollower.RESULT_ARRIVED
const CANCELLED := PathFollower.RESULT_CANCELLED


func test_an_order_waits_for_a_grid_and_says_so():
	add_floor()
	var follower := add_walker(1.0, 1.0)
	follower.move_to(point(5.0, 5.0))
	await ticks(5)
	check_eq(follower.get_state(), PathFollower.STATE_WAITING_FOR_GRID)
	build_open()
	await arrives(follower, 5.0, 5.0)


func test_await_after_a_newer_order_waits_for_that_order():
	build_open()
	var follower := add_walker(1.0, 1.0)
	follower.move_to(point(15.0, 1.0))
	await ticks(10)
	follower.move_to(point(3.0, 3.0))
	check_eq(results[follower], [CANCELLED])
	check_eq(await wait_for(follower.finished), ARRIVED)
	follower.stop()
	check_eq(results[follower], [CANCELLED, ARRIVED], "stop() with no order emits nothing")


func test_a_handler_may_give_the_next_order():
	build_open()
	var follower := add_walker(1.0, 1.0)
	var stops := [point(1.0, 4.0), point(4.0, 4.0)]
	var go_on := func(_result):
		if stops:
			follower.move_to(stops.pop_back())
	follower.finished.connect(go_on)
	follower.move_to(point(4.0, 1.0))
	await finishes(follower, [ARRIVED, ARRIVED, ARRIVED])
	check_near(place_of(follower), Vector2(1, 4), 0.04)


func test_a_handler_that_answers_every_cancellation_does_not_hang():
	build_open()
	var follower := add_walker(1.0, 1.0)
	var again := func(_result): follower.move_to(point(9.0, 9.0))
	follower.finished.connect(again)
	follower.move_to(point(4.0, 1.0))
	follower.move_to(point(5.0, 1.0))
	await ticks(10)
	follower.finished.disconnect(again)
	check(results[follower].size() in [10, 11], "one cancellation a tick")


func test_signals_and_getters_describe_the_path():
	build(["...#...", "...#...", "......."])
	var follower := add_walker(0.5, 0.5)
	var reached := []
	follower.waypoint_reached.connect(func(index, at): reached.append([index, at]))
	follower.move_to(point(6.5, 0.5))
	await wait_for(follower.path_changed)
	var path = follower.get_remaining_path()
	check(path.size() >= 2 and follower.get_remaining_distance() > 6.5 * metre())
	check_eq(follower.get_goal(), point(6.5, 0.5))
	check_eq(follower.get_state(), PathFollower.STATE_MOVING)
	await arrives(follower, 6.5, 0.5)
	check_eq(reached.size(), path.size() - 1)
	for index in reached.size():
		check_eq(reached[index][0], index)
		check_near(reached[index][1], path[index], 0.05 * metre())


func test_a_query_forbids_terrain_and_partial_paths():
	build([".......", ".......", "......."])
	for z in 3:
		grid.set_cell_terrain(Vector2i(3, z), 2)
	var follower := add_walker(0.5, 1.5)
	follower.query = GridQuery.new()
	follower.query.terrain_costs = {2: INF}
	follower.move_to(point(6.5, 1.5))
	await finishes(follower, [PathFollower.RESULT_NEAREST])
	follower.query.allow_partial = false
	follower.move_to(point(6.5, 1.5))
	await finishes(follower, [PathFollower.RESULT_NEAREST, PathFollower.RESULT_UNREACHABLE])
	check(place_of(follower).x < 3.0)


func test_a_crate_dropped_in_one_of_two_corridors_sends_it_down_the_other():
	build(["..............", "..##########..", ".............."])
	var follower := add_walker(0.5, 0.5)
	follower.move_to(point(13.5, 0.5))
	await ticks(50)
	var crate := add_block(Vector3(9.5, 0.5, 0.5), Vector3(0.8, 1.0, 0.8))
	crate.add_child(GridObstacle.new())
	await until(func(): return place_of(follower).y > 2.0)
	await arrives(follower, 13.5, 0.5)


func test_a_chase_ends_on_touching_or_when_the_target_is_freed():
	build_open(40)
	var follower := add_walker(1.0, 1.0)
	var target := add_body(8.0, 4.0, 0.5)
	follower.chase_lead_time = 1.0
	follower.chase(target)
	for _tick in 600:
		if follower.has_order():
			target.position += point(0.0, 0.03)
			await ticks()
	check_eq(results[follower], [ARRIVED])
	check_near(place_of(follower).distance_to(from_above(target.position)), 0.9, 0.15)
	follower.chase_finishes = false
	follower.chase(target)
	await until(func(): return follower.get_state() == PathFollower.STATE_AT_TARGET)
	target.free()
	await finishes(follower, [ARRIVED, PathFollower.RESULT_UNREACHABLE])


func test_a_link_is_crossed_by_itself_or_by_the_game():
	build(["....#...."])
	var link = GridLink2D.new() if is_2d() else GridLink3D.new()
	link.start_position = point(3.5, 0.5)
	link.end_position = point(5.5, 0.5)
	add_child(link)
	var follower := add_walker(0.5, 0.5)
	follower.move_to(point(8.5, 0.5))
	check_eq(await wait_for(follower.link_reached), [link, link.start_position, link.end_position])
	await arrives(follower, 8.5, 0.5)

	follower.move_to(point(0.5, 0.5))
	await wait_for(follower.link_reached)
	follower.take_over()
	var held := place_of(follower)
	await ticks(30)
	check_eq([place_of(follower), follower.get_state()], [held, PathFollower.STATE_TAKEN_OVER])
	follower.get_parent().position = link.start_position
	follower.hand_back()
	await finishes(follower, [ARRIVED, ARRIVED], 1.5)


func test_bad_arguments_are_refused_and_change_nothing():
	build_open()
	var follower := add_walker(1.0, 1.0)
	var stranger = Node2D.new() if is_2d() else Node3D.new()
	follower.move_to(point(5.0, 5.0))
	expect_error("move_to: point must be", 2)
	follower.move_to(point(NAN, 0.0))
	follower.move_to(point(1e20, 0.0))
	expect_error("follow_points: points must be")
	follower.follow_points([point(1.0, 1.0), point(INF, 0.0)])
	expect_error("chase: target must be", 3)
	for target in [null, stranger, follower.get_parent()]:
		follower.chase(target)
	stranger.free()
	expect_error("steer: stick must be")
	follower.steer(Vector2(NAN, 0.0))
	var bad := {speed = NAN, radius = -1.0, acceleration = INF, drive_mode = 4, avoidance_mask = -1}
	for property in bad:
		var before = follower.get(property)
		expect_error("%s must be" % property)
		follower.set(property, bad[property])
		check_eq(follower.get(property), before, property)
	await arrives(follower, 5.0, 5.0)


func test_extreme_settings_keep_the_body_finite_and_end_the_order():
	build_open()
	expect_error("agent_radius must be at most 64 cells", 2)
	var sizes := ["radius", "height"]
	for property in ["speed", "acceleration", "turn_speed", "avoidance_time_horizon"] + sizes:
		for value in [0.0, 1e-30, 1e9]:
			var pair := [add_walker(1.0, 1.0), add_walker(5.0, 5.0)]
			for follower in pair:
				follower.drive_mode = PathFollower.DRIVE_GRID
				follower.set(property, value)
				follower.move_to(point(3.0, 3.0))
			await ticks(20)
			for follower in pair:
				follower.stop()
				check(follower.get_parent().global_transform.is_finite(), property)
				check_eq(results[follower].size(), 1, property)
				follower.get_parent().free()


func test_warnings_name_the_fix():
	var follower = PathFollower2D.new() if is_2d() else PathFollower.new()
	add_child(follower)
	follower.action_left = &"no_such_action"
	var text := " ".join(follower.get_setup_warnings())
	for fix in ["direct child of a CharacterBody", "Add an AStarGrid", "no_such_action"]:
		check(fix in text, fix)
	check_eq(follower.get_state(), PathFollower.STATE_NO_BODY)
	build_open()
	check_eq(add_walker(1.0, 1.0).get_setup_warnings().size(), 0)
	var small := add_walker(3.0, 1.0, 0.1)
	check_eq(small.get_setup_warnings().size(), 0, "exact walls suit any size")
	grid.exact_walls = false
	for fix in ["Turn on Exact Walls", "lower its Cell Size"]:
		check(fix in " ".join(small.get_setup_warnings()), fix)
