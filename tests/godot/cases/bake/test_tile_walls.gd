extends "tiles.gd"
## Layers that are all wall, and the warning for a level with none.

const CONFIGS := ["godot_physics", "threaded"]


func test_every_tile_of_a_wall_layer_blocks():
	var tiles := tile_set([0])
	var main := layer(tiles, {Vector2i(1, 1): 0})
	var fence := layer(tiles, {Vector2i(3, 3): 0, Vector2i(4, 3): 0, Vector2i(17, 3): 0})
	var layers: Array[TileMapLayer] = [fence, null, fence]
	var grid := await baked_with({tile_map = main, wall_tile_maps = layers})
	check_eq(blocked(grid), cells(Rect2i(3, 3, 2, 1)))
	check_eq([grid.get_bake_info().colliders, grid.get_setup_warnings().size()], [2, 0])
	grid.inspect_level()
	var findings: Dictionary = await wait_for(grid.level_inspected)
	check_eq(findings.fingerprint, grid.get_bake_info().fingerprint)
	check_eq(findings.region, Rect2i(3, 3, 15, 1))

	fence.erase_cell(Vector2i(3, 3))
	grid.refresh_region(Rect2(56, 56, 0, 0))
	await settle(grid)
	check_eq(blocked(grid), [Vector2i(4, 3)])
	fence.free()
	expect_warning("No wall was baked")
	grid.bake()
	await wait_for(grid.baked)
	check_eq(blocked(grid), [])


func test_wall_tiles_of_any_shape_and_size_need_no_tile_map():
	var grid := await baked_with({cell_size = 4.0, region = Rect2i(0, 0, 64, 64)})
	for variant in 8:
		var settings := {tile_shape = variant % 4, tile_size = Vector2i(48, 40)}
		settings.tile_offset_axis = int(variant >= 4)
		var fence := layer(tile_set([0], "terrain", settings), {Vector2i(2, 2): 0})
		fence.position = Vector2(7, 5)
		grid.wall_tile_maps = [fence]
		await wait_for(grid.baked)
		var middle := fence.to_global(fence.map_to_local(Vector2i(2, 2)))
		for cell in cells(grid.region):
			var point: Vector2 = centre(grid, cell)
			if fence.local_to_map(fence.to_local(point)) == Vector2i(2, 2):
				check(grid.is_cell_solid(cell), "%s is in the tile: %s" % [cell, settings])
			elif fence.local_to_map(fence.to_local(point.move_toward(middle, 7))) != Vector2i(2, 2):
				check(not grid.is_cell_solid(cell), "%s is clear of it: %s" % [cell, settings])
		fence.free()


func test_wall_layers_may_come_in_an_untyped_array():
	var fence := layer(tile_set([0]), {Vector2i(2, 2): 0})
	var freed := TileMapLayer.new()
	var layers := [null, freed, fence]
	freed.free()
	var grid: Node = await baked_with({wall_tile_maps = layers})
	check_eq(blocked(grid), [Vector2i(2, 2)])
	for stranger in [self, 0]:
		expect_error("an array of TileMapLayers")
		grid.wall_tile_maps = [stranger]
	check_eq(grid.wall_tile_maps, [fence])


func test_a_large_sparse_wall_layer():
	var fence := layer(tile_set([0]), {Vector2i(2, 2): 0, Vector2i(400, 300): 0})
	var grid := await baked_with({wall_tile_maps = [fence], fit_on_bake = true})
	check_eq(grid.region, Rect2i(2, 2, 399, 299))
	check_eq(grid.get_bake_info().floors, 399 * 299 - 2)


func test_wall_layers_are_saved_with_the_scene():
	var root := Node2D.new()
	var grid := AStarGridNode2D.new()
	root.add_child(grid)
	var fence := layer(tile_set([0]), {Vector2i(2, 5): 0}, root)
	fence.name = "Fence"
	for node in [grid, fence]:
		node.owner = root
	grid.wall_tile_maps.append(fence)
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	add_child(scene.instantiate())
	grid = get_child(-1).get_child(0)
	await wait_for(grid.baked)
	check(grid.is_cell_solid(Vector2i(2, 5)))


func test_tiles_that_bake_no_wall_get_a_warning():
	var main := layer(tile_set([0]), {Vector2i(1, 1): 0})
	for settings in [{}, {tile_map = main}]:
		expect_warning("No wall was baked")
		var grid := await baked_with(settings)
		grid.bake()
		await wait_for(grid.baked)
		check("Wall Tile Maps" in grid.get_setup_warnings()[0])
	var painted := grid_2d()
	painted.tile_map = main
	painted.empty_tiles_solid = true
	await wait_for(painted.baked)
	check_eq(painted.get_setup_warnings().size(), 0)


func test_bodies_on_other_layers_get_a_warning():
	block(Vector2(0, 0), Vector2(16, 16)).collision_layer = 2
	wall(Rect2(1, 1, 1, 1)).collision_layer = 2
	expect_warning("Tick the physics layers", 2)
	check_eq(blocked(await baked_2d()), [])
	check_eq((await baked_3d(false)).get_bake_info().floors, 0)


func test_an_old_tile_map_with_animatable_collision():
	var tiles := tile_set([0])
	tiles.add_physics_layer()
	var data: TileData = tiles.get_source(0).get_tile_data(Vector2i.ZERO, 0)
	data.add_collision_polygon(0)
	data.set_collision_polygon_points(0, 0, [Vector2(-6, -6), Vector2(6, -6), Vector2(0, 6)])
	var map: TileMap = with(TileMap.new(), {tile_set = tiles, collision_animatable = true})
	var painted := cells(Rect2i(2, 1, 12, 9))
	for cell in painted:
		map.set_cell(0, cell, 0, Vector2i.ZERO)
	add_child(map)
	check_eq(blocked(await baked_2d()), painted)
