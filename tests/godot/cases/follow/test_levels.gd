extends "follow_case.gd"
## Baked 3D levels: gravity, slopes, steps and storeys.

const CONFIGS := ["godot_physics", "jolt", "threaded"]
const MODES := [PathFollower.DRIVE_PHYSICS, PathFollower.DRIVE_GRID]


func before_each():
	add_floor()
	grid = AStarGrid.new()
	grid.region = Rect2i(0, 0, 80, 40)
	grid.cell_size = 0.25
	grid.fixed_delivery_ticks = 1


func test_an_order_given_before_the_bake_is_carried_out_after_a_fall():
	add_block(Vector3(5, 1, 3), Vector3(0.2, 2, 6))
	add_child(grid)
	var follower := add_walker(2.0, 2.0)
	follower.get_parent().position.y = 1.5
	follower.move_to(Vector3(8, 0, 2))
	await wait_for(grid.baked)
	await arrives(follower, 8.0, 2.0)
	check_near(follower.get_parent().position.y, 0.0, 0.02)


func test_stairs_are_climbed_and_descended_by_round_and_square_feet():
	for step in 6:
		var height: float = (step + 1) * (grid.max_step - 0.02)
		add_block(Vector3(10.0 + step * 0.25, height / 2, 5), Vector3(10.0 - step * 0.5, height, 3))
	await _bake()
	for shape in [CapsuleShape3D.new(), CylinderShape3D.new(), BoxShape3D.new()]:
		for mode in MODES:
			await _go_up_and_down(shape, mode, Vector3(13, 6 * (grid.max_step - 0.02), 5))


func test_a_ramp_leads_to_the_storey_above():
	var ramp := add_block(Vector3(7, 1.4, 5), Vector3(sqrt(45.0), 0.2, 2))
	ramp.rotation.z = atan2(3.0, 6.0)
	add_block(Vector3(13, 2.9, 5), Vector3(6.1, 0.2, 6))
	await _bake()
	for mode in MODES:
		await _go_up_and_down(CapsuleShape3D.new(), mode, Vector3(14, 3, 3))


func test_a_step_above_max_step_is_not_climbed():
	add_block(Vector3(8, 0.3, 5), Vector3(4, 0.6, 10))
	await _bake()
	var follower := add_walker(2.0, 5.0)
	follower.follow_points([Vector3(8, 0.6, 5)])
	await finishes(follower, [PathFollower.RESULT_STUCK])
	check(follower.get_parent().position.y < 0.05)


func test_a_script_can_jump_while_it_walks():
	await _bake()
	var follower := add_walker(2.0, 5.0)
	var body = follower.get_parent()
	follower.move_to(Vector3(12, 0, 5))
	await ticks(20)
	body.velocity.y = 5.0
	await ticks(30)
	check_near(body.position.y, 1.27, 0.1)
	await arrives(follower, 12.0, 5.0, 2.0)


func test_twenty_solid_bodies_cross_a_narrow_bridge_and_none_falls():
	for x in [3.0, 17.0]:
		add_block(Vector3(x, 1.5, 5), Vector3(6, 3, 8))
	add_block(Vector3(10, 2.9, 5), Vector3(8, 0.2, 1.5))
	await _bake()
	var walkers := []
	for index in 20:
		var near := Vector3(1.0 + floorf(index / 10.0), 3.0, 3.0 + (index >> 1) % 5)
		var far := Vector3(20.0 - near.x, 3.0, near.z)
		walkers.append(add_walker(0.0, 0.0))
		walkers[-1].get_parent().position = far if index % 2 else near
		walkers[-1].move_to(near if index % 2 else far)
	for follower in walkers:
		await finishes(follower, [PathFollower.RESULT_ARRIVED], 60.0)
		check_near(follower.get_parent().position.y, 3.0, 0.05)


func _bake():
	add_child(grid)
	await wait_for(grid.baked)


## The body's origin is at its middle.
func _go_up_and_down(shape: Shape3D, mode: int, top: Vector3):
	var follower := add_walker(2.0, 5.0)
	var body = follower.get_parent()
	shape.set("radius", 0.3)
	shape.set("height", 1.8)
	shape.set("size", Vector3(0.5, 1.8, 0.5))
	body.get_child(0).shape = shape
	body.get_child(0).position.y = 0.0
	body.position.y = 0.9
	follower.drive_mode = mode
	for goal in [top, Vector3(2, 0, 5)]:
		results[follower].clear()
		follower.move_to(goal)
		await arrives(follower, goal.x, goal.z, 6.0)
		await ticks(20)
		check_near(body.position.y, goal.y + 0.9, 0.05, "%s in mode %d" % [shape, mode])
	body.free()


func test_a_cylinder_on_its_side_rests_on_the_floor():
	add_child(grid)
	var follower := add_walker(2.0, 2.0)
	var collider: CollisionShape3D = follower.get_parent().get_child(0)
	collider.shape = CylinderShape3D.new()
	collider.shape.height = 0.4
	collider.transform = Transform3D(Basis(Vector3.BACK, PI / 2), Vector3.UP * 0.5)
	follower.drive_mode = PathFollower.DRIVE_GRID
	await wait_for(grid.baked)
	follower.move_to(point(6.0, 2.0))
	await arrives(follower, 6.0, 2.0)
	check_near(follower.get_parent().position.y, 0.0, 0.01)
