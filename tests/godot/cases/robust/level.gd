extends Node
## A small level with one of every class in it, for either 2D or 3D.

## By class name.
var objects := {}
var grid: Node
var follower: Node
var body: Node
var crowd: Node
var agents: PackedInt32Array
var is_3d: bool


func _init(three_d := true) -> void:
	is_3d = three_d
	var suffix := "3D" if is_3d else "2D"
	if is_3d:
		add_child(_solid("StaticBody", Vector3(16, 1, 16), Vector3(8, -0.5, 8)))
	add_child(_solid("StaticBody", Vector3(1, 3, 16), Vector3(10.5, 1.5, 8)))
	grid = _make("AStarGrid" if is_3d else "AStarGridNode2D", self)
	grid.region = Rect2i(0, 0, 16, 16)
	grid.cell_size = 1.0 if is_3d else 32.0
	body = _solid("CharacterBody", Vector3(0.6, 1, 0.6), Vector3(2.5, 0.5, 2.5))
	add_child(body)
	follower = _make("PathFollower" if is_3d else "PathFollower2D", body)
	var wooden_crate := _solid("StaticBody", Vector3.ONE, Vector3(5.5, 0.5, 4.5))
	add_child(wooden_crate)
	_make("GridObstacle", wooden_crate)
	var platform := _solid("AnimatableBody", Vector3(2, 0.2, 2), Vector3(13.5, 0.1, 13.5))
	add_child(platform)
	_make("GridSurface", platform)
	_make("GridArea" + suffix, self).position = at(3, 12)
	var link := _make("GridLink" + suffix, self)
	link.start_position = at(8.5, 8.5)
	link.end_position = at(12.5, 8.5)
	crowd = _make("GridCrowd" if is_3d else "GridCrowd2D", self)
	crowd.multimesh = MultiMesh.new()
	agents = crowd.add_agents([at(4.5, 10.5), at(5.5, 10.5)])
	crowd.move_to(agents, at(4.5, 12.5))
	crowd.move_to(crowd.add_agents(range(20).map(func(x): return at(x * 0.4, 14))), at(14, 2))
	for stick in ["TouchJoystick", "VirtualJoystick"]:
		_make(stick, self).size = Vector2(200, 200)
	objects.VirtualJoystick.position.x = 300
	objects.GridQuery = GridQuery.new()
	objects.GridData = GridData.new()
	var request = grid.request_path(at(1, 1), at(7, 7))
	objects[request.get_class()] = request
	var path = grid.find_path(at(1, 1), at(7, 7))
	objects[path.get_class()] = path
	follower.query = objects.GridQuery


## Makes the cells hexagons with a thin wall, and the follower a piece.
func make_board() -> void:
	grid.cell_shape = AStarGrid.CELL_SHAPE_HEXAGON
	grid.set_edge_solid(Vector2i(3, 2), Vector2i(4, 2))
	follower.drive_mode = PathFollower.DRIVE_CELLS
	follower.reserve_cells = true
	follower.take_short_cuts = true


## Has the region follow the body over a watched level, with generated links.
func make_streamed() -> void:
	grid.follow_target = body
	grid.watch_level = true
	if is_3d:
		grid.max_drop = 4.0
		grid.max_jump_distance = 2.0


## Sets the level up so that a walk over the wall brings that signal about.
func provoke(signal_name: String) -> void:
	var link = objects["GridLink3D" if is_3d else "GridLink2D"]
	match signal_name:
		"step_started", "cell_reached":
			make_board()
		"region_moved":
			make_streamed()
		"jump_started", "jump_ended":
			link.arc_height = 1.0
		"storey_changed":
			var upstairs := grid.duplicate()
			upstairs.storey = 1
			add_child(upstairs)
			link.start_storey = 0
			link.end_storey = 1
		"called", "ride_started", "ride_ended":
			link.enabled = false
			var ferry: Node = objects.GridSurface.get_parent()
			var tween := ferry.create_tween().set_loops()
			for x in [8.5, 12.5]:
				tween.tween_property(ferry, "position:x", at(x, 0).x, 0.5)
				tween.tween_interval(4.0)


## In metres, of 32 pixels each in 2D.
func at(x: float, y: float) -> Variant:
	if is_3d:
		return Vector3(x, 0, y)
	return Vector2(x, y) * 32


func _make(type: String, parent: Node) -> Node:
	var node: Node = ClassDB.instantiate(type)
	node.name = type
	parent.add_child(node)
	objects[type] = node
	return node


func _solid(type: String, size: Vector3, centre: Vector3) -> Node:
	var solid: Node = ClassDB.instantiate(type + ("3D" if is_3d else "2D"))
	var collider: Node = ClassDB.instantiate("CollisionShape" + ("3D" if is_3d else "2D"))
	collider.shape = ClassDB.instantiate("BoxShape3D" if is_3d else "RectangleShape2D")
	collider.shape.size = at(size.x, size.z)
	solid.position = at(centre.x, centre.z)
	if is_3d:
		collider.shape.size.y = size.y
		solid.position.y = centre.y
	solid.add_child(collider)
	return solid
