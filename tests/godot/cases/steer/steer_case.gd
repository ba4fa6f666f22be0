extends TestCase
## A baked level, a player and a stick, in 3D or, under the configuration "flat", in 2D.
## Tests give places in metres as seen from above, whichever it is.

const Hand := preload("../stick/hand.gd")
const PIXELS := 32.0
const RADIUS := 0.4
const SPEED := 4.0
const THUMB := Vector2(100, 100)

var flat: bool
var grid
var body
var follower
var stick: TouchJoystick
## The body's place after each tick of [method run].
var track: Array[Vector2] = []
var _touching := false


func before_each():
	flat = config == "flat"
	stick = TouchJoystick.new()
	stick.size = THUMB * 2
	var layer := CanvasLayer.new()
	layer.add_child(stick)
	add_child(layer)
	if not flat:
		add_slab(Vector3(5, -0.5, 0), Vector3(30, 1, 30))


func after_each():
	Hand.up(0)


## Bakes what has been added, and puts the player at [param at].
func start(at := Vector2.ZERO, height := 0.0):
	grid = AStarGridNode2D.new() if flat else AStarGrid.new()
	grid.cell_size = 0.25 * (PIXELS if flat else 1.0)
	grid.region = Rect2i(-40, -60, 120, 120)
	grid.collision_mask = 0b11
	add_child(grid)
	await wait_for(grid.baked)
	body = CharacterBody2D.new() if flat else CharacterBody3D.new()
	body.collision_layer = 0b100
	body.collision_mask = 0b11
	_give_shape(body, _round(RADIUS))
	body.position = to_world(at, height)
	follower = PathFollower2D.new() if flat else PathFollower.new()
	follower.speed = SPEED * (PIXELS if flat else 1.0)
	follower.joystick = stick
	body.add_child(follower)
	add_child(body)
	await ticks(5)


func to_world(at, height := 0.0):
	return at * PIXELS if flat else Vector3(at.x, height, at.y)


func from_world(point) -> Vector2:
	return point / PIXELS if flat else Vector2(point.x, point.z)


func place() -> Vector2:
	return from_world(body.global_position)


func add_box(corner, opposite):
	var size = (opposite - corner).abs()
	var shape = RectangleShape2D.new() if flat else BoxShape3D.new()
	shape.size = to_world(size, 1.8)
	return _add_solid((corner + opposite) / 2, shape)


func add_pillar(at, radius):
	return _add_solid(at, _round(radius))


## A wall across the way at x = 5.1.
func add_wall_with_door(door, width):
	for side in [-1, 1]:
		add_box(Vector2(5.1, door + side * width / 2), Vector2(5.4, side * 15))


func add_slab(centre, size):
	var shape := BoxShape3D.new()
	shape.size = size
	var slab = _add_solid(Vector2.ZERO, shape)
	slab.get_child(0).position = Vector3.ZERO
	slab.position = centre
	return slab


## Moves a real finger so that the stick reads [param vector].
func push(vector):
	if not _touching:
		Hand.down(0, THUMB)
	_touching = true
	Hand.drag(0, THUMB + vector * stick.joystick_size / 2)


func let_go():
	_touching = false
	Hand.up(0)


## Returns the body's velocity in the last tick.
func run(count) -> Vector2:
	var before := place()
	for tick in count:
		before = place()
		await ticks(1)
		track.append(place())
	return (place() - before) * Engine.physics_ticks_per_second


## How often the body turned back sideways.
func reversals() -> int:
	var count := 0
	var way := 0.0
	for index in range(1, track.size()):
		var step := track[index].y - track[index - 1].y
		if absf(step) > 0.01:
			count += int(step * way < 0)
			way = step
	return count


## The ticks after the first ten in which the body made under half its speed.
func slow_ticks() -> int:
	var slow := func(index): return track[index].distance_to(track[index - 1]) < SPEED / 120
	return range(10, track.size()).filter(slow).size()


func _round(radius):
	var shape = CircleShape2D.new() if flat else CapsuleShape3D.new()
	if not flat:
		shape.height = 1.8
	shape.radius = radius * (PIXELS if flat else 1.0)
	return shape


func _add_solid(at, shape):
	var solid = StaticBody2D.new() if flat else StaticBody3D.new()
	solid.position = to_world(at)
	_give_shape(solid, shape)
	add_child(solid)
	return solid


func _give_shape(holder, shape):
	var collider = CollisionShape2D.new() if flat else CollisionShape3D.new()
	collider.shape = shape
	collider.position = to_world(Vector2.ZERO, 0.9)
	holder.add_child(collider)
