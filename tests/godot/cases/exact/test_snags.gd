extends "exact_case.gd"
## Paths lead close to true walls, and a body that physics moves must not catch on them.

const CONFIGS := ["godot_physics", "jolt"]
const ANGLES := [0.0, 0.6, 1.75, 3.9]
const THIN := 0.3


func test_a_thin_body_climbs_a_spiral_stair_beside_its_pillar():
	for angle in ANGLES:
		_turn_stage(angle)
		_add_shape(_pillar(0.6), Vector3.ZERO)
		for step in 12:
			var way := Basis(Vector3.UP, deg_to_rad(20) * step)
			var tread := BoxShape3D.new()
			tread.size = Vector3(1.4, 0.18, 0.7)
			_add_shape(tread, way * Vector3(1.2, 0.18 * step + 0.09, 0), way)
		await bake()
		var top := Basis(Vector3.UP, deg_to_rad(200)) * Vector3(1.25, 1.98, 0)
		await _walk_cleanly(Vector3(1.3, 0, 2), top, THIN)


func test_a_body_walks_uphill_past_a_trunk():
	var tilt := Basis(Vector3.RIGHT, deg_to_rad(30))
	for angle in ANGLES:
		_turn_stage(angle)
		var slope := BoxShape3D.new()
		slope.size = Vector3(10, 1, 10)
		_add_shape(slope, Vector3(0, 2, 0) - tilt.y / 2, tilt)
		_add_shape(_pillar(0.25), Vector3.ZERO)
		await bake()
		var ends := [Vector3(0.1, 0.1, 2.5), Vector3(0, 0, -2.5)]
		await _walk_cleanly(tilt * ends[0] + Vector3.UP * 2, tilt * ends[1] + Vector3.UP * 2, 0.5)


func test_a_thin_body_steps_over_a_rock():
	for size in [0.3, 0.4]:
		_turn_stage(0.6)
		var rock := SphereShape3D.new()
		rock.radius = size
		_add_shape(rock, Vector3.ZERO)
		await bake()
		await _walk_cleanly(Vector3(0.1, 0, 2.5), Vector3(0, 0, -2.5), THIN)


func test_steering_takes_a_narrow_stair_that_the_stick_points_at():
	for angle in ANGLES:
		_turn_stage(angle)
		for step in 10:
			add_wall(Rect2(step * 0.28 - 2, -0.45, 0.28, 0.9), 0.0, 0.18 * (step + 1))
		add_wall(Rect2(0.8, -2, 5, 4), 0.0, 1.8)
		await bake()
		var follower := add_posed_walker(-5, 0.2)
		follower.steer(pose.x)
		await until(func(): return follower.get_parent().position.y > 1.7, 150, str(angle))


func _turn_stage(angle: float) -> void:
	pose = Transform2D(angle, Vector2(0.23, 0.58))
	new_stage()


func _in_world(place: Vector3) -> Vector3:
	return posed(place.x, place.z) + Vector3.UP * place.y


func _pillar(radius: float) -> Shape3D:
	var pillar := CylinderShape3D.new()
	pillar.radius = radius
	pillar.height = 12
	return pillar


func _add_shape(shape: Shape3D, place: Vector3, turn := Basis.IDENTITY) -> void:
	var block := add_block(_in_world(place), Vector3.ONE, stage)
	block.get_child(0).shape = shape
	block.basis = Basis(Vector3.DOWN, pose.get_rotation()) * turn


func _walk_cleanly(from: Vector3, to: Vector3, radius: float) -> void:
	var follower := add_walker(0, 0, radius, stage)
	follower.get_parent().position = _in_world(from)
	follower.move_to(_in_world(to))
	var is_over := func():
		return not follower.has_order() or follower.get_state() == PathFollower.STATE_RECOVERING
	await until(is_over, 600)
	var facts := [pose.get_rotation(), follower.get_parent().position]
	check_eq(results[follower], [PathFollower.RESULT_ARRIVED], "at angle %s, from %s" % facts)
