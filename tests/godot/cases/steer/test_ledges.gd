extends "steer_case.gd"
## A deck, three metres up, that ends at x = 8.

const CONFIGS := ["godot_physics", "jolt"]
const DECK := 3.0
const EDGE := 8.0


func before_each():
	super()
	add_slab(Vector3(EDGE - 6, DECK - 0.5, 0), Vector3(12, 1, 16))


func test_the_guard_stops_the_stick_at_a_drop_with_or_without_assistance():
	await _start_guarded()
	for strength in [1.0, 0.0]:
		body.position.x = 4.0
		follower.assist_strength = strength
		push(Vector2.RIGHT)
		check_near(await run(120), Vector2.ZERO, 0.01)
		_check_at_the_edge()


func test_the_guard_slides_the_body_along_the_edge_and_into_the_corner():
	await _start_guarded()
	push(Vector2.ONE.normalized())
	var velocity := await run(110)
	check(velocity.y > 2.5, "it slides at %s" % velocity)
	await run(120)
	_check_at_the_edge()
	check_near(place().y, 7.7, 0.3)


func test_a_guarded_body_does_not_slide_round_another_and_over_the_edge():
	await _start_guarded()
	var bystander := CharacterBody3D.new()
	for child in body.get_children():
		if child is CollisionShape3D:
			bystander.add_child(child.duplicate())
	bystander.position = Vector3(EDGE - 1.6 * RADIUS, DECK, 3)
	add_child(bystander)
	for angle in [0.3, 0.7]:
		body.position = Vector3(EDGE - RADIUS, DECK, 0)
		push(Vector2(sin(angle), cos(angle)))
		await run(140)
		check_near(body.position.y, DECK, 0.05, "its height")


func test_a_guarded_body_walks_up_to_a_wall():
	add_slab(Vector3(6.5, DECK + 1, 0), Vector3(1, 2, 16))
	await _start_guarded()
	push(Vector2.RIGHT)
	await run(90)
	check_near(place().x, 6.0 - RADIUS, 0.02)
	check(body.is_on_wall())


func test_a_guarded_body_walks_on_to_a_level_lift():
	_add_lift()
	await _start_guarded()
	push(Vector2.RIGHT)
	await until(func(): return place().x > EDGE + 1.0, 120)
	check_near(body.position, Vector3(EDGE + 1.0, DECK, 0), 0.1)


func test_a_guarded_body_waits_for_a_lift_that_is_away():
	var lift := _add_lift()
	lift.position.y -= 2.0
	await _start_guarded()
	follower.assist_strength = 0.0
	push(Vector2.RIGHT)
	await run(120)
	_check_at_the_edge()
	lift.position.y = DECK - 0.5
	await until(func(): return place().x > EDGE + 1.0, 90, "it steps on to the lift")


func test_a_guarded_body_stops_at_the_far_edge_of_a_lift():
	_add_lift()
	await _start_guarded()
	push(Vector2.RIGHT)
	await run(180)
	check_near(body.position, Vector3(EDGE + 2.7, DECK, 0), 0.3)


func test_a_jump_crosses_the_guard():
	add_slab(Vector3(EDGE + 4.5, DECK - 0.5, 0), Vector3(6, 1, 16))
	await _start_guarded()
	push(Vector2.RIGHT)
	await run(120)
	_check_at_the_edge()
	body.velocity.y = 5.0
	await run(75)
	check(place().x > EDGE + 2.0 and body.is_on_floor(), "it is at %s" % body.position)
	check_near(body.position.y, DECK, 0.02)


func test_an_impulse_crosses_the_guard():
	await _start_guarded()
	push(Vector2.RIGHT)
	await run(120)
	follower.add_impulse(Vector3.RIGHT * 10.0)
	await run(90)
	check_near(body.position.y, 0.0, 0.02)


func test_a_stick_that_was_not_helped_walks_off():
	await start(Vector2(4, 0), DECK)
	push(Vector2.RIGHT)
	await run(150)
	check_near(body.position.y, 0.0, 0.02)


func test_a_stick_that_was_led_round_a_crate_stops_at_the_drop_until_it_is_released():
	await _be_led_round_a_crate()
	let_go()
	await run(10)
	push(Vector2.RIGHT)
	await run(90)
	check_near(body.position.y, 0.0, 0.02)


func test_a_stick_that_was_led_round_a_crate_stops_at_the_drop_until_it_is_turned():
	await _be_led_round_a_crate()
	push(Vector2.from_angle(deg_to_rad(20.0)))
	await run(30)
	_check_at_the_edge()
	push(Vector2.from_angle(deg_to_rad(55.0)))
	await run(100)
	check_near(body.position.y, 0.0, 0.02)


func _be_led_round_a_crate() -> void:
	add_slab(Vector3(5.5, DECK + 0.5, 0), Vector3.ONE)
	await start(Vector2(2, 0), DECK)
	push(Vector2.RIGHT)
	await run(240)
	_check_at_the_edge()


func _start_guarded() -> void:
	await start(Vector2(4, 0), DECK)
	follower.guard_ledges = true


func _check_at_the_edge() -> void:
	check_near(body.position.y, DECK, 0.02, "it has not fallen")
	check_near(place().x, EDGE - 0.3, 0.3, "it is at the edge")


func _add_lift() -> AnimatableBody3D:
	var lift := AnimatableBody3D.new()
	lift.add_child(CollisionShape3D.new())
	lift.get_child(0).shape = BoxShape3D.new()
	lift.get_child(0).shape.size = Vector3(3, 1, 3)
	lift.position = Vector3(EDGE + 1.5, DECK - 0.5, 0)
	add_child(lift)
	return lift
