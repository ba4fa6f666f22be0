extends "tiles.gd"
## Regions that slide, and levels that are watched.

const CONFIGS := ["godot_physics", "jolt", "threaded"]


func endless_3d(settings := {}) -> AStarGrid:
	block(Vector3(-200, -1, -200), Vector3(200, 0, 200))
	var grid: AStarGrid = with(grid_3d(false), settings)
	await wait_for(grid.baked)
	return grid


## Waits for the grid to notice by itself that just those cells are blocked.
func check_noticed(grid, want: Array, why: String) -> void:
	await soon(func(): return blocked(grid) == want, why)
	check_eq(blocked(grid), want, why)


func test_a_moved_region_keeps_its_cells_and_bakes_the_new_ones():
	wall(Rect2(18, 3, 1, 1))
	var grid := await endless_3d()
	wall(Rect2(8, 8, 1, 1))
	var moves := []
	grid.region_moved.connect(func(region, old): moves.append([region, old]))
	grid.region.position.x += 4
	check(grid.is_baking() and grid.get_bake_progress() < 1.0)
	check(joins(grid, Vector3(1, 0, 1), Vector3(15, 0, 1)), "the old cells serve meanwhile")
	check_eq(grid.get_baked_region(), Rect2i(0, 0, 16, 16))
	await wait_for(grid.baked)
	check_eq(moves, [[Rect2i(4, 0, 16, 16), Rect2i(0, 0, 16, 16)]])
	check_eq(blocked(grid), [Vector2i(18, 3)], "the kept cells are not read again")


func test_a_region_that_moves_during_the_first_bake_is_the_one_that_is_announced():
	block(Vector3(-200, -1, -200), Vector3(200, 0, 200))
	var grid: AStarGrid = with(grid_3d(false), {bake_budget_ms = 0.0})
	await frames(3)
	check(not grid.is_baked())
	grid.region.position.y -= 5
	await wait_for(grid.baked)
	check_eq(grid.get_baked_region(), Rect2i(0, -5, 16, 16))


func test_the_region_follows_its_target_and_edits_and_marks_are_there_when_it_returns():
	var target := Node3D.new()
	add_child(with(target, {position = Vector3(8, 0, 8)}))
	wall(Rect2(5, 5, 1, 1)).add_child(GridObstacle.new())
	wall(Rect2(-60, 8, 1, 1)).add_child(GridObstacle.new())
	var grid := await endless_3d({follow_target = target})
	var bakes := [0]
	grid.baked.connect(func(): bakes[0] += 1)
	grid.set_cell_solid(Vector2i(2, 2))
	grid.fill_solid_region(Rect2i(-62, 2, 2, 1))
	while target.position.x > -60:
		target.position.x -= 1.0
		await frames()
	await settle(grid)
	check(grid.get_baked_region().grow(-5).has_point(Vector2i(-60, 8)))
	check_eq(blocked(grid), [Vector2i(-62, 2), Vector2i(-61, 2), Vector2i(-60, 8)])
	target.position.x = 8.0
	await settle(grid)
	check_eq(blocked(grid), [Vector2i(2, 2), Vector2i(5, 5)])
	check_eq(bakes[0], 0)
	target.free()
	await settle(grid)
	check_eq(grid.follow_target, null)


func test_a_script_loads_the_chunks_that_come_into_the_region():
	var target := Node2D.new()
	add_child(with(target, {position = Vector2(128, 128)}))
	var grid: AStarGridNode2D = with(grid_2d(), {follow_target = target})
	grid.set_cell_terrain(Vector2i(9, 1), 3)
	grid.load_chunk(Rect2i(8, 0, 2, 2), [0, 2, 2, 2])
	grid.region_moved.connect(func(_new, _old): grid.load_chunk(Rect2i(19, 3, 2, 1), [0, 0]))
	target.position.x += 64.0
	await wait_for(grid.region_moved)
	check_eq(blocked(grid), [Vector2i(8, 0), Vector2i(19, 3)])
	check_eq(cells(Rect2i(8, 1, 3, 1)).map(grid.get_cell_terrain), [2, 3, 1])
	expect_error("terrains")
	grid.load_chunk(Rect2i(8, 0, 2, 2), [1])
	check_eq(blocked(grid).size(), 2)


func test_a_chunk_replaces_baked_walls_and_outlasts_a_refresh_elsewhere():
	wall(Rect2(4.3, 0, 0.2, 16))
	var grid: AStarGrid = with(await baked_3d(), {bake_budget_ms = 0.0})
	var query: GridQuery = with(GridQuery.new(), {agent_radius = 0.4})
	check(not joins(grid, Vector3(1, 0, 1), Vector3(9, 0, 1), query))
	grid.refresh_region(AABB(Vector3(14, 0, 14), Vector3.ONE))
	await frames(3)
	grid.load_chunk(Rect2i(3, 2, 3, 2), [1, 1, 1, 1, 1, 1])
	await settle(grid)
	check(joins(grid, Vector3(1, 0, 1), Vector3(9, 0, 1), query))


func test_rectangles_are_filled_and_cleared_as_far_as_the_region_goes():
	var grid := await baked_2d()
	grid.fill_solid_region(Rect2i(14, -3, 9, 5))
	grid.fill_terrain_region(Rect2i(0, 0, 2, 1), 7)
	check_eq(blocked(grid), cells(Rect2i(14, 0, 2, 2)))
	check_eq(first_row(grid, 3), [7, 7, 1])
	grid.clear_region_edits(Rect2i(1, 0, 14, 1))
	grid.fill_solid_region(Rect2i(0, 1, 16, 1), false)
	check_eq(blocked(grid), [Vector2i(15, 0)])
	check_eq(first_row(grid, 2), [7, 1])


func test_a_watched_body_is_baked_as_it_comes_changes_and_goes():
	for is_3d in [true, false]:
		var grid = with(grid_3d() if is_3d else grid_2d(), {watch_level = true})
		var cell = Vector3(1, 0, 0) if is_3d else Vector2(16, 0)
		await wait_for(grid.baked)
		var box = wall(Rect2(2, 2, 1, 1)) if is_3d else block(Vector2(32, 32), Vector2(48, 48))
		var collider = box.get_child(0)
		await check_noticed(grid, [Vector2i(2, 2)], "added")
		box.position += cell * 9
		await check_noticed(grid, [Vector2i(11, 2)], "moved")
		collider.shape.size += cell * 2
		await check_noticed(grid, cells(Rect2i(10, 2, 3, 1)), "resized")
		for switch in [[collider, "disabled", true], [box, "collision_layer", 2]]:
			var before = switch[0].get(switch[1])
			switch[0].set(switch[1], switch[2])
			await check_noticed(grid, [], switch[1])
			switch[0].set(switch[1], before)
			await check_noticed(grid, cells(Rect2i(10, 2, 3, 1)), switch[1])
		box.queue_free()
		await check_noticed(grid, [], "freed")
		grid.free()


func test_watched_meshes_csg_and_grid_maps_are_baked_as_they_change():
	var csg: CSGBox3D = with(CSGBox3D.new(), {use_collision = true})
	add_child(with(csg, {position = Vector3(1.5, 1, 1.5)}))
	var grid := await endless_3d({watch_level = true})
	csg.size.x = 3.0
	await check_noticed(grid, cells(Rect2i(0, 1, 3, 1)), "CSG")
	csg.free()
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [BoxShape3D.new(), Transform3D.IDENTITY])
	var map: GridMap = with(GridMap.new(), {mesh_library = library, cell_size = Vector3.ONE})
	add_child(map)
	await check_noticed(grid, [], "CSG")
	map.set_cell_item(Vector3i(7, 1, 9), 0)
	await check_noticed(grid, [Vector2i(7, 9)], "a grid map")
	map.clear()
	var sheet := BoxMesh.new().create_trimesh_shape()
	body(sheet, Vector3(3.5, 1, 3.5))
	await check_noticed(grid, [Vector2i(3, 3)], "a mesh")
	sheet.set_faces(Transform3D(Basis(), Vector3(0, 0, 9)) * sheet.get_faces())
	await check_noticed(grid, [Vector2i(3, 12)], "its faces")


func test_watched_tiles_are_baked_as_they_are_set_and_erased():
	var ground := layer(tile_set([1, -1]), {Vector2i(0, 0): 0})
	var walls := layer(tile_set([0]), {})
	var grid := await baked_with({tile_map = ground, wall_tile_maps = [walls], watch_level = true})
	ground.set_cell(Vector2i(4, 5), 0, Vector2i(1, 0))
	walls.set_cell(Vector2i(15, 15), 0, Vector2i.ZERO)
	await check_noticed(grid, [Vector2i(4, 5), Vector2i(15, 15)], "set")
	ground.set_cell(Vector2i(4, 5), 0, Vector2i.ZERO)
	walls.clear()
	await check_noticed(grid, [], "changed and erased")


func test_a_watched_level_that_is_still_or_sails_with_its_grid_is_baked_once():
	var ship := Node3D.new()
	add_child(ship)
	block(Vector3(0, -1, 0), Vector3(16, 0, 16)).reparent(ship)
	wall(Rect2(900, 900, 1, 1))
	var grid: AStarGrid = with(grid_3d(false), {watch_level = true})
	grid.reparent(ship)
	var refreshes := [0]
	grid.region_refreshed.connect(func(): refreshes[0] += 1)
	await wait_for(grid.baked)
	for _frame in 100:
		ship.position.x += 0.37
		ship.rotation.y += 0.01
		await frames()
	await settle(grid)
	check_eq(refreshes[0], 0)


func test_a_wrong_target_is_refused_and_a_grid_under_its_target_is_warned_of():
	var grid := await baked_3d()
	expect_error("a Node3D")
	grid.follow_target = self
	var player := Node3D.new()
	add_child(with(player, {position = Vector3.ZERO}))
	grid.reparent(player)
	grid.follow_target = player
	check("Follow Target" in "".join(grid.get_setup_warnings()))
