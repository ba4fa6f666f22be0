extends "level.gd"
## Keeping a grid current: refreshes, obstacles, areas and links.

const CONFIGS := ["godot_physics", "jolt", "threaded"]


func obstacle(node: Node) -> Node:
	node.add_child(GridObstacle.new())
	return node


func test_a_refresh_sees_what_changed_in_the_same_frame():
	var moved: StaticBody3D = wall(Rect2(1, 1, 1, 1))
	var doomed: StaticBody3D = wall(Rect2(3, 1, 1, 1))
	var grid := await baked_3d()
	await settle(grid)
	for phase in [get_tree().physics_frame, get_tree().process_frame]:
		await phase
		grid.refresh_region(AABB(Vector3.ZERO, Vector3(8, 1, 8)))
		moved.position.z += 1.0
		await wait_for(grid.changed)
		check(Vector2i(1, int(moved.position.z)) in blocked(grid))
	doomed.queue_free()
	add_child(with(CSGBox3D.new(), {use_collision = true, position = Vector3(5.5, 1, 5.5)}))
	wall(Rect2(14, 14, 1, 1))
	grid.refresh_region(AABB(Vector3.ZERO, Vector3(8, 1, 8)))
	var bounds: AABB = await wait_for(grid.changed)
	check_eq(blocked(grid), [Vector2i(1, 3), Vector2i(5, 5)], "and nothing far outside it")
	check(bounds.size.x < 12)


func test_an_obstacle_follows_its_parent():
	var door: StaticBody3D = obstacle(wall(Rect2(2, 2, 1, 1)))
	var shape: CollisionShape3D = door.get_child(0)
	var grid := await baked_3d()
	check_eq(blocked(grid), [Vector2i(2, 2)])
	check(not grid.is_walkable(Vector3(2.5, 3, 2.5)), "it is not baked in")
	door.position.x += 4.0
	await ticks(2)
	check_eq(blocked(grid), [Vector2i(6, 2)])
	for switch in [
		[shape, "disabled", true],
		[door, "collision_layer", 0],
		[door, "process_mode", PROCESS_MODE_DISABLED],
		[door.get_child(1), "enabled", false],
	]:
		var before = switch[0].get(switch[1])
		switch[0].set(switch[1], switch[2])
		await ticks(2)
		check_eq(blocked(grid), [], switch[1])
		switch[0].set(switch[1], before)
		await ticks(2)
		check_eq(blocked(grid), [Vector2i(6, 2)], switch[1])
	shape.shape.size.x = 3.0
	await ticks(2)
	check_eq(blocked(grid), cells(Rect2i(5, 2, 3, 1)))
	door.queue_free()
	await settle(grid)
	check_eq(blocked(grid), [])


func test_overlapping_obstacles_undo():
	wall(Rect2(2, 2, 1, 1))
	var first: Node = obstacle(wall(Rect2(2, 2, 3, 1), AnimatableBody3D.new()))
	var second: CSGBox3D = with(CSGBox3D.new(), {use_collision = true, size = Vector3(2, 2, 1)})
	add_child(obstacle(with(second, {position = Vector3(5, 1, 2.5)})))
	var grid := await baked_3d()
	check_eq(blocked(grid), cells(Rect2i(2, 2, 4, 1)))
	first.free()
	check_eq(blocked(grid), [Vector2i(2, 2), Vector2i(4, 2), Vector2i(5, 2)])
	second.free()
	check_eq(blocked(grid), [Vector2i(2, 2)])


func test_a_baked_wall_can_become_an_obstacle_and_a_wall_again():
	var node: StaticBody3D = wall(Rect2(2, 2, 1, 1))
	var grid := await baked_3d()
	obstacle(node).position.x += 3.0
	await settle(grid)
	check_eq(blocked(grid), [Vector2i(5, 2)])
	node.get_child(1).free()
	await settle(grid)
	check_eq(blocked(grid), [Vector2i(5, 2)])
	check(grid.is_walkable(Vector3(5.5, 3, 2.5)), "baked in, with a floor on top")


func test_edits_survive_a_rebake_and_a_resize():
	var grid := await baked_3d()
	grid.set_cell_solid(Vector2i(12, 12), true)
	grid.bake()
	await wait_for(grid.baked)
	for size in [8, 14]:
		grid.region = Rect2i(1, 1, size, size)
		await wait_for(grid.baked)
	check_eq(blocked(grid), [Vector2i(12, 12)])


func test_areas_paint_and_block_one_storey():
	block(Vector3(0, 3.8, 0), Vector3(16, 4, 16))
	var grid := await baked_3d()
	with(grid, {terrain_names = ["grass", "road", "mud"], terrain_costs = {3: 5.0}})
	var mud: GridArea3D = with(GridArea3D.new(), {terrain_name = "mud", size = Vector3(2, 1, 40)})
	mud.position.x = 8
	add_child(mud)
	var cost := func(y): return grid.find_path(Vector3(0.5, y, 0.5), Vector3(15.5, y, 0.5)).cost
	check_eq([0, 4].map(cost), [23.0, 15.0])
	var road: GridArea3D = with(
		GridArea3D.new(), {terrain = 2, priority = 1, position = mud.position}
	)
	add_child(road)
	check_eq(cost.call(0), 15.0)
	with(road, {blocks = true, shape = SphereShape3D.new()})
	check_eq(blocked(grid), cells(Rect2i(7, 0, 2, 1)))
	road.enabled = false
	check_eq(cost.call(0), 23.0)
	expect_warning("lava")
	mud.terrain_name = "lava"
	check_eq(cost.call(0), 15.0)


func test_links_join_and_are_reported():
	wall(Rect2(8, 0, 1, 16))
	var grid := await baked_3d()
	var ends := [Vector3(2.5, 0, 2.5), Vector3(13.5, 0, 2.5)]
	var link: GridLink3D = with(GridLink3D.new(), {position = Vector3(8.5, 0, 2.5)})
	with(link, {start_position = Vector3.LEFT * 2, end_position = Vector3.RIGHT * 2})
	add_child(link)
	check_eq(grid.find_path(ends[1], ends[0]).get_links()[0], link)
	with(link, {bidirectional = false, travel_cost = 0.5, enter_cost = 10.0})
	check_near(grid.find_path(ends[0], ends[1]).cost, 7.0 + 2.0 + 10.0)
	check(not joins(grid, ends[1], ends[0]))
	link.enabled = false
	check(not joins(grid, ends[0], ends[1]))
	for property in ["travel_cost", "enter_cost"]:
		expect_error(property)
		link.set(property, NAN)
	check_eq([link.travel_cost, link.enter_cost], [0.5, 10.0])


func test_obstacles_areas_and_links_in_2d_and_only_in_their_own_world():
	var grid := await baked_2d()
	var other: SubViewport = with(SubViewport.new(), {own_world_3d = true})
	other.add_child(with(GridArea2D.new(), {blocks = true}))
	add_child(other)
	add_child(with(GridArea3D.new(), {blocks = true}))
	var crate: Node2D = obstacle(block(Vector2(32, 32), Vector2(48, 48), CharacterBody2D.new()))
	crate.position.x += 16
	await ticks(2)
	check_eq(blocked(grid), [Vector2i(3, 2)])
	var river := {blocks = true, position = Vector2(136, 128), size = Vector2(16, 256)}
	add_child(with(GridArea2D.new(), river))
	check(not joins(grid, Vector2(8, 8), Vector2(200, 8)))
	add_child(with(GridLink2D.new(), {position = Vector2(100, 100), end_position = Vector2(80, 0)}))
	check(joins(grid, Vector2(8, 8), Vector2(200, 8)))


func change_something(grid: AStarGrid, random: RandomNumberGenerator, things: Array, edits: Array):
	var place := Vector3(random.randf() * 16, random.randf() * 2, random.randf() * 16)
	var thing: Node3D = things[random.randi() % things.size()] if things else null
	var stale := [place, thing.position if thing else place]
	var is_baked_in := thing is StaticBody3D and thing.get_child_count() == 1
	match random.randi() % 9 if thing else 0:
		0, 1:
			var half := Vector3(random.randf(), random.randf(), random.randf()) + Vector3.ONE * 0.05
			things.append(block(place - half, place + half))
			things[-1].rotation = Vector3(random.randf() * 0.5, random.randf() * 3, 0)
			is_baked_in = true
		2:
			things.append(with(GridArea3D.new(), {terrain = random.randi() % 4, position = place}))
			add_child(things[-1])
		3, 4:
			thing.position = place
		5:
			things.erase(thing)
			thing.queue_free()
		6:
			if is_baked_in:
				obstacle(thing)
			elif thing is StaticBody3D:
				thing.get_child(1).free()
		7:
			edits.append(grid.world_to_cell(place))
			grid.set_cell_solid(edits[-1], true)
		8:
			grid.bake()
	for point in stale if is_baked_in else []:
		grid.refresh_region(AABB(point, Vector3.ZERO).grow(2.0))


func test_after_any_changes_the_grid_equals_a_fresh_bake():
	var random := RandomNumberGenerator.new()
	random.seed = 3
	var grid := await baked_3d()
	var things := []
	var edits := []
	for _round in 12:
		for _change in 12:
			change_something(grid, random, things, edits)
			await frames(random.randi() % 3)
		await settle(grid)
		var fresh := await baked_3d(false)
		for cell in edits:
			fresh.set_cell_solid(cell, true)
		check_eq(cell_bytes(grid), cell_bytes(fresh), "heights and connections")
		check_eq(places_that_differ(grid, fresh), [], "true walls")
		check_eq(blocked(grid), blocked(fresh))
		var all := cells(grid.region)
		check_eq(all.map(grid.get_cell_terrain), all.map(fresh.get_cell_terrain))
		fresh.free()


## A refresh cuts true walls at its edges, so they are compared by the room that they leave.
func places_that_differ(grid: AStarGrid, fresh: AStarGrid) -> Array:
	var places := []
	for cell in cells(Rect2i(0, 0, 64, 64)):
		for height in [0.0, 2.0]:
			var place := Vector3(cell.x * 0.25 + 0.11, height, cell.y * 0.25 + 0.13)
			for radius in [0.05, 0.4]:
				# Each cut rounds the ends of a wall again.
				var least := fresh.is_walkable(place, radius + 0.005)
				var most := fresh.is_walkable(place, radius - 0.005)
				if least == most and grid.is_walkable(place, radius) != least:
					places.append([place, radius, least])
	return places


## The saved whole cells, without the figures before them that tell of the last whole bake.
func cell_bytes(grid: AStarGrid) -> String:
	var whole: AStarGrid = with(AStarGrid.new(), {exact_walls = false})
	whole.load_data(grid.save_data(GridData.PART_CELLS))
	var data := whole.save_data(GridData.PART_CELLS)
	whole.free()
	var region := "0000202001"
	check(region in data.bytes.hex_encode())
	return data.bytes.hex_encode().split(region, true, 1)[1]


func test_a_refresh_that_is_overtaken_still_says_that_it_is_done():
	var grid := await baked_3d()
	for overtake in [grid.set_cell_size.bind(0.5), _load_open_cells.bind(grid), grid.clear]:
		grid.refresh_region(AABB(Vector3.ZERO, Vector3.ONE))
		overtake.call()
		await wait_for(grid.region_refreshed)
	check(not grid.is_baked())


func _load_open_cells(grid: AStarGrid) -> void:
	var terrains := PackedByteArray()
	terrains.resize(grid.region.get_area())
	terrains.fill(1)
	grid.load_cells(grid.region, terrains)


func test_a_bake_straight_after_loading_cells_is_the_one_that_is_awaited():
	wall(Rect2(2, 2, 1, 1))
	var grid := await baked_3d()
	_load_open_cells(grid)
	grid.bake()
	await wait_for(grid.baked)
	check_eq(blocked(grid), [Vector2i(2, 2)])


func test_a_refresh_under_way_does_not_undo_a_resize():
	var grid := await baked_3d()
	_load_open_cells(grid)
	grid.bake_budget_ms = 0.0
	grid.refresh_region(AABB(Vector3.ZERO, Vector3.ONE))
	await frames(2)
	check(grid.is_baking())
	grid.region = Rect2i(0, 0, 20, 16)
	await settle(grid)
	check(not grid.is_cell_solid(Vector2i(19, 8)))


func test_an_obstacle_of_an_earlier_level_leaves_a_new_grid_alone():
	var door: Node = wall(Rect2(2, 2, 1, 1))
	var first := await baked_3d()
	var saved := first.save_data()
	obstacle(door)
	await settle(first)
	door.free()
	first.free()
	await ticks(4)
	var second := grid_3d(false)
	second.load_data(saved)
	await settle(second)
	check_eq(blocked(second), [Vector2i(2, 2)], "the saved cells")


## Such a mesh is copied in steps, and only the faces near the refresh are kept.
func test_a_refresh_of_a_large_turned_mesh_sees_its_new_faces():
	var plane: PlaneMesh = with(PlaneMesh.new(), {subdivide_width = 80, subdivide_depth = 80})
	plane.size = Vector2(16, 16)
	var shape := plane.create_trimesh_shape()
	var ground: StaticBody3D = body(shape, Vector3(8, 0, 8))
	ground.rotation.y = PI / 2
	var grid := await baked_3d(false)
	check_eq(blocked(grid), [])
	var faces := shape.get_faces()
	var block: BoxMesh = with(BoxMesh.new(), {size = Vector3(0.8, 1.5, 0.8)})
	for corner in block.get_faces():
		faces.append(ground.to_local(Vector3(3.5, 0.75, 11.5) + corner))
	shape.set_faces(faces)
	grid.refresh_region(AABB(Vector3(3, 0, 11), Vector3.ONE))
	await wait_for(grid.region_refreshed)
	check_eq(blocked(grid), [Vector2i(3, 11)])
