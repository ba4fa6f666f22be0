extends TestCase
## A new user's first scene. `cargo xtask check` runs it in a project that has only the addon.

const GOAL := Vector3(14, 0, 4)
const WALL_END := 10.0


func test_a_character_walks_round_a_wall():
	_add_box(StaticBody3D.new(), Vector3(8, -0.5, 8), Vector3(16, 1, 16))
	_add_box(StaticBody3D.new(), Vector3(8, 1, WALL_END / 2), Vector3(1, 2, WALL_END))
	var grid := AStarGrid.new()
	grid.cell_size = 0.5
	grid.region = Rect2i(0, 0, 32, 32)
	add_child(grid)
	var body := _add_box(CharacterBody3D.new(), Vector3(2, 0.55, 4), Vector3(0.5, 1, 0.5))
	var follower := PathFollower.new()
	body.add_child(follower)

	var results := []
	follower.finished.connect(func(result): results.append(result))
	follower.move_to(GOAL)
	var furthest := 0.0
	while results.is_empty():
		await ticks(1)
		furthest = maxf(furthest, body.position.z)
	check_eq(results, [PathFollower.RESULT_ARRIVED])
	check_near(body.position * Vector3(1, 0, 1), GOAL, 0.75)
	check(furthest > WALL_END, "the body went round the end of the wall")


func _add_box(body: PhysicsBody3D, at: Vector3, size: Vector3) -> PhysicsBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.add_child(collider)
	body.position = at
	add_child(body)
	return body
