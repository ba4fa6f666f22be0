extends "follow_case.gd"
## A character body keeps its feet on the stairs, whoever slides it.

const CONFIGS := ["godot_physics", "jolt"]
const RISE := 0.2
const TOP := Vector3(12, 6 * RISE, 5)
const FOOT := Vector3(2, 0, 5)


class Controller:
	extends CharacterBody3D
	var follower: PathFollower

	func _physics_process(delta: float) -> void:
		velocity.x = follower.desired_velocity.x
		velocity.z = follower.desired_velocity.z
		if not is_on_floor():
			velocity += get_gravity() * delta
		move_and_slide()


func before_each():
	add_floor()
	for step in 6:
		var height := (step + 1) * RISE
		add_block(Vector3(10.0 + step * 0.2, height / 2, 5), Vector3(10.0 - step * 0.4, height, 12))
	await bake_level()


func test_round_and_square_feet_are_on_the_floor_all_the_way_up_and_down():
	for shape in [CapsuleShape3D.new(), CylinderShape3D.new(), BoxShape3D.new()]:
		var follower := add_walker(FOOT.x, FOOT.z)
		_reshape(follower, shape)
		await _go_up_and_down(follower, shape.get_class())


func test_a_custom_controller_is_taken_up_and_down():
	for shape in [CapsuleShape3D.new(), CylinderShape3D.new(), BoxShape3D.new()]:
		var follower := _add_controller()
		_reshape(follower, shape)
		await _go_up_and_down(follower, shape.get_class())


func test_no_step_is_climbed_with_climb_steps_off():
	for follower in [_add_controller(), add_walker(FOOT.x, 9.0)]:
		_reshape(follower, BoxShape3D.new())
		follower.climb_steps = false
		follower.move_to(TOP)
		await finishes(follower, [PathFollower.RESULT_STUCK])
		check_near(follower.get_parent().position.y, 0.0, 0.02, "in mode %d" % follower.drive_mode)


func test_a_jump_from_the_stairs_leaves_them():
	var follower := add_walker(FOOT.x, FOOT.z)
	var body := follower.get_parent()
	follower.move_to(TOP)
	await until(func(): return body.position.y > 2 * RISE)
	var start: float = body.position.y
	body.velocity.y = 6.0
	await ticks(35)
	check_near(body.position.y - start, 1.83, 0.25)
	await arrives(follower, TOP.x, TOP.z)


func _add_controller() -> Node:
	var body := Controller.new()
	body.add_child(new_collider())
	body.position = FOOT
	body.follower = add_follower(body)
	body.follower.drive_mode = PathFollower.DRIVE_MANUAL
	add_child(body)
	return body.follower


func _reshape(follower: Node, shape: Shape3D) -> void:
	shape.set("radius", 0.3)
	shape.set("height", 1.8)
	shape.set("size", Vector3(0.5, 1.8, 0.5))
	follower.get_parent().get_child(0).shape = shape


func _go_up_and_down(follower: Node, title: String) -> void:
	var body := follower.get_parent()
	await ticks(10)
	for goal in [TOP, FOOT]:
		results[follower].clear()
		follower.move_to(goal)
		var off_floor := 0
		for _tick in 200:
			await ticks()
			off_floor += int(not body.is_on_floor())
		check_eq(off_floor, 0, "ticks in the air, for a %s going to %s" % [title, goal])
		await arrives(follower, goal.x, goal.z, 0.0)
		check_near(body.position.y, goal.y, 0.03, title)
	body.free()
