class_name Leader
extends Hiker
## The player. Steering takes no links, so a push at an edge becomes an order to the other side,
## which the follower carries out by a jump or the lift.

## An edge this near is crossed, if there is ground at FAR_SIDE.
const EDGE := 1.2
const FAR_SIDE := 4.5
## A point belongs to the floor below it, so the far side is sought from above any cliff.
const OVERHEAD := Vector3(0.0, 4.0, 0.0)

@export var grid: AStarGrid
@export var camera: Camera3D
## Its max_cost keeps a push from becoming a long way round.
@export var crossing_query: GridQuery

## The heading that gave the present order. A turn from it, or a release, goes back to steering.
var _crossing := Vector3.ZERO


func _ready() -> void:
	follower.camera = camera


func _physics_process(_delta: float) -> void:
	var push := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	var heading := Vector3(push.x, 0.0, push.y).rotated(Vector3.UP, camera.global_rotation.y)
	heading = heading.normalized()
	# A tilt cancels the order, so it waits until the jump or the ride is over.
	if follower.is_jumping() or follower.get_state() == PathFollower.STATE_RIDING:
		_crossing = Vector3.ZERO
		return
	if follower.has_order() and heading.dot(_crossing) > 0.7:
		return
	var far_side := _find_far_side(heading)
	if far_side.is_finite():
		_crossing = heading
		follower.steer(Vector2.ZERO)
		follower.move_to(far_side)
	else:
		_crossing = Vector3.ZERO
		follower.steer(push)


## Vector3.INF, unless an edge lies ahead and a link leads over it.
func _find_far_side(heading: Vector3) -> Vector3:
	if heading == Vector3.ZERO or not grid.is_baked():
		return Vector3.INF
	if grid.has_line_of_sight(position, position + heading * EDGE):
		return Vector3.INF
	var path := grid.find_path(position, position + heading * FAR_SIDE + OVERHEAD, crossing_query)
	return Vector3.INF if path.get_links().is_empty() else path.points[-1]
