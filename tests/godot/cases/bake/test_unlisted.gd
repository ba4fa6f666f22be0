extends "level.gd"
## Shapes that physics queries do not list: those past the broadphase's cap, and disabled ones.

const CONFIGS := ["godot_physics", "jolt", "threaded", "threaded_jolt"]

var _made: Array[Callable] = []


func after_each():
	for free in _made:
		free.call()


## Fills the region with more shapes than Godot Physics looks at, which no query lists.
func litter(shape: Resource) -> void:
	var is_3d := shape is Shape3D
	for row in 60:
		var node: Node = StaticBody3D.new() if is_3d else StaticBody2D.new()
		node.collision_layer = 0
		if row % 2:
			node.free()
			node = with(Area3D.new() if is_3d else Area2D.new(), {monitorable = false})
		node.collision_mask = 0
		for column in 90:
			var place := Vector2(column / 90.0, row / 60.0) * 16
			var part: Node = CollisionShape3D.new() if is_3d else CollisionShape2D.new()
			part.position = Vector3(place.x, 1, place.y) if is_3d else place * 16
			node.add_child(with(part, {shape = shape}))
		add_child(node)


func posts() -> Array:
	return cells(Rect2i(0, 0, 16, 16)).filter(func(cell): return cell.x % 3 + cell.y % 3 == 0)


func test_litter_hides_no_wall_in_2d():
	litter(with(CircleShape2D.new(), {radius = 1.0}))
	for cell in posts():
		block(Vector2(cell) * 16, Vector2(cell + Vector2i.ONE) * 16)
	check_eq(blocked(await baked_2d()), posts())


func test_litter_hides_no_wall_or_one_sided_face_in_3d():
	litter(with(SphereShape3D.new(), {radius = 0.05}))
	var sheet := quad(
		Vector3(0, 0, -0.3), Vector3(0, 3, -0.3), Vector3(0, 3, 0.3), Vector3(0, 0, 0.3)
	)
	for cell in posts():
		if cell.y % 2:
			wall(Rect2(cell, Vector2.ONE))
		else:
			body(sheet, Vector3(cell.x + 0.5, 0, cell.y + 0.5)).rotation.y = cell.x + cell.y
	check_eq(blocked(await baked_3d()), posts())


func test_a_heap_on_one_spot_does_not_stall_the_bake():
	var heap: StaticBody3D = with(StaticBody3D.new(), {collision_layer = 0, collision_mask = 0})
	var shape := SphereShape3D.new()
	for _index in 2100:
		PhysicsServer3D.body_add_shape(heap.get_rid(), shape.get_rid())
	add_child(with(heap, {position = Vector3(3, 1, 3)}))
	wall(Rect2(9, 9, 1, 1))
	check(Vector2i(9, 9) in blocked(await baked_3d()))
	heap.free()


func server_body(server: Object, space: RID) -> RID:
	var rid: RID = server.body_create()
	server.body_set_mode(rid, PhysicsServer3D.BODY_MODE_STATIC)
	server.body_set_space(rid, space)
	_made.append(server.free_rid.bind(rid))
	return rid


func test_surfaces_added_on_the_server_count_unless_disabled():
	var sheet := quad(Vector3(0, 0, -1), Vector3(0, 3, -1), Vector3(0, 3, 1), Vector3(0, 0, 1))
	var mound: HeightMapShape3D = with(HeightMapShape3D.new(), {map_data = [1.0, 1.0, 1.0, 1.0]})
	var ground: BoxShape3D = with(BoxShape3D.new(), {size = Vector3(32, 0.01, 32)})
	var bare := server_body(PhysicsServer3D, get_viewport().world_3d.space)
	PhysicsServer3D.body_add_shape(bare, ground.get_rid())
	var bodies := [bare, body(ground, Vector3.ZERO).get_rid()]
	var expected := []
	for row in 2:
		for index in 8:
			var is_sheet := index < 6
			var cell := Vector2i(1 + index * 2, 3 + row * 6)
			var turn := Basis(Vector3.UP, index * PI / 3).scaled(Vector3(0.4, 1, 0.4))
			var place := Transform3D(turn if is_sheet else Basis(), Vector3(cell.x, 0, cell.y))
			var shape := sheet.get_rid() if is_sheet else mound.get_rid()
			var is_disabled := (index + row) % 2 == 0
			place = place.translated(Vector3(0.5, 0, 0.5))
			PhysicsServer3D.body_add_shape(bodies[row], shape, place, is_disabled)
			if not is_disabled:
				expected.append(cell)
	var grid := await baked_3d(false)
	var is_covered := func(cell: Vector2i) -> bool:
		var point: Vector3 = centre(grid, cell)
		return grid.get_nearest_walkable_point(point).distance_to(point) > 0.1
	check_eq(cells(grid.region).filter(is_covered), expected)
	check_eq(grid.get_bake_info().colliders, expected.size() + 2, "those and the two grounds")
	# The shapes are freed before the bodies. The node removes its own.
	PhysicsServer3D.body_clear_shapes(bare)
	for index in range(8, 0, -1):
		PhysicsServer3D.body_remove_shape(bodies[1], index)


func test_a_server_body_that_is_read_whole_keeps_its_disabled_shapes_out():
	var shape: RectangleShape2D = with(RectangleShape2D.new(), {size = Vector2(8, 8)})
	var rid := server_body(PhysicsServer2D, get_viewport().world_2d.space)
	for _index in 80:
		PhysicsServer2D.body_add_shape(rid, shape.get_rid(), Transform2D(0, Vector2(8, 8)))
	for x in [5, 9]:
		var place := Transform2D(0, Vector2(x * 16 + 8, 8))
		PhysicsServer2D.body_add_shape(rid, shape.get_rid(), place, x == 9)
	check_eq(blocked(await baked_2d()), [Vector2i(0, 0), Vector2i(5, 0)])
	PhysicsServer2D.body_clear_shapes(rid)
