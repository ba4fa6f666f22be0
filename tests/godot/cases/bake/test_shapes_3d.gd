extends "level.gd"
## Every kind of 3D collider, with physics queries as the oracle.

const CONFIGS := ["godot_physics", "jolt", "threaded", "threaded_jolt"]


## A cell is blocked if a box well inside it hits something, and open if one round it hits nothing.
func check_against_physics(grid: AStarGrid, why: String) -> void:
	var probes := [Vector3(0.85, 1.4, 0.85), Vector3(1.05, 1.9, 1.05)].map(
		func(size): return with(BoxShape3D.new(), {size = size, margin = 0.001})
	)
	await ticks(2)
	var space := grid.get_world_3d().direct_space_state
	var solid := blocked(grid)
	check(solid.size() > 0, why + " blocks something")
	for cell in cells(grid.region):
		var query := PhysicsShapeQueryParameters3D.new()
		query.transform.origin = centre(grid, cell) + Vector3.UP * 1.15
		query.shape = probes[int(cell in solid)]
		check_eq(space.intersect_shape(query, 1).size() > 0, cell in solid, "%s %s" % [why, cell])


func test_convex_shapes_turned_and_scaled():
	var spike := [Vector3(-3, -1, -2), Vector3(3, -1, -1), Vector3(0, -1, 3), Vector3(0, 6, 0)]
	var grid := await baked_3d()
	for shape in [
		with(BoxShape3D.new(), {size = Vector3(5, 6, 0.2)}),
		with(SphereShape3D.new(), {radius = 2.5}),
		with(CapsuleShape3D.new(), {radius = 1.5, height = 7.0}),
		with(CylinderShape3D.new(), {radius = 2.0, height = 7.0}),
		with(ConvexPolygonShape3D.new(), {points = PackedVector3Array(spike)}),
	]:
		var node: StaticBody3D = body(shape, Vector3(8.3, 1, 7.6))
		node.rotation = Vector3(0.15, 0.7, 0.1)
		node.scale = Vector3.ONE * 1.25
		node.get_child(0).position.x = 0.5
		grid.bake()
		await wait_for(grid.baked)
		await check_against_physics(grid, shape.get_class())
		node.free()


func test_height_map_heights_match_rays():
	var map: HeightMapShape3D = with(HeightMapShape3D.new(), {map_width = 13, map_depth = 11})
	map.map_data = PackedFloat32Array(range(13 * 11).map(func(i): return sin(i * 1.7) * 0.15))
	body(map, Vector3(8.2, 1, 8.1)).scale = Vector3.ONE * 2.0
	var grid := await baked_3d(false)
	await ticks(2)
	for cell in cells(grid.region):
		var point := grid.cell_to_world(cell)
		var ray := PhysicsRayQueryParameters3D.create(point + Vector3.UP, point + Vector3.DOWN)
		var hit := grid.get_world_3d().direct_space_state.intersect_ray(ray)
		check_near(point, hit.get("position"), 0.01, str(cell))


func test_world_boundaries_are_floor_and_wall():
	body(WorldBoundaryShape3D.new(), Vector3.ZERO)
	body(with(WorldBoundaryShape3D.new(), {plane = Plane(Vector3.LEFT, 0)}), Vector3(13, 0, 0))
	check_eq(blocked(await baked_3d(false)), cells(Rect2i(13, 0, 3, 16)))


func test_one_sided_faces_are_found_whichever_way_they_look():
	var grid := await baked_3d()
	var sheet := quad(Vector3(0, 0, -1), Vector3(0, 3, -1), Vector3(0, 3, 1), Vector3(0, 0, 1))
	for turn in 8:
		var node: StaticBody3D = body(sheet, Vector3(2.5, 0, 13.5))
		node.rotation.y = turn * TAU / 8
		grid.bake()
		await wait_for(grid.baked)
		check(Vector2i(2, 13) in blocked(grid), "turn %d" % turn)
		node.free()
	var deck := quad(Vector3(0, 0, 0), Vector3(4, 1, 0), Vector3(4, 1, 4), Vector3(0, 0, 4))
	body(deck, Vector3(10, 30, 1))
	grid.bake()
	await wait_for(grid.baked)
	check(grid.is_walkable(Vector3(12, 30.5, 3)), "a high ramp")


func test_a_dense_mesh_hides_nothing():
	var plane: PlaneMesh = with(PlaneMesh.new(), {subdivide_width = 80, subdivide_depth = 80})
	plane.size = Vector2(16, 16)
	body(plane.create_trimesh_shape(), Vector3(8, 0, 8))
	wall(Rect2(3, 4, 2, 2))
	check_eq(blocked(await baked_3d(false)), cells(Rect2i(3, 4, 2, 2)))


func test_csg_is_solid_and_its_rooms_are_not():
	var house: CSGBox3D = with(CSGBox3D.new(), {size = Vector3(8, 6, 8), use_collision = true})
	house.position = Vector3(8, 2, 8)
	var room: CSGBox3D = with(CSGBox3D.new(), {size = Vector3(4, 4, 4)})
	room.operation = CSGShape3D.OPERATION_SUBTRACTION
	house.add_child(room)
	add_child(house)
	var inside := cells(Rect2i(6, 6, 4, 4))
	var walls := cells(Rect2i(4, 4, 8, 8)).filter(func(cell): return cell not in inside)
	var grid := await baked_3d()
	check_eq(blocked(grid), walls)
	check(grid.is_walkable(Vector3(8, 5, 8)), "the roof")
	grid.refresh_region(AABB(Vector3(4.4, 0, 4.4), Vector3.ONE * 0.1))
	await settle(grid)
	check_eq(blocked(grid), walls)


func test_grid_map_with_more_shapes_than_one_query_lists():
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [BoxShape3D.new(), Transform3D.IDENTITY])
	var map: GridMap = with(GridMap.new(), {mesh_library = library, cell_size = Vector3.ONE})
	for cell in cells(Rect2i(0, 0, 16, 16)):
		for y in range(-15, 0) + range(10, 25):
			map.set_cell_item(Vector3i(cell.x, y, cell.y), 0)
	map.set_cell_item(Vector3i(5, 1, 6), 0)
	add_child(map)
	var posts := cells(Rect2i(0, 7, 16, 9)).filter(func(cell): return (cell.x + cell.y) % 7 == 0)
	for cell in posts:
		wall(Rect2(cell, Vector2.ONE))
	var grid := await baked_3d(false)
	check_eq(blocked(grid), [Vector2i(5, 6)] + posts)
	check_eq(grid.get_bake_info().colliders, 7681 + posts.size())


func test_bodies_made_on_the_server():
	var shape := BoxShape3D.new()
	var rid := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(rid, PhysicsServer3D.BODY_MODE_STATIC)
	for x in [2.5, 6.5]:
		var place := Transform3D(Basis.IDENTITY, Vector3(x, 1, 3.5))
		PhysicsServer3D.body_add_shape(rid, shape.get_rid(), place, x > 6)
	PhysicsServer3D.body_set_space(rid, get_viewport().world_3d.space)
	check_eq(blocked(await baked_3d()), [Vector2i(2, 3)])
	PhysicsServer3D.free_rid(rid)


func test_only_the_fixed_level_on_the_mask_is_baked():
	wall(Rect2(1, 1, 1, 1), CharacterBody3D.new())
	wall(Rect2(3, 1, 1, 1), RigidBody3D.new())
	wall(Rect2(5, 1, 1, 1), with(RigidBody3D.new(), {freeze = true}))
	wall(Rect2(7, 1, 1, 1), AnimatableBody3D.new())
	wall(Rect2(9, 1, 1, 1), Area3D.new())
	wall(Rect2(11, 1, 1, 1)).collision_layer = 2
	wall(Rect2(13, 1, 1, 1)).get_child(0).disabled = true
	var mixed: StaticBody3D = wall(Rect2(1, 8, 1, 1))
	var sheet := quad(Vector3(3, -1, 0), Vector3(3, 1, 0), Vector3(6, 1, 0), Vector3(6, -1, 0))
	mixed.add_child(with(CollisionShape3D.new(), {shape = sheet, disabled = true}))
	var grid := await baked_3d()
	check_eq(blocked(grid), [Vector2i(1, 8)])
	grid.collision_mask = 3
	await wait_for(grid.baked)
	check_eq(blocked(grid), [Vector2i(11, 1), Vector2i(1, 8)])


## The figures are the same under every configuration, which is the point.
func test_every_engine_bakes_the_same_grid():
	var random := RandomNumberGenerator.new()
	random.seed = 5
	var shapes := [
		BoxShape3D.new(),
		SphereShape3D.new(),
		CapsuleShape3D.new(),
		CylinderShape3D.new(),
		PrismMesh.new().create_convex_shape(false),
		TorusMesh.new().create_trimesh_shape(),
		HeightMapShape3D.new(),
	]
	for index in 28:
		var place := Vector3(random.randf(), random.randf() / 4, random.randf()) * 16
		var node: StaticBody3D = body(shapes[index % shapes.size()], place)
		node.rotation = Vector3(random.randf(), random.randf() * TAU, 0)
		node.scale = Vector3.ONE * 1.5
	var grid := await baked_3d()
	var columns := cells(grid.region).map(grid.get_floor_count)
	var info := grid.get_bake_info()
	check_eq(
		[info.colliders, info.floors, str(columns, blocked(grid)).hash()], [29, 192, 2024116239]
	)
