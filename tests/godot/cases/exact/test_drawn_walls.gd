extends "exact_case.gd"
## What a running game draws of true walls and gaps, read back from the screen.

const SETTINGS := {"2d": {}}
const CONFIGS := ["2d", "godot_physics"]
const NEEDS_DISPLAY := true
## Pixels to a metre.
const ZOOM := 64
const SHUT_TO_ALL := Color8(255, 0, 190)
const SHUT_TO_SOME := Color8(255, 215, 0)

var view := SubViewport.new()


func before_each():
	view.size = Vector2i.ONE * 10 * ZOOM
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(view)
	stage = view
	add_floor(stage)
	var camera: Node = Camera2D.new() if is_2d() else Camera3D.new()
	if is_2d():
		camera.zoom = Vector2.ONE * ZOOM / metre()
	else:
		camera.set_orthogonal(10, 0.1, 50)
		camera.position.y = 10
		camera.rotation.x = -PI / 2
	view.add_child(camera)


func test_gaps_are_marked_for_the_followers_that_are_there():
	add_partition({-2.0: 0.95, 2.0: 0.7})
	await bake({debug_draw = true})
	check(not await _shows(SHUT_TO_ALL, 0.1, 2), "with no follower")
	var wide := add_posed_walker(-3, 0)
	check(await _shows(SHUT_TO_ALL, 0.1, 2))
	var door := await _seen(0, -2)
	check(door.b > door.r + 0.1, "the door that it passes is open floor: %s" % door)
	add_walker(3, 0, 0.3, stage)
	check(await _shows(SHUT_TO_SOME, 0.1, 2), "with a thin follower too")
	grid.debug_radius = 0.5 * metre()
	check(await _shows(SHUT_TO_ALL, 0.1, -2), "debug_radius outranks them")
	grid.debug_radius = 0.0
	wide.get_parent().free()
	door = await _seen(0.1, 2)
	check(door.b > door.r + 0.1, "once the wide one has gone: %s" % door)


func test_the_drawing_follows_an_obstacle_that_moves_within_its_cells():
	pose = Transform2D.IDENTITY
	add_wall(Rect2(0.1, -2, 0.8, 2.2))
	var leaf := add_wall(Rect2(0.1, 1.1, 0.8, 1.6))
	leaf.add_child(GridObstacle.new())
	await bake({debug_draw = true})
	for has_follower in [false, true]:
		if has_follower:
			add_posed_walker(-3, 0)
		for shift in [0.2, -0.2]:
			var before := await _seen(0.4, 1.17)
			leaf.position += point(0, shift)
			var after := await _seen(0.4, 1.17)
			check(_is_red(before) == (shift > 0) and _is_red(after) == (shift < 0), str(after))
	check(not await _shows(SHUT_TO_ALL, 0.1, 0.6))
	leaf.position -= point(0, 0.15)
	check(await _shows(SHUT_TO_ALL, 0.1, 0.6))


func _is_red(colour: Color) -> bool:
	return colour.r > colour.g + 0.35 and colour.r > colour.b + 0.35


func _shows(colour: Color, x: float, z: float) -> bool:
	var gap := await _seen(x, z) - colour
	return Vector3(gap.r, gap.g, gap.b).length() < 0.08


func _seen(x: float, z: float) -> Color:
	await ticks(3)
	await RenderingServer.frame_post_draw
	return view.get_texture().get_image().get_pixelv((pose * Vector2(x, z) + Vector2(5, 5)) * ZOOM)
