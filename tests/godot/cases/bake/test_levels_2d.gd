extends "level.gd"
## 2D colliders and tile maps.

const CONFIGS := ["godot_physics", "threaded"]
const FLOOR := Vector2i(0, 0)
const WALL := Vector2i(1, 0)
const MUD := Vector2i(2, 0)


func check_against_physics(grid: AStarGridNode2D, why: String) -> void:
	var probes := [15.0, 16.5].map(
		func(side): return with(RectangleShape2D.new(), {size = Vector2.ONE * side})
	)
	await ticks(2)
	var solid := blocked(grid)
	check(solid.size() > 0, why + " blocks something")
	for cell in cells(grid.region):
		var query := PhysicsShapeQueryParameters2D.new()
		query.transform.origin = centre(grid, cell)
		query.shape = probes[int(cell in solid)]
		var hits := grid.get_world_2d().direct_space_state.intersect_shape(query, 1)
		check_eq(hits.size() > 0, cell in solid, "%s %s" % [why, cell])


func tile_layer(settings: Dictionary, outline: Array, terrain = 3) -> TileMapLayer:
	var tiles: TileSet = with(TileSet.new(), settings)
	tiles.add_physics_layer()
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(0, "terrain")
	tiles.set_custom_data_layer_type(0, typeof(terrain))
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create(48, 16, false, Image.FORMAT_RGB8))
	tiles.add_source(source, 0)
	for tile in [FLOOR, WALL, MUD]:
		source.create_tile(tile)
	source.get_tile_data(WALL, 0).add_collision_polygon(0)
	source.get_tile_data(WALL, 0).set_collision_polygon_points(0, 0, outline)
	source.get_tile_data(MUD, 0).set_custom_data("terrain", terrain)
	var layer: TileMapLayer = with(TileMapLayer.new(), {tile_set = tiles})
	for cell in cells(Rect2i(0, 0, 4, 4)):
		layer.set_cell(cell, 0, FLOOR)
	layer.set_cell(Vector2i(2, 1), 0, WALL)
	layer.set_cell(Vector2i(1, 3), 0, MUD)
	layer.position = Vector2(37, -11)
	add_child(layer)
	return layer


func square_layer(terrain = 3) -> TileMapLayer:
	var outline := [Vector2(-12, -8), Vector2(12, -8), Vector2(12, 8), Vector2(-12, 8)]
	return tile_layer({tile_size = Vector2i(24, 16)}, outline, terrain)


func cell_of(grid: AStarGridNode2D, layer: TileMapLayer, tile: Vector2i) -> Vector2i:
	return grid.world_to_cell(layer.to_global(layer.map_to_local(tile)))


func test_every_shape_turned_and_scaled():
	var corners := PackedVector2Array([Vector2(-50, -30), Vector2(60, -10), Vector2(0, 55)])
	var lines := [corners[0], corners[1], corners[1], corners[2], corners[2], corners[0]]
	var grid := await baked_2d()
	for shape in [
		with(RectangleShape2D.new(), {size = Vector2(90, 3)}),
		with(CircleShape2D.new(), {radius = 40.0}),
		with(CapsuleShape2D.new(), {radius = 20.0, height = 130.0}),
		with(SegmentShape2D.new(), {a = corners[0], b = corners[1]}),
		with(ConvexPolygonShape2D.new(), {points = corners}),
		with(ConcavePolygonShape2D.new(), {segments = PackedVector2Array(lines)}),
		with(WorldBoundaryShape2D.new(), {distance = 20.0}),
	]:
		var node = with(
			body(shape, Vector2(131, 122)), {rotation = 0.5, scale = Vector2.ONE * 1.25}
		)
		grid.bake()
		await wait_for(grid.baked)
		await check_against_physics(grid, shape.get_class())
		node.free()


func test_a_polygon_with_a_notch_and_a_character_beside_it():
	var outline := [[2, 2], [6, 2], [6, 3], [3, 3], [3, 5], [2, 5]]
	var polygon := CollisionPolygon2D.new()
	polygon.polygon = PackedVector2Array(outline.map(func(p): return Vector2(p[0], p[1]) * 16))
	var node := StaticBody2D.new()
	node.add_child(polygon)
	add_child(node)
	block(Vector2(200, 200), Vector2(220, 220), CharacterBody2D.new())
	check_eq(blocked(await baked_2d()), cells(Rect2i(2, 2, 4, 1)) + cells(Rect2i(2, 3, 1, 2)))


func test_square_tiles_are_cells_with_their_terrain():
	var layer := square_layer()
	var grid: AStarGridNode2D = with(grid_2d(), {tile_map = layer})
	await wait_for(grid.baked)
	check_eq(blocked(grid), [Vector2i(2, 1)])
	check_near(
		grid.cell_to_world(Vector2i(1, 3)), layer.to_global(layer.map_to_local(Vector2i(1, 3)))
	)
	check_eq([Vector2i(1, 3), Vector2i(0, 3)].map(grid.get_cell_terrain), [3, 1])
	grid.empty_tiles_solid = true
	await wait_for(grid.baked)
	check_eq(blocked(grid).size(), 256 - 15)

	layer.set_cell(Vector2i(2, 1), 0, MUD)
	grid.refresh_region(Rect2(grid.cell_to_world(Vector2i(2, 1)), Vector2.ZERO))
	await settle(grid)
	check_eq(grid.get_cell_terrain(Vector2i(2, 1)), 3)
	layer.free()
	grid.bake()
	await wait_for(grid.baked)
	check_eq(blocked(grid), [])


func test_tiles_may_name_their_terrain():
	var grid: AStarGridNode2D = with(grid_2d(), {tile_map = square_layer("mud")})
	grid.terrain_names = ["grass", "mud"]
	await wait_for(grid.baked)
	check_eq(grid.get_cell_terrain(Vector2i(1, 3)), 2)


func test_isometric_tiles_in_every_layout():
	var diamond := [Vector2(0, -8), Vector2(16, 0), Vector2(0, 8), Vector2(-16, 0)]
	var grid: AStarGridNode2D = with(grid_2d(), {region = Rect2i(-8, -8, 16, 16)})
	for variant in 12:
		var settings := {tile_shape = TileSet.TILE_SHAPE_ISOMETRIC, tile_size = Vector2i(32, 16)}
		settings.merge({tile_layout = variant % 6, tile_offset_axis = int(variant >= 6)})
		var layer := tile_layer(settings, diamond)
		grid.tile_map = layer
		await wait_for(grid.baked)
		check_eq(blocked(grid), [cell_of(grid, layer, Vector2i(2, 1))], str(settings))
		check_eq(grid.get_cell_terrain(cell_of(grid, layer, Vector2i(1, 3))), 3)
		for tile in cells(Rect2i(0, 0, 4, 4)):
			var cell := cell_of(grid, layer, tile)
			check_near(grid.cell_to_world(cell), layer.to_global(layer.map_to_local(tile)), 0.01)
			if variant % 6 >= TileSet.TILE_LAYOUT_DIAMOND_RIGHT:
				check_eq(cell, tile, "diamond layouts keep their coordinates")
		layer.free()


func test_hexagons_give_a_warning_and_still_block():
	var outline := [Vector2(-6, -6), Vector2(6, -6), Vector2(6, 6), Vector2(-6, 6)]
	var layer := tile_layer({tile_shape = TileSet.TILE_SHAPE_HEXAGON}, outline)
	expect_warning("square or isometric")
	var grid: AStarGridNode2D = with(grid_2d(), {tile_map = layer})
	await wait_for(grid.baked)
	check(cell_of(grid, layer, Vector2i(2, 1)) in blocked(grid))
