extends "follow_case.gd"

const CONFIGS := ["jolt", "threaded"]
const SETTINGS := {"2d": {}, "3d": {}}
const ZIGZAG := ["...#.......", "...#.......", "...#...#...", ".......#...", ".......#..."]


func after_each():
	Engine.physics_ticks_per_second = 60


func test_it_gets_round_walls_and_rests_on_the_goal_at_any_tick_rate():
	build(ZIGZAG)
	for mode in [PathFollower.DRIVE_PHYSICS, PathFollower.DRIVE_GRID]:
		for rate in [15, 60, 240]:
			Engine.physics_ticks_per_second = rate
			var follower := add_walker(0.5, 0.5, 0.4)
			follower.drive_mode = mode
			follower.move_to(point(10.2, 4.4))
			await arrives(follower, 10.2, 4.4, 6.0)
			var rest := place_of(follower)
			await ticks(rate)
			check_near(place_of(follower), rest, 0.0001, "no jitter at %d" % rate)
			follower.get_parent().free()


func test_manual_drive_only_sets_the_velocity():
	build(ZIGZAG)
	var follower := add_walker(0.5, 0.5)
	var body = follower.get_parent()
	follower.drive_mode = PathFollower.DRIVE_MANUAL
	follower.move_to(point(10.2, 4.4))
	var pose = body.transform
	await ticks(20)
	check_eq(body.transform, pose)
	check_near(follower.desired_velocity.length(), follower.speed, 0.01 * metre())
	for _tick in 400:
		body.velocity = follower.desired_velocity
		body.move_and_slide()
		await ticks()
	await arrives(follower, 10.2, 4.4)


func test_the_radius_comes_from_the_collider_so_a_wide_body_does_not_try_a_narrow_door():
	build([".....#.....", "...........", ".....#.....", ".....#.....", ".....#....."])
	var small := add_walker(1.5, 1.5, 0.3)
	var wide := add_walker(2.5, 3.5, 0.7)
	check_near(wide.get_effective_radius(), 0.7 * metre())
	small.move_to(point(9.5, 1.5))
	wide.move_to(point(8.5, 3.5))
	await arrives(small, 9.5, 1.5)
	await finishes(wide, [PathFollower.RESULT_NEAREST])
	wide.radius = 0.2 * metre()
	check_near(wide.get_effective_radius(), 0.2 * metre())


func test_it_turns_smoothly_to_face_its_way():
	build_open()
	var follower := add_walker(10.0, 2.0)
	var body = follower.get_parent()
	follower.turn_speed = 3.0
	follower.move_to(point(4.0, 14.0))
	var before := _front(body)
	for _tick in 120:
		await ticks()
		check(absf(before.angle_to(_front(body))) <= 3.0 / 60.0 + 0.0001, "turn speed")
		before = _front(body)
	check_near(before, Vector2(-6, 12).normalized(), 0.02)
	var forward := Vector2.RIGHT if is_2d() else Vector2(0, 1)
	check_near(follower.get_blend_vector(), forward, 0.03)


func test_steering_moves_at_the_exact_angle_in_the_same_tick_and_cancels_the_order():
	build_open()
	var follower := add_walker(10.0, 10.0)
	follower.move_to(point(18.0, 10.0))
	await ticks(20)
	var before := place_of(follower)
	follower.steer(Vector2.from_angle(2.2))
	await ticks()
	check_near((place_of(follower) - before).angle(), 2.2, 0.002)
	check_eq(results[follower], [PathFollower.RESULT_CANCELLED])
	check_eq(follower.get_state(), PathFollower.STATE_STEERING)
	follower.steer(Vector2.ZERO)
	await ticks(20)
	check_eq(follower.get_state(), PathFollower.STATE_IDLE)
	check_near(from_above(follower.desired_velocity), Vector2.ZERO)


func test_an_obstacle_that_the_grid_lacks_is_passed_or_reported():
	build_open()
	add_block(Vector3(6, 1, 3), Vector3(0.6, 2, 0.6))
	add_block(Vector3(6, 1, 14), Vector3(0.6, 2, 10))
	var lucky := add_walker(2.0, 3.0)
	var unlucky := add_walker(2.0, 14.0)
	lucky.move_to(point(10.0, 3.0))
	unlucky.move_to(point(10.0, 14.0))
	await until(func(): return unlucky.get_state() == PathFollower.STATE_RECOVERING)
	await arrives(lucky, 10.0, 3.0)
	await finishes(unlucky, [PathFollower.RESULT_STUCK], 5.0)


func test_it_avoids_a_body_with_no_follower_unless_masked():
	build_open()
	for mask in [1, 2]:
		var follower := add_walker(2.0, 10.0)
		var player := add_body(18.0, 10.0, 0.5)
		follower.drive_mode = PathFollower.DRIVE_GRID
		follower.avoidance_body_mask = mask
		follower.move_to(point(18.0, 10.0))
		var nearest := INF
		for _tick in 280:
			player.position -= point(0.05, 0.0)
			await ticks()
			nearest = minf(nearest, place_of(follower).distance_to(from_above(player.position)))
		check_eq(nearest > 0.78, mask == 1, "nearest %f" % nearest)
		await arrives(follower, 18.0, 10.0)
		follower.get_parent().free()
		player.free()


func test_two_groups_of_solid_bodies_get_through_one_door():
	build(["......#......", "......#......", ".............", "......#......", "......#......"])
	var walkers := []
	for index in 10:
		var x := 1.0 if index % 2 == 0 else 12.0
		walkers.append(add_walker(x, 0.5 + (index >> 1)))
		walkers[-1].move_to(point(13.0 - x, 0.5 + (index >> 1)))
	for follower in walkers:
		await finishes(follower, [PathFollower.RESULT_ARRIVED], 30.0)


func _front(body: Node) -> Vector2:
	if is_2d():
		return body.global_transform.x
	return from_above(-body.global_basis.z)


func test_a_body_too_wide_for_any_search_is_told_so():
	build_open()
	var follower := add_walker(5.0, 5.0)
	await ticks(2)
	expect_error("at most 64 cells")
	follower.radius = 70.0 * metre()
	follower.move_to(point(9.5, 1.5))
	await finishes(follower, [PathFollower.RESULT_UNREACHABLE])
