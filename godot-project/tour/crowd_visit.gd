extends Visit
## Walls the field in two, and opens a gate in the wall.

const WALL_X := 490.0

var _game: Crowd


func _play(game: Crowd) -> void:
	_game = game
	await until_baked(game.grid)
	check(game.walkers.get_child_count() == 1000, "a thousand walkers set off")
	await until(func() -> bool: return game.crossings >= 200, 20.0)
	check(game.crossings >= 200, "%d reach a camp" % game.crossings)

	_draw(Vector2(WALL_X, 8.0), Vector2(WALL_X, 536.0))
	check(not _is_joined(), "a finger draws a wall right across the field")
	await wait(2.0)
	var west := _walkers_west()
	await wait(3.0)
	check(_walkers_west() == west, "nobody passes it")
	check(_count_in_walls() == 0, "nobody is left inside it")

	await click(hud.switch)
	_draw(Vector2(WALL_X, 190.0), Vector2(WALL_X, 340.0))
	check(_is_joined(), "the eraser opens a gate")
	await wait(8.0)
	var stayed := _walkers_west().filter(west.has).size()
	check(west.size() - stayed >= 20, "%d have gone east through it" % (west.size() - stayed))
	check(_count_in_walls() == 0, "nobody has been pushed into a wall")

	await press_button(JOY_BUTTON_Y)
	await wait(0.1)
	hold_key(KEY_SPACE, true)
	hold_axis(JOY_AXIS_LEFT_X, -1.0)
	await wait(0.5)
	hold_axis(JOY_AXIS_LEFT_X, 0.0)
	hold_key(KEY_SPACE, false)
	check(not game.grid.is_walkable(Vector2(400.0, 340.0)), "the cursor draws too")
	print("          ", hud.status.text)


func _draw(from: Vector2, to: Vector2) -> void:
	var to_screen := _game.get_canvas_transform()
	touch(0, to_screen * from, true)
	drag(0, to_screen * to)
	touch(0, to_screen * to, false)


func _is_joined() -> bool:
	return _game.grid.is_reachable(Vector2(80.0, 80.0), Vector2(1130.0, 80.0))


func _walkers_west() -> Array[Node]:
	var is_west := func(walker: Walker) -> bool: return walker.position.x < WALL_X
	return _game.walkers.get_children().filter(is_west)


func _count_in_walls() -> int:
	var is_in := func(walker: Walker) -> bool: return not _game.grid.is_walkable(walker.position)
	return _game.walkers.get_children().filter(is_in).size()
