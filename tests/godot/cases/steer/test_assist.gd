extends "steer_case.gd"

const ENV := {"flat": {}}
const CONFIGS := ["flat", "godot_physics", "jolt", "threaded"]


func test_a_real_touch_gets_the_body_round_a_wall():
	add_box(Vector2(5, -2), Vector2(5.4, 1.6))
	await start()
	push(Vector2.RIGHT)
	await run(150)
	check(place().x > 8 and place().y > 2, "round the nearer end: %s" % place())
	check_eq([slow_ticks(), reversals()], [0, 0])
	var searches = follower.get_steering_search_count()
	check(searches > 0 and searches < 12, "%d searches" % searches)


func test_a_long_wall_stops_or_slides():
	add_wall_with_door(7.0, 2.0)
	await start(Vector2(2, 0))
	push(Vector2.RIGHT)
	await run(120)
	check_near(place(), Vector2(5.1 - RADIUS, 0), 0.02, "right up to the wall")
	var searches = follower.get_steering_search_count()
	check(searches >= 8 and searches <= 12, "one for each interval: %d" % searches)
	push(Vector2(1, -1).normalized())
	await run(60)
	check(place().y < -1.0, "slid away from the door: %s" % place())


func test_a_turn_brings_the_next_search_forward():
	add_wall_with_door(9.0, 2.0)
	await start(Vector2(4.6, 0))
	follower.steer_replan_interval = 100.0
	push(Vector2.RIGHT)
	await run(30)
	check_eq(follower.get_steering_search_count(), 1)
	push(Vector2.from_angle(-0.35))
	await run(15)
	check_eq(follower.get_steering_search_count(), 2, "for the new angle")
	push(Vector2.from_angle(-1.1))
	await run(60)
	var searches = follower.get_steering_search_count()
	await run(90)
	check(follower.get_steering_search_count() > searches, "for the distance slid")


func test_detours_keep_within_their_limits():
	add_wall_with_door(2.5, 2.0)
	await start()
	follower.max_detour_ratio = 1.3
	push(Vector2.RIGHT)
	await run(100)
	check_near(place(), Vector2(5.1 - RADIUS, 0), 0.02, "too long a detour")
	follower.max_detour_ratio = 2.0
	follower.max_detour_angle = deg_to_rad(45)
	await run(30)
	check_near(place().y, 0.0, 0.02, "too sharp a detour")
	follower.max_detour_angle = deg_to_rad(90)
	await run(90)
	check(place().x > 6, "through from a standstill: %s" % place())


func test_a_shaking_thumb_keeps_to_its_side_of_a_pillar():
	add_pillar(Vector2(5, 0), 0.6)
	await start()
	for period in [7, 13, 22]:
		body.position = to_world(Vector2.ZERO)
		track.clear()
		for tick in 150:
			push(Vector2.from_angle(deg_to_rad(20) * sin(TAU * tick / period)))
			await run(1)
		var near = track.filter(func(at): return at.x > 3.0 and at.x < 5.0)
		check(near.all(func(at): return at.y * place().y > 0), "one side, period %d" % period)
		check(place().x > 7.5 and slow_ticks() == 0, "past it: %s" % place())
		let_go()
		await run(15)


func test_a_door_aimed_at_badly_is_taken_without_dithering():
	add_wall_with_door(0.1, 1.3)
	await start()
	for offset in [-1.4, -0.5, 0.6, 1.2]:
		body.position = to_world(Vector2(0, offset))
		track.clear()
		push(Vector2.RIGHT)
		await run(130)
		check(place().x > 7.5, "through from %s: %s" % [offset, place()])
		check_eq([slow_ticks(), reversals()], [0, 0], "from %s" % offset)
		let_go()
		await run(15)


func test_reversing_drops_the_detour_at_once():
	add_box(Vector2(5, -2), Vector2(5.4, 1.6))
	await start()
	push(Vector2.RIGHT)
	check((await run(50)).y > 1.0, "on a detour")
	check(follower.get_steering_path().size() > 2)
	push(Vector2.LEFT)
	for tick in 20:
		check_near((await run(1)).normalized(), Vector2.LEFT, 0.005)
		check_eq(follower.get_steering_path().size(), 2)


func test_a_release_finishes_the_leg_of_a_detour():
	add_box(Vector2(5, -2), Vector2(5.4, 1.6))
	await start()
	follower.finish_segment_on_release = true
	push(Vector2.RIGHT)
	await run(55)
	var corner := from_world(follower.get_steering_path()[1])
	let_go()
	check_near(await run(90), Vector2.ZERO)
	check_near(place(), corner, 0.15)


func test_strength_scales_the_help():
	add_box(Vector2(5, -2), Vector2(5.4, 1.6))
	await start()
	var angles := []
	for strength in [0.0, 0.5, 1.0]:
		follower.assist_strength = strength
		body.position = to_world(Vector2(2, 0))
		push(Vector2.RIGHT)
		angles.append((await run(12)).angle())
		let_go()
		await run(15)
	check_near(angles[0], 0.0)
	check(angles[2] > 0.5)
	check(angles[1] > 0.4 * angles[2] and angles[1] < 0.75 * angles[2], str(angles))


func test_layers_and_objects_can_be_walked_up_to():
	var chest = add_box(Vector2(4, -0.7), Vector2(5, 0.3))
	chest.collision_layer = 0b10
	await start()
	var reaches := func():
		body.position = to_world(Vector2.ZERO)
		push(Vector2.RIGHT)
		await run(100)
		let_go()
		await run(15)
		return place().distance_to(Vector2(4 - RADIUS, 0)) < 0.03
	check(not await reaches.call(), "by default it is passed")
	follower.assist_ignore_mask = 0b10
	check(await reaches.call(), "its layer is ignored")
	follower.assist_ignore_mask = 0b1000
	check(not await reaches.call(), "another layer is")
	follower.add_assist_exception(chest)
	check(await reaches.call(), "it is an exception")
	follower.remove_assist_exception(chest)
	check(not await reaches.call(), "no longer")


func test_an_ignored_bush_is_walked_through():
	add_box(Vector2(4, -0.7), Vector2(5, 0.3)).collision_layer = 0b10
	await start()
	body.collision_mask = 0b1
	follower.assist_ignore_mask = 0b10
	push(Vector2.RIGHT)
	await run(120)
	check(place().x > 7 and absf(place().y) < 0.01, str(place()))
