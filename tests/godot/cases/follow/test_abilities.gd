extends "motion_case.gd"
## Impulses, holds, strafing, queued moves and straight flight.

const CONFIGS := ["godot_physics", "jolt"]
const SETTINGS := {"2d": {}}
const ARRIVED := PathFollower.RESULT_ARRIVED
const CANCELLED := PathFollower.RESULT_CANCELLED

var follower: Node


func before_each():
	build_open()
	follower = add_walker(2.0, 10.0)
	await ticks(5)


func test_an_impulse_carries_the_body_for_its_impulse_time():
	for seconds in [0.2, 0.4]:
		var start := place_of(follower)
		follower.impulse_time = seconds
		follower.add_impulse(point(10.0, 0.0))
		await ticks(180)
		check_near(place_of(follower), start + Vector2(10.0 * seconds, 0), 0.05)
	check_eq(results[follower], [])


func test_a_wall_stops_an_impulse():
	add_block(Vector3(4.1, 1, 10), Vector3(0.2, 2, 6))
	await ticks(2)
	follower.add_impulse(point(60.0, 0.0))
	await ticks(90)
	check_near(place_of(follower), Vector2(3.7, 10), 0.03)


func test_a_solid_cell_stops_the_impulse_of_a_body_that_is_placed():
	follower.drive_mode = PathFollower.DRIVE_GRID
	for z in 20:
		grid.set_cell_solid(Vector2i(4, z))
	await ticks(2)
	follower.add_impulse(point(60.0, 0.0))
	await ticks(90)
	check_near(place_of(follower), Vector2(3.7, 10), 0.1)


func test_the_order_outlives_a_knock_back():
	follower.move_to(point(12.0, 10.0))
	await ticks(60)
	var struck_at := place_of(follower)
	follower.add_impulse(point(-20.0, 10.0))
	await ticks(15)
	check(place_of(follower).x < struck_at.x - 1.0, "it is thrown back")
	check_eq([follower.has_order(), results[follower]], [true, []])
	await arrives(follower, 12.0, 10.0)


func test_a_hold_outlasts_stuck_time_and_the_order_goes_on():
	follower.stuck_time = 0.5
	follower.move_to(point(12.0, 10.0))
	await ticks(30)
	follower.hold(3.0)
	await ticks(20)
	check_eq(await speed_of(follower, 155), 0.0)
	check_eq([follower.get_state(), results[follower]], [PathFollower.STATE_HELD, []])
	await ticks(20)
	check(await speed_of(follower) > 3.9, "it walks again when the time is up")
	await arrives(follower, 12.0, 10.0)


func test_an_order_given_in_a_hold_waits_for_resume():
	follower.hold()
	follower.move_to(point(5.0, 10.0))
	check_near(await speed_of(follower, 120), 0.0)
	follower.resume()
	await arrives(follower, 5.0, 10.0, 2.0)


func test_the_stick_waits_in_a_hold_and_an_impulse_does_not():
	follower.steer(Vector2.RIGHT)
	await ticks(20)
	follower.hold()
	await ticks(20)
	var held_at := place_of(follower)
	follower.add_impulse(point(0.0, 5.0))
	await ticks(90)
	check_near(place_of(follower), held_at + Vector2(0, 1), 0.05)
	check_eq(follower.get_state(), PathFollower.STATE_HELD)
	follower.resume()
	await ticks(15)
	check_near(await speed_of(follower), 4.0, 0.05)


func test_a_body_strafes_past_its_look_target_and_faces_it_at_rest():
	var mark := add_node("Marker", 7.0, 14.0)
	follower.turn_speed = 2.0 * TAU
	follower.look_target = mark
	follower.move_to(point(12.0, 10.0))
	await until(func(): return place_of(follower).x > 7.0)
	check_near(front_of(follower), Vector2.DOWN, 0.05)
	check_near(follower.get_blend_vector(), Vector2.UP if is_2d() else Vector2.LEFT, 0.1)
	await arrives(follower, 12.0, 10.0)
	follower.hold()
	mark.position = point(12.0, 2.0)
	await ticks(40)
	check_near(front_of(follower), Vector2.UP, 0.02)


func test_a_body_faces_its_way_again_once_its_look_target_is_freed():
	var mark := add_node("Marker", 0.0, 10.0)
	follower.turn_speed = 0.0
	follower.look_target = mark
	await ticks(2)
	check_near(front_of(follower), Vector2.LEFT, 0.01, "at once, with no turn speed")
	follower.turn_speed = 2.0 * TAU
	follower.move_to(point(8.0, 10.0))
	mark.free()
	await arrives(follower, 8.0, 10.0)
	check_near(front_of(follower), Vector2.RIGHT, 0.02)
	check_eq(follower.look_target, null)


func test_queued_moves_each_finish_and_the_body_does_not_stop_between_them():
	var stops: Array[Vector2] = [Vector2(6, 10), Vector2(10, 11), Vector2(14, 10)]
	var finished_at := []
	follower.finished.connect(func(_result): finished_at.append(place_of(follower)))
	for stop in stops:
		follower.queue_move(point(stop.x, stop.y))
	var track := await track_of(follower)
	if await finishes(follower, [ARRIVED, ARRIVED, ARRIVED]):
		for index in stops.size():
			check_near(finished_at[index], stops[index], 0.5)
	var step := func(index): return track[index].distance_to(track[index - 1])
	var slowest: float = range(20, track.size() - 20).map(step).min() * 60.0
	check(slowest > 3.0, "it slowed to %.2f m/s" % slowest)


func test_a_new_order_cancels_the_whole_queue():
	follower.move_to(point(6.0, 10.0))
	follower.queue_move(point(6.0, 16.0))
	await ticks(10)
	follower.move_to(point(2.0, 8.0))
	await finishes(follower, [CANCELLED, CANCELLED, ARRIVED])
	check_near(place_of(follower), Vector2(2, 8), 0.04)


func test_freeing_the_body_cancels_each_queued_move():
	var seen: Array = results[follower]
	follower.move_to(point(6.0, 10.0))
	follower.queue_move(point(6.0, 16.0))
	await ticks(10)
	follower.get_parent().queue_free()
	await ticks(3)
	check_eq(seen, [CANCELLED, CANCELLED])


func test_a_flyer_goes_straight_over_solid_cells():
	for z in 20:
		grid.set_cell_solid(Vector2i(6, z))
	follower.path_source = PathFollower.SOURCE_DIRECT
	for mode in [PathFollower.DRIVE_PHYSICS, PathFollower.DRIVE_GRID]:
		follower.drive_mode = mode
		follower.get_parent().position = point(2.0, 10.0)
		results[follower].clear()
		follower.move_to(point(10.0, 10.0))
		var track := await track_of(follower, 2.5)
		check(track.all(func(at): return absf(at.y - 10.0) < 0.01), "in mode %d" % mode)
		await arrives(follower, 10.0, 10.0, 0.0)


func test_a_flyer_needs_no_grid():
	grid.free()
	follower.path_source = PathFollower.SOURCE_DIRECT
	check_eq(follower.get_setup_warnings().size(), 0)
	follower.move_to(point(-4.0, 3.0))
	await arrives(follower, -4.0, 3.0)
