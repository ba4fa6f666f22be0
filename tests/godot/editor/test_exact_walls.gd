@tool
extends "editor_case.gd"
## The marks on gaps, and the offer to rebake cells that have no exact walls.


func test_a_gap_is_marked_for_the_scenes_follower_in_3d():
	var root := Levels.solid()
	var body := Levels.add(root, "CharacterBody3D", "Body", {"position": Vector3(-3, 1, 3)})
	Levels.add(body, "CollisionShape3D", "Shape", {"shape": CapsuleShape3D.new()})
	Levels.add(body, "PathFollower", "Follower")
	# The wall ends at z = 2.
	root.get_node("Crate").position = Vector3(0, 0.5, 3.3)
	await open(root)
	await _marks_until_the_body_fits(Vector3(0.5, 0, 2.4), 0.3)


func test_a_gap_is_marked_for_the_scenes_follower_in_2d():
	var root := Levels.flat()
	var body := Levels.add(root, "CharacterBody2D", "Body", {"position": Vector2(60, 60)})
	Levels.add(body, "CollisionShape2D", "Shape", {"shape": CircleShape2D.new()})
	Levels.add(body, "PathFollower2D", "Follower")
	# The wall ends at y = 224.
	root.get_node("Crate").position = Vector2(208, 251)
	await open(root)
	await _marks_until_the_body_fits(Vector2(218, 232), 7.0)


func test_cells_saved_without_exact_walls_get_an_offer_to_bake():
	var root := Levels.solid()
	root.get_node("Grid").exact_walls = false
	root.get_node("Crate").position.z = -3.4
	await open(root)
	await press("Bake")
	await soon(func(): return grid.data != null, "Bake saves")
	check_eq(grid.get_setup_warnings(), PackedStringArray())
	var old_bytes: PackedByteArray = grid.data.bytes
	grid.exact_walls = true
	await reopen()
	await soon(func(): return "no exact walls" in status(), "the strip offers it")
	check_eq(grid.data.bytes, old_bytes, "nothing is replaced unasked")
	var beside_the_crate := Vector3(3.5, 0, -2.75)
	check(not grid.is_walkable(beside_the_crate, 0.1), "the preview has whole cells, as the game")
	await press("Bake")
	await soon(func(): return "starts from the saved cells" in status(), "Bake mends it")
	check(grid.is_walkable(beside_the_crate, 0.1))
	await undo()
	await soon(func(): return "no exact walls" in status(), "undone")


func _marks_until_the_body_fits(gap: Variant, fitting_radius: float):
	await soon(_is_marked.bind(gap), "the gap is marked")
	level.get_node("Body/Shape").shape.radius = fitting_radius
	await soon(func(): return not _is_marked(gap), "the mark goes")
	level.get_node("Body/Follower").radius = fitting_radius * 2
	await soon(_is_marked.bind(gap), "the follower's own radius counts")
	level.get_node("Body/Follower").path_source = PathFollower.SOURCE_NAVIGATION_MAP
	await soon(func(): return not _is_marked(gap), "one that never searches the grid does not")


func _is_marked(point: Variant) -> bool:
	RenderingServer.force_draw(false)
	var corner := Vector2i(pixel_of(point)) - Vector2i(3, 3)
	var patch := get_tree().root.get_texture().get_image().get_region(
		Rect2i(corner, Vector2i(7, 7))
	)
	for index in 7 * 7:
		var seen := patch.get_pixel(index % 7, floori(index / 7.0))
		# The 3D view's tone mapping shifts the bar's magenta.
		if seen.r > 0.85 and seen.g < 0.2 and seen.b > 0.6:
			return true
	return false
