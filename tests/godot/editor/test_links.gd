@tool
extends "editor_case.gd"
## Generated links and arcs in the editor.

const LINK := Color8(255, 120, 255)


func test_the_preview_draws_links_once_a_limit_is_set():
	await open(Levels.solid())
	var before := await _link_pixels()
	grid.max_drop = 4.0
	await settle()
	var with_drops := await _link_pixels()
	check(with_drops > before + 100, "%d pink pixels, from %d" % [with_drops, before])
	var ends := {start_position = Vector3(-3, 0, 5), end_position = Vector3(3, 0, 5)}
	Levels.add(level, "GridLink3D", "Link", ends.merged({arc_height = 3.0}))
	await ticks(30)
	check(await _link_pixels() > with_drops + 50, "a placed arc shows too")


func _link_pixels() -> int:
	await ticks(5)
	RenderingServer.force_draw()
	var image := EditorInterface.get_editor_viewport_3d().get_texture().get_image()
	var count := 0
	for y in image.get_height():
		for x in image.get_width():
			var gap := image.get_pixel(x, y) - LINK
			count += int(Vector3(gap.r, gap.g, gap.b).length() < 0.15)
	return count
