extends TestCase
## Builds levels and walkers in the dimension that `config` names. Tests count in metres, seen from
## above; a metre is 32 pixels in 2D.

var grid: Node
## For each follower, the results of its orders so far.
var results := {}


func is_2d() -> bool:
	return config == "2d"


func metre() -> float:
	return 32.0 if is_2d() else 1.0


func point(x: float, z: float):
	if is_2d():
		return Vector2(x, z) * metre()
	return Vector3(x, 0.0, z)


func from_above(vector) -> Vector2:
	return vector / metre() if is_2d() else Vector2(vector.x, vector.z)


func place_of(follower: Node) -> Vector2:
	return from_above(follower.get_parent().global_position)


func new_grid() -> Node:
	var made = AStarGridNode2D.new() if is_2d() else AStarGrid.new()
	made.bake_on_ready = false
	made.cell_size = metre()
	made.fixed_delivery_ticks = 1
	return made


## A grid with colliders to match, where `#` is a wall.
func build(rows: Array, parent: Node = self) -> Node:
	grid = new_grid()
	parent.add_child(grid)
	var terrains := PackedByteArray()
	for z in rows.size():
		for x in rows[z].length():
			terrains.append(0 if rows[z][x] == "#" else 1)
			if rows[z][x] == "#":
				add_block(Vector3(x + 0.5, 1.0, z + 0.5), Vector3(1, 2, 1), parent)
	grid.load_cells(Rect2i(0, 0, rows[0].length(), rows.size()), terrains)
	add_floor(parent)
	return grid


func build_open(side := 20, parent: Node = self) -> Node:
	var rows := []
	rows.resize(side)
	rows.fill(".".repeat(side))
	return build(rows, parent)


func add_floor(parent: Node = self) -> void:
	if not is_2d():
		add_block(Vector3(20, -0.5, 20), Vector3(120, 1, 120), parent)


func add_block(centre: Vector3, size: Vector3, parent: Node = self) -> Node:
	var block = StaticBody2D.new() if is_2d() else StaticBody3D.new()
	var collider = CollisionShape2D.new() if is_2d() else CollisionShape3D.new()
	if is_2d():
		collider.shape = RectangleShape2D.new()
		collider.shape.size = point(size.x, size.z)
		block.position = point(centre.x, centre.z)
	else:
		collider.shape = BoxShape3D.new()
		collider.shape.size = size
		block.position = centre
	block.add_child(collider)
	parent.add_child(block)
	return block


func add_body(x: float, z: float, radius := 0.3, parent: Node = self) -> Node:
	var body = CharacterBody2D.new() if is_2d() else CharacterBody3D.new()
	body.add_child(new_collider(radius))
	body.position = point(x, z)
	parent.add_child(body)
	return body


func new_collider(radius := 0.3) -> Node:
	var collider = CollisionShape2D.new() if is_2d() else CollisionShape3D.new()
	collider.shape = CircleShape2D.new() if is_2d() else CapsuleShape3D.new()
	collider.shape.radius = radius * metre()
	if not is_2d():
		collider.shape.height = 1.8
		collider.position.y = 0.9
	return collider


## A node of the class that is [param type] and then 2D or 3D.
func add_node(type: String, x: float, z: float) -> Node:
	var node: Node = ClassDB.instantiate(type + ("2D" if is_2d() else "3D"))
	node.position = point(x, z)
	add_child(node)
	return node


func add_walker(x: float, z: float, radius := 0.3, parent: Node = self) -> Node:
	return add_follower(add_body(x, z, radius, parent))


func add_follower(body: Node) -> Node:
	var follower = PathFollower2D.new() if is_2d() else PathFollower.new()
	body.add_child(follower)
	var log_of_results := []
	results[follower] = log_of_results
	follower.finished.connect(log_of_results.append)
	return follower


## Bakes the colliders that have been added, over 20 metres each way.
func bake_level() -> void:
	grid = AStarGridNode2D.new() if is_2d() else AStarGrid.new()
	grid.cell_size = 0.25 * metre()
	grid.region = Rect2i(0, 0, 80, 80)
	grid.fixed_delivery_ticks = 1
	add_child(grid)
	await wait_for(grid.baked)


## Waits until the follower has no order, and checks the results of all its orders.
func finishes(follower: Node, expected: Array, seconds := 20.0) -> bool:
	var limit := int(seconds * Engine.physics_ticks_per_second)
	await until(func(): return not follower.has_order(), limit)
	var why := "results, at %s in state %d" % [place_of(follower), follower.get_state()]
	return check_eq(results[follower], expected, why)


func arrives(follower: Node, x: float, z: float, seconds := 20.0) -> void:
	await finishes(follower, [PathFollower.RESULT_ARRIVED], seconds)
	check_near(place_of(follower), Vector2(x, z), 0.04, "resting place")
