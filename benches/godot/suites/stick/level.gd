extends Node
## Three cluttered rooms in a row, with two doors in each wall. Places are in metres from above.

## Emitted after the followers' tick, whose length is then in [member tick_usec].
signal tick_timed

const PIXELS := 32.0
const FAR_SIDE := 28.0

var flat: bool
var grid
var tick_usec := 0
## Each is {at, size, angle, round}.
var solids := []
## For each wall, the middles of its doors.
var doors := []
var _tick_began := 0


class Stopwatch:
	extends Node

	func _physics_process(_delta):
		get_parent().begin_tick()


func _init(level_seed, is_flat):
	flat = is_flat
	var random := RandomNumberGenerator.new()
	random.seed = level_seed
	for side in [-1, 1]:
		_add(Vector2(14, 4.15 * side), Vector2(32, 0.3))
	for room in 3:
		var x := 9.0 * room + random.randf_range(8.6, 9.1)
		_add_wall(x, random)
		_add_clutter(x, random)
	if not flat:
		var ground := BoxShape3D.new()
		ground.size = Vector3(34, 1, 10)
		add_child(shaped(StaticBody3D.new(), ground, Vector2(14, 0), -0.5))
	grid = AStarGridNode2D.new() if flat else AStarGrid.new()
	grid.cell_size = 0.25 * (PIXELS if flat else 1.0)
	grid.region = Rect2i(-8, -18, 128, 36)
	grid.collision_mask = 1
	add_child(grid)
	# Followers are ticked by a deferred call, so these two bracket it in the same queue.
	var first := Stopwatch.new()
	first.process_physics_priority = -1000
	add_child(first)
	process_physics_priority = 1000


func _physics_process(_delta):
	# The followers' tick is deferred twice.
	(func(): _end_tick.call_deferred()).call_deferred()


func begin_tick():
	(func(): _tick_began = Time.get_ticks_usec()).call_deferred()


func to_world(at, height := 0.0):
	return at * PIXELS if flat else Vector3(at.x, height, at.y)


func from_world(point) -> Vector2:
	return point / PIXELS if flat else Vector2(point.x, point.z)


func shaped(body, shape, at, height := 0.9):
	var collider = CollisionShape2D.new() if flat else CollisionShape3D.new()
	collider.shape = shape
	collider.position = to_world(Vector2.ZERO, height)
	body.add_child(collider)
	body.position = to_world(at)
	return body


func round_shape(radius):
	var shape = CircleShape2D.new() if flat else CapsuleShape3D.new()
	shape.radius = radius * (PIXELS if flat else 1.0)
	if not flat:
		shape.height = 1.8
	return shape


func _end_tick():
	tick_usec = Time.get_ticks_usec() - _tick_began
	tick_timed.emit()


func _add_wall(x, random):
	var edges := [-4.0]
	doors.append([])
	for side in [-1, 1]:
		var middle: float = side * random.randf_range(1.6, 2.4)
		var half: float = random.randf_range(0.6, 0.9)
		edges.append_array([middle - half, middle + half])
		doors[-1].append(Vector2(x, middle))
	edges.append(4.0)
	for piece in [0, 2, 4]:
		var span: float = edges[piece + 1] - edges[piece]
		_add(Vector2(x, edges[piece] + span / 2), Vector2(0.3, span))


func _add_clutter(wall_x, random):
	var placed := []
	for attempt in 30:
		var at := Vector2(wall_x - random.randf_range(2.4, 6.4), random.randf_range(-3.6, 3.6))
		if placed.all(func(other): return other.distance_to(at) > 2.6):
			placed.append(at)
			var size: Vector2 = Vector2.ONE * random.randf_range(0.6, 1.2)
			_add(at, size, maxf(random.randf_range(-1.5, 1.5), 0.0), random.randf() < 0.4)


func _add(at, size, angle := 0.0, is_round := false):
	solids.append({"at": at, "size": size, "angle": angle, "round": is_round})
	var shape = round_shape(size.x / 2)
	if not is_round:
		shape = RectangleShape2D.new() if flat else BoxShape3D.new()
		shape.size = to_world(size, 1.8)
	var body = shaped(StaticBody2D.new() if flat else StaticBody3D.new(), shape, at)
	body.rotation = angle if flat else Vector3(0, -angle, 0)
	add_child(body)
