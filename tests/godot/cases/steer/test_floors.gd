extends "steer_case.gd"

const CONFIGS := ["godot_physics", "jolt"]


func _add_deck_with_pillar_on(height):
	add_slab(Vector3(5, 2.9, 0), Vector3(16, 0.2, 8))
	add_pillar(Vector2(5, 0.2), 0.6).position.y = height


func test_what_stands_on_the_floor_above_is_no_obstacle():
	_add_deck_with_pillar_on(3.0)
	await start()
	push(Vector2.RIGHT)
	await run(130)
	check(place().x > 8 and absf(place().y) < 0.001, str(place()))
	check_eq(follower.get_steering_search_count(), 0)


func test_what_stands_on_the_floor_below_is_no_obstacle():
	_add_deck_with_pillar_on(0.0)
	await start(Vector2.ZERO, 3.0)
	push(Vector2.RIGHT)
	await run(130)
	check(place().x > 8 and absf(place().y) < 0.001, str(place()))
	check_eq(follower.get_steering_search_count(), 0)


func test_a_detour_stays_on_the_upper_floor():
	_add_deck_with_pillar_on(3.0)
	await start(Vector2.ZERO, 3.0)
	push(Vector2.RIGHT)
	await run(130)
	check(place().x > 8 and place().y < -0.7, str(place()))
	check_near(body.position.y, 3.0, 0.05)
	check_eq(slow_ticks(), 0)


func test_a_ramp_is_open_ground():
	add_slab(Vector3(6, 0.9, 0), Vector3(8, 0.2, 6)).rotation.z = 0.3
	await start()
	push(Vector2.RIGHT)
	await run(100)
	check(body.position.y > 0.7 and absf(place().y) < 0.01, str(body.position))
	check_eq(follower.get_steering_search_count(), 0)


func test_a_body_placed_on_the_grid_is_steered_too():
	add_wall_with_door(1.2, 1.6)
	await start()
	follower.drive_mode = follower.DRIVE_GRID
	push(Vector2.RIGHT)
	await run(140)
	check(place().x > 7.5, str(place()))
