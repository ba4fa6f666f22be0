extends "../exact/exact_case.gd"
## The arcs that a running game draws, read back from the screen.

const NEEDS_DISPLAY := true
const LINK := Color8(255, 120, 255)

var view := SubViewport.new()
var camera := Camera3D.new()


func test_generated_links_are_drawn_as_arcs_over_their_ledge():
	view.size = Vector2i(960, 640)
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(view)
	stage = view
	add_floor(stage)
	add_wall(Rect2(-6, -4, 5, 8), 0, 2.2)
	add_wall(Rect2(1, -2, 3, 3), 0, 1.0)
	view.add_child(camera)
	camera.look_at_from_position(Vector3(4, 8, 10), Vector3.ZERO)
	await bake({debug_draw = true, max_drop = 3.0, max_jump_height = 1.2, max_jump_distance = 2.5})
	var path: GridPath = grid.find_path(posed(-3, 3) + Vector3.UP * 2.2, posed(-3, 7))
	var start := path.points[path.get_link_indices()[0]]
	var end := path.points[path.get_link_indices()[0] + 1]
	# It rises by 0.35 m above the ledge, so it is near that height a quarter of the way along.
	var on_arc := start.lerp(end, 0.25)
	on_arc.y = start.y + 0.35
	check(await _shows_link(on_arc))
	grid.debug_query = GridQuery.new()
	grid.debug_query.link_mask = 2
	check(not await _shows_link(on_arc), "only the links of the drawn query show")


func _shows_link(at: Vector3) -> bool:
	await ticks(3)
	await RenderingServer.frame_post_draw
	var image := view.get_texture().get_image()
	var middle := Vector2i(camera.unproject_position(at))
	for y in range(-2, 3):
		for x in range(-2, 3):
			var gap := image.get_pixelv(middle + Vector2i(x, y)) - LINK
			if Vector3(gap.r, gap.g, gap.b).length() < 0.1:
				return true
	return false
