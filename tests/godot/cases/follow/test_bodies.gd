extends "motion_case.gd"
## Bodies that are not character bodies.

const CONFIGS := ["godot_physics", "jolt"]
const SETTINGS := {"2d": {}}
const WALLED := ["..........", "....#.....", "....#.....", "....#.....", ".........."]


func test_sprites_markers_and_areas_walk_round_a_wall():
	build(WALLED)
	for type in ["Node", "Sprite", "Marker", "Area"]:
		var follower := add_follower(add_node(type, 1.5, 2.5))
		check_eq(follower.get_setup_warnings().size(), 0, type)
		follower.move_to(point(8.5, 2.5))
		var track := await track_of(follower)
		check(not track.any(Rect2(4, 1, 1, 3).has_point), type + " stays out of the wall")
		await arrives(follower, 8.5, 2.5)
		follower.get_parent().free()


func test_an_area_has_the_size_of_its_shape_and_still_detects_bodies():
	build_open()
	var area := add_node("Area", 2.0, 5.0)
	area.add_child(new_collider(0.6))
	var follower := add_follower(area)
	follower.avoidance_enabled = false
	var bystander := add_body(6.0, 5.5)
	var met := []
	area.body_entered.connect(met.append)
	follower.move_to(point(10.0, 5.0))
	await arrives(follower, 10.0, 5.0)
	check_near(follower.get_effective_radius(), 0.6 * metre())
	check(bystander in met)


func test_a_follower_does_not_carry_off_the_level_that_holds_its_grid():
	var level := add_node("Node", 0.0, 0.0)
	build_open(20, level)
	for parent in [level, grid]:
		var follower := add_follower(parent)
		follower.move_to(point(5.0, 5.0))
		await ticks(20)
		check_eq(follower.get_state(), PathFollower.STATE_NO_BODY)
		check_eq(place_of(follower), Vector2.ZERO)
		check("no body" in " ".join(follower.get_setup_warnings()))


func test_a_follower_added_to_a_level_before_its_grid_does_not_carry_it_off():
	var level := add_node("Node", 0.0, 0.0)
	var follower := add_follower(level)
	build_open(20, level)
	follower.move_to(point(5.0, 5.0))
	await ticks(20)
	check_eq(place_of(follower), Vector2.ZERO)


func test_a_rigid_body_walks_round_a_wall_and_stays_at_its_goal():
	build(WALLED)
	var follower := _add_rigid(1.5, 2.5)
	check_eq(follower.get_setup_warnings().size(), 0)
	follower.move_to(point(8.5, 2.5))
	await arrives(follower, 8.5, 2.5, 4.0)
	await ticks(180)
	check_near(place_of(follower), Vector2(8.5, 2.5), 0.04, "the default gravity does not drag it")


func test_a_rigid_body_keeps_its_speed_and_wakes_for_a_new_order():
	build_open()
	var follower := _add_rigid(2.0, 5.0)
	await ticks(30)
	follower.get_parent().sleeping = true
	follower.move_to(point(12.0, 5.0))
	await ticks(30)
	check_near(await speed_of(follower, 30), 4.0, 0.25)
	await arrives(follower, 12.0, 5.0)


func test_a_wall_that_the_grid_does_not_know_stops_a_rigid_body():
	build_open()
	add_block(Vector3(6.5, 1, 10), Vector3(1, 2, 40))
	var follower := _add_rigid(2.0, 5.0)
	follower.move_to(point(10.0, 5.0))
	var track := await track_of(follower)
	await finishes(follower, [PathFollower.RESULT_STUCK])
	check_near(track.map(func(at): return at.x).max(), 5.7, 0.08)


func test_a_rigid_body_turns_to_its_way_whether_or_not_physics_may_turn_it():
	build_open()
	for is_locked in [true, false]:
		var follower := _add_rigid(5.0, 2.0)
		follower.get_parent().lock_rotation = is_locked
		follower.turn_speed = TAU
		follower.move_to(point(1.0, 6.0))
		await arrives(follower, 1.0, 6.0)
		await ticks(30)
		check_near(front_of(follower), Vector2(-1, 1).normalized(), 0.1, "locked: %s" % is_locked)
		follower.get_parent().free()


func test_an_impulse_carries_every_kind_of_body_as_far():
	build_open()
	var followers := [add_follower(add_node("Sprite", 2.0, 2.0)), _add_rigid(2.0, 6.0)]
	await ticks(10)
	for follower in followers:
		follower.add_impulse(point(10.0, 0.0))
	await ticks(90)
	for follower in followers:
		check_near(place_of(follower).x, 4.0, 0.2, follower.get_parent().get_class())


func test_a_frozen_rigid_body_is_warned_of_until_it_is_placed():
	build_open()
	var follower := _add_rigid(2.0, 5.0)
	follower.get_parent().freeze = true
	check("frozen" in " ".join(follower.get_setup_warnings()))
	follower.drive_mode = PathFollower.DRIVE_GRID
	check_eq(follower.get_setup_warnings().size(), 0)
	follower.move_to(point(6.0, 5.0))
	await arrives(follower, 6.0, 5.0)


func _add_rigid(x: float, z: float) -> Node:
	var body := add_node("RigidBody", x, z)
	body.add_child(new_collider())
	if not is_2d():
		body.axis_lock_angular_x = true
		body.axis_lock_angular_z = true
	return add_follower(body)
