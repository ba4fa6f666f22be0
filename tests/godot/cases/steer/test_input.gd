extends "steer_case.gd"

const ENV := {"flat": {}}
const CONFIGS := ["flat", "godot_physics"]


## Has what the engine's own stick has, and no `output`.
class ActionsOnly:
	extends Control
	var action_left := &"ui_left"
	var action_right := &"ui_right"
	var action_up := &"ui_up"
	var action_down := &"ui_down"


func _use_actions():
	follower.joystick = null
	for way in ["left", "right", "up", "down"]:
		follower.set("action_" + way, "ui_" + way)


func test_open_ground_follows_the_stick_from_the_same_tick():
	await start()
	for degrees in [17, 23, 200, 95, -61]:
		var direction := Vector2.from_angle(deg_to_rad(degrees))
		push(direction)
		check_near((await run(1)).normalized(), direction, 0.005, "%d degrees" % degrees)
		check_near(await run(15), direction * SPEED, 0.01)
	check_eq(follower.get_steering_search_count(), 0)
	check_eq(follower.get_state(), follower.STATE_STEERING)


func test_tilt_sets_speed_and_look_ahead():
	await start()
	for tilt in [1.0, 0.3]:
		push(Vector2(tilt, 0))
		check_near(await run(20), Vector2(SPEED * tilt, 0), 0.01)
		var path = follower.get_steering_path()
		check_near(path[0].distance_to(path[-1]) / follower.look_ahead, tilt)


func test_keyboard_and_gamepad():
	await start()
	_use_actions()
	Hand.key(KEY_UP, true)
	check_near(await run(15), Vector2(0, -SPEED), 0.01)
	Hand.key(KEY_UP, false)
	Hand.pad(JOY_AXIS_LEFT_X, -0.8)
	Hand.pad(JOY_AXIS_LEFT_Y, 0.6)
	check_near(await run(15), Vector2(-0.8, 0.6) * SPEED, 0.01)
	Hand.pad(JOY_AXIS_LEFT_X, 0.0)
	Hand.pad(JOY_AXIS_LEFT_Y, 0.0)
	check_near(await run(15), Vector2.ZERO)


func test_a_stick_that_only_presses_actions():
	await start()
	follower.joystick = ActionsOnly.new()
	add_child(follower.joystick)
	push(Vector2(0.6, 0.8))
	check_near(await run(15), Vector2(0.6, 0.8) * SPEED, 0.01)


func test_steer_holds_until_the_next_call():
	await start()
	follower.steer(Vector2(0, 7))
	check_near(await run(30), Vector2(0, SPEED), 0.01, "+y is +Z, and clamped")
	expect_error("stick")
	follower.steer(Vector2(NAN, 0))
	check_near(await run(2), Vector2(0, SPEED), 0.01, "a bad vector changes nothing")
	follower.steer(Vector2.ZERO)
	check_near(await run(15), Vector2.ZERO)


func test_up_is_up_the_screen():
	await start()
	var camera = Camera2D.new() if flat else Camera3D.new()
	add_child(camera)
	follower.camera = camera
	if flat:
		camera.ignore_rotation = false
	for pitch in [0.0, -0.7, -PI / 2]:
		camera.rotation = -PI / 2 if flat else Vector3(pitch, PI / 2, 0)
		push(Vector2.UP)
		check_near((await run(3)).normalized(), Vector2.LEFT, 0.005, "pitch %s" % pitch)
		push(Vector2.RIGHT)
		check_near((await run(3)).normalized(), Vector2.UP, 0.005, "pitch %s" % pitch)
	camera.free()
	check_near((await run(3)).normalized(), Vector2.RIGHT, 0.005, "a freed camera is none")


func test_release_stops_or_finishes_the_segment():
	await start(Vector2(-5, 0))
	for finish in [false, true]:
		follower.finish_segment_on_release = finish
		push(Vector2.RIGHT)
		await run(30)
		var released_at := place()
		var look_ahead_point := from_world(follower.get_steering_path()[-1])
		let_go()
		check_near(await run(90), Vector2.ZERO)
		check_near(place(), look_ahead_point if finish else released_at, 0.1 if finish else 0.3)
		check_eq(follower.get_state(), follower.STATE_IDLE)


func test_the_stick_cancels_an_order():
	await start()
	var results := []
	follower.finished.connect(results.append)
	follower.move_to(to_world(Vector2(10, 0)))
	await soon(func(): return place().x > 1.0, "the order is under way")
	await ticks()
	push(Vector2.DOWN)
	check_near((await run(1)).normalized(), Vector2.DOWN, 0.005)
	await run(10)
	let_go()
	check_near(await run(30), Vector2.ZERO, 0.001, "the order does not resume")
	check_eq(results, [follower.RESULT_CANCELLED])


func test_an_order_or_stop_ends_a_segment():
	await start(Vector2(-5, 0))
	follower.finish_segment_on_release = true
	follower.steer(Vector2.RIGHT)
	await run(20)
	follower.stop()
	check_near(await run(12), Vector2.ZERO)
	push(Vector2.RIGHT)
	await run(20)
	let_go()
	await run(2)
	follower.move_to(to_world(Vector2(-3, 3)))
	check_eq(await wait_for(follower.finished), follower.RESULT_ARRIVED)


func test_it_steers_with_no_grid_and_after_the_stick_is_freed():
	await start()
	grid.free()
	push(Vector2.LEFT)
	check_near(await run(20), Vector2(-SPEED, 0), 0.01)
	let_go()
	stick.free()
	check_near(await run(20), Vector2.ZERO)


func test_a_stick_that_only_presses_actions_steers_at_a_light_tilt():
	await start()
	follower.joystick = ActionsOnly.new()
	add_child(follower.joystick)
	Input.action_press("ui_right", 0.15)
	check_near(await run(15), Vector2(0.15, 0) * SPEED, 0.01)
	Input.action_release("ui_right")
	Hand.pad(JOY_AXIS_LEFT_X, 0.15)
	check_near(await run(15), Vector2.ZERO, 0.01, "a gamepad that drifts keeps its dead zone")
	Hand.pad(JOY_AXIS_LEFT_X, 0.0)


func test_a_joystick_that_gives_nothing_is_warned_of_once():
	await start()
	check_eq(follower.get_setup_warnings().size(), 0)
	expect_warning("Nothing can be read")
	follower.joystick = Control.new()
	add_child(follower.joystick)
	await run(5)
	check("Nothing can be read" in follower.get_setup_warnings()[0])


func test_an_aiming_stick_does_not_walk_the_player_but_keys_still_do():
	await start()
	_use_actions()
	follower.joystick = stick
	var aim := TouchJoystick.new()
	aim.position = Vector2(THUMB.x * 2, 0)
	aim.size = THUMB * 2
	stick.add_sibling(aim)
	Hand.down(1, aim.position + THUMB)
	Hand.drag(1, aim.position + THUMB + Vector2(30, -30))
	check_near(await run(15), Vector2.ZERO)
	Hand.key(KEY_RIGHT, true)
	check_near(await run(15), Vector2(SPEED, 0), 0.01, "with a key")
	Hand.key(KEY_RIGHT, false)
	follower.joystick = null
	check((await run(15)).length() > 1, "a follower with no stick of its own takes any")
	Hand.up(1)
