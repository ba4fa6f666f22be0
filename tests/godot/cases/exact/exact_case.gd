extends "../follow/follow_case.gd"
## Levels that are turned and shifted against the default cells, of half a metre.

const RADIUS := 0.4
const WALL_HEIGHT := 3.5

## From the level's own metres to the grid's.
var pose := Transform2D(0.41, Vector2(0.13, 0.29))
var stage: Node


func before_each():
	new_stage()


## Starts again with an empty floor.
func new_stage() -> void:
	if stage:
		stage.free()
	stage = Node.new()
	add_child(stage)
	add_floor(stage)


## As [method new_stage], turned by [param angle] and shifted by an odd amount.
func turn_stage(angle: float) -> void:
	pose = Transform2D(angle, Vector2(0.13, 0.29) * (1.0 + angle))
	new_stage()


func posed(x: float, z: float):
	var at := pose * Vector2(x, z)
	return point(at.x, at.y)


func add_wall(rect: Rect2, bottom := 0.0, top := WALL_HEIGHT) -> Node:
	var middle := pose * rect.get_center()
	var size := Vector3(rect.size.x, top - bottom, rect.size.y)
	var wall := add_block(Vector3(middle.x, (top + bottom) / 2.0, middle.y), size, stage)
	wall.rotation = pose.get_rotation() if is_2d() else Vector3(0, -pose.get_rotation(), 0)
	return wall


## A wall right across the grid at x = 0. [param doors] maps each door's middle to its width.
func add_partition(doors: Dictionary) -> void:
	var start := -14.0
	for middle in doors:
		add_wall(Rect2(-0.1, start, 0.2, middle - doors[middle] / 2.0 - start))
		start = middle + doors[middle] / 2.0
	add_wall(Rect2(-0.1, start, 0.2, 14.0 - start))


func bake(settings := {}) -> void:
	grid = AStarGridNode2D.new() if is_2d() else AStarGrid.new()
	grid.region = Rect2i(-16, -16, 32, 32)
	grid.fixed_delivery_ticks = 1
	for property in settings:
		grid.set(property, settings[property])
	stage.add_child(grid)
	await wait_for(grid.baked)
	await ticks(2)


func sized(radius: float, height := 0.0) -> GridQuery:
	var query := GridQuery.new()
	query.agent_radius = radius * metre()
	query.agent_height = height
	return query


## A path from one side of the partition to the other.
func path_across(query: GridQuery):
	return grid.find_path(posed(-3, 1), posed(3, 1), query)


func is_passable(query: GridQuery) -> bool:
	return path_across(query).status == GridPath.STATUS_FOUND


## Where [param points] cross the partition, or NAN.
func door_of(points: Variant) -> float:
	var own := Array(points).map(func(each): return pose.affine_inverse() * from_above(each))
	for index in range(1, own.size()):
		var from: Vector2 = own[index - 1]
		if from.x < 0.0 and own[index].x >= 0.0:
			return from.lerp(own[index], from.x / (from.x - own[index].x)).y
	return NAN


func add_posed_walker(x: float, z: float) -> Node:
	var at := pose * Vector2(x, z)
	return add_walker(at.x, at.y, RADIUS, stage)


## Orders the follower to a place, checks that it arrives, and returns the way that it went.
func walk_to(follower: Node, x: float, z: float) -> Array:
	var track := []
	var note := func(): track.append(follower.get_parent().global_position)
	get_tree().physics_frame.connect(note)
	results[follower].clear()
	follower.move_to(posed(x, z))
	var goal := pose * Vector2(x, z)
	await arrives(follower, goal.x, goal.y)
	get_tree().physics_frame.disconnect(note)
	return track
