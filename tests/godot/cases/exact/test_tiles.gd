extends "../follow/follow_case.gd"
## Bodies on grids whose cells are tiles. Places are in pixels here.

const SETTINGS := {"2d": {}}
const CONFIGS := ["2d"]
## In shares of a tile: the collider of each symbol.
const COLLIDERS := {
	"#": Rect2(0, 0, 1, 1),
	"^": Rect2(0.25, 0, 0.5, 0.55),
	"v": Rect2(0.25, 0.45, 0.5, 0.55),
	"|": Rect2(0.45, 0, 0.1, 1),
}
const CORRIDORS := [
	"###########",
	"#.#.###.#.#",
	"#.........#",
	"###.#.###.#",
	"#########.#",
	"#.........#",
	"###########",
]


func metre() -> float:
	return 1.0


func test_a_box_uses_a_corridor_that_its_diagonal_would_not_fit():
	await _build(CORRIDORS, 16)
	for side in [12.0, 14.5]:
		var follower := _add_box(Vector2(24, 24), side)
		follower.move_to(Vector2(24, 88))
		var seconds := await _time_of(follower)
		await arrives(follower, 24, 88)
		check(seconds < 1.3 * 320.0 / follower.speed, "no snag at a side passage: %s s" % seconds)
		follower.get_parent().free()


func test_a_box_that_turns_or_is_too_wide_keeps_out():
	await _build(["#######", "#..#..#", "#.....#", "#..#..#", "#######"], 16)
	var wide := _add_box(Vector2(32, 40), 17.0)
	wide.move_to(Vector2(80, 40))
	await finishes(wide, [PathFollower.RESULT_NEAREST])
	wide.get_parent().free()
	var turning := _add_box(Vector2(32, 40), 12.0)
	turning.turn_speed = 5.0
	turning.move_to(Vector2(80, 40))
	await finishes(turning, [PathFollower.RESULT_NEAREST])


func test_colliders_that_fill_part_of_a_tile_leave_the_rest_open():
	await _build(["#######", "#..^..#", "#..v..#", "#######"], 32)
	check(grid.is_cell_solid(Vector2i(3, 1)) and grid.is_cell_solid(Vector2i(3, 2)))
	var wide := add_walker(48, 48, 15.0)
	wide.move_to(Vector2(176, 48))
	await finishes(wide, [PathFollower.RESULT_NEAREST])
	wide.get_parent().free()
	var follower := add_walker(48, 48, 13.0)
	follower.move_to(Vector2(176, 48))
	await arrives(follower, 176, 48)


func test_a_small_body_walks_inside_tiles_much_larger_than_itself():
	await _build(["#####", "#.|.#", "#.^.#", "#####"], 128)
	var follower := add_walker(160, 160, 6.0)
	check_eq(follower.get_setup_warnings(), PackedStringArray())
	for goal in [Vector2(306, 140), Vector2(334, 140), Vector2(505, 377)]:
		results[follower].clear()
		follower.move_to(goal)
		await arrives(follower, goal.x, goal.y)


func _time_of(follower: Node) -> float:
	var started := Engine.get_physics_frames()
	await until(func(): return not follower.has_order(), 1200)
	return float(Engine.get_physics_frames() - started) / Engine.physics_ticks_per_second


func _add_box(at: Vector2, side: float) -> Node:
	var follower := add_walker(at.x, at.y)
	var collider: CollisionShape2D = follower.get_parent().get_child(0)
	collider.shape = RectangleShape2D.new()
	collider.shape.size = Vector2(side, side)
	follower.turn_speed = 0.0
	return follower


func _build(rows: Array, tile: int) -> void:
	var layer := TileMapLayer.new()
	layer.tile_set = _tile_set(tile)
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] in COLLIDERS:
				layer.set_cell(Vector2i(x, y), 0, Vector2i(COLLIDERS.keys().find(rows[y][x]), 0))
	add_child(layer)
	grid = AStarGridNode2D.new()
	grid.tile_map = layer
	grid.region = layer.get_used_rect()
	grid.fixed_delivery_ticks = 1
	add_child(grid)
	await wait_for(grid.baked)


func _tile_set(tile: int) -> TileSet:
	var source := TileSetAtlasSource.new()
	var image := Image.create_empty(tile * COLLIDERS.size(), tile, false, Image.FORMAT_RGB8)
	source.texture = ImageTexture.create_from_image(image)
	source.texture_region_size = Vector2i(tile, tile)
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i(tile, tile)
	tiles.add_physics_layer()
	tiles.add_source(source, 0)
	for index in COLLIDERS.size():
		var rect: Rect2 = COLLIDERS.values()[index]
		var placed := func(corner):
			return (rect.position + rect.size * corner - Vector2.ONE / 2) * tile
		source.create_tile(Vector2i(index, 0))
		var data := source.get_tile_data(Vector2i(index, 0), 0)
		data.add_collision_polygon(0)
		var corners := [Vector2.ZERO, Vector2.RIGHT, Vector2.ONE, Vector2.DOWN]
		data.set_collision_polygon_points(0, 0, corners.map(placed))
	return tiles
