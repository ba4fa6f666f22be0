extends TestCase
## What a running game draws, read back from the screen.

const NEEDS_DISPLAY := true
const SIDE := 20
## Pixels to a cell, in both dimensions.
const ZOOM := 20

var grid: Node
var follower: Node
var view := SubViewport.new()


func before_each():
	view.size = Vector2i.ONE * SIDE * ZOOM
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(view)


func after_each():
	get_tree().debug_navigation_hint = false


func test_cells_and_followers_in_2d():
	await _cells_and_followers(true)


func test_cells_and_followers_in_3d():
	await _cells_and_followers(false)


func test_visible_navigation_draws_every_grid():
	get_tree().debug_navigation_hint = true
	_build(true)
	check(_is_red(await _seen(10.5, 5.5)))


func test_the_picture_moves_with_the_grid_and_goes_with_it():
	for is_flat in [true, false]:
		_build(is_flat)
		grid.debug_draw = true
		check(_is_red(await _seen(10.5, 5.5)))
		grid.position = _point(3, 0)
		check(_is_red(await _seen(13.5, 5.5)) and not _is_red(await _seen(10.5, 5.5)))
		grid.hide()
		check(not _is_red(await _seen(13.5, 5.5)))
		grid.show()
		check(_is_red(await _seen(13.5, 5.5)))
		grid.free()
		check(not _is_red(await _seen(13.5, 5.5)))


func test_an_edit_redraws_one_chunk():
	_build(true)
	var cells := PackedByteArray()
	cells.resize(256 * 256)
	cells.fill(1)
	grid.load_cells(Rect2i(0, 0, 256, 256), cells)
	grid.debug_draw = true
	await soon(func(): return grid.get_debug_draw_info().get("redrawn") == 16)
	grid.set_cell_solid(Vector2i(3, 3))
	check(_is_red(await _seen(3.5, 3.5)))
	check_eq(grid.get_debug_draw_info().redrawn, 17)


func test_bad_settings_are_refused():
	_build(true)
	expect_error("debug_view")
	expect_error("debug_radius", 2)
	grid.debug_view = 4
	grid.debug_radius = NAN
	grid.debug_radius = -1.0
	check_eq([grid.debug_view, grid.debug_radius], [0, 0.0])


func _cells_and_followers(is_flat: bool):
	_build(is_flat)
	var empty := await _seen(10.5, 5.5)
	check(grid.get_debug_draw_info().is_empty(), "off, it keeps nothing")
	grid.debug_draw = true
	check(_is_red(await _seen(10.5, 5.5)), "a solid cell")
	var open := await _seen(5.5, 10.5)
	check(open.b > open.r + 0.1, "an open cell: %s" % open)

	follower.move_to(_point(16.5, 2.5))
	await wait_for(follower.path_changed)
	await ticks(30)
	var path: Array = Array(follower.get_remaining_path()).map(_cell)
	var along: Vector2 = path[-1].lerp(path[-2], 0.5)
	var ahead: Vector2 = Vector2(3.5, 2.5) + _cell(follower.desired_velocity) * 0.2
	_check_colour(await _seen(16.5, 2.5), Color8(255, 80, 160), "the goal")
	_check_colour(await _seen(path[0].x, path[0].y), Color8(255, 225, 60), "the next waypoint")
	_check_colour(await _seen(along.x, along.y), Color.WHITE, "the path")
	_check_colour(await _seen(ahead.x, ahead.y), Color8(90, 235, 110), "the velocity")

	follower.steer(Vector2.DOWN)
	await ticks(5)
	var aim := _cell(follower.get_steering_path()[-1])
	_check_colour(await _seen(aim.x + 0.25, aim.y), Color8(70, 240, 255), "the look-ahead point")

	grid.debug_draw = false
	check_eq(await _seen(10.5, 5.5), empty)
	check(grid.get_debug_draw_info().is_empty())


## A wall down column 10, and a follower whose body stays where it is.
func _build(is_flat: bool):
	grid = AStarGridNode2D.new() if is_flat else AStarGrid.new()
	grid.cell_size = ZOOM if is_flat else 1
	var cells := PackedByteArray()
	for index in SIDE * SIDE:
		cells.append(0 if index % SIDE == 10 and index < SIDE * 14 else 1)
	grid.load_cells(Rect2i(0, 0, SIDE, SIDE), cells)
	view.add_child(grid)
	var body: Node = CharacterBody2D.new() if is_flat else CharacterBody3D.new()
	body.position = _point(3.5, 2.5)
	follower = PathFollower2D.new() if is_flat else PathFollower.new()
	follower.drive_mode = PathFollower.DRIVE_MANUAL
	follower.stuck_time = 100.0
	body.add_child(follower)
	grid.add_child(body)
	if not is_flat:
		var camera := Camera3D.new()
		camera.set_orthogonal(SIDE, 0.1, 50)
		camera.position = Vector3(SIDE / 2.0, 10, SIDE / 2.0)
		camera.rotation.x = -PI / 2
		view.add_child(camera)


func _point(x: float, y: float) -> Variant:
	return Vector2(x, y) * ZOOM if grid is Node2D else Vector3(x, 0, y)


func _cell(point: Variant) -> Vector2:
	return point / ZOOM if point is Vector2 else Vector2(point.x, point.z)


func _seen(x: float, y: float) -> Color:
	await ticks(2)
	await RenderingServer.frame_post_draw
	return view.get_texture().get_image().get_pixelv(Vector2(x, y) * ZOOM)


func _is_red(colour: Color) -> bool:
	return colour.r > colour.g + 0.25 and colour.r > colour.b + 0.25


func _check_colour(got: Color, want: Color, why: String):
	check_near(Vector3(got.r, got.g, got.b), Vector3(want.r, want.g, want.b), 0.08, why)
