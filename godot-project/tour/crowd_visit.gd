extends Visit
## Runs, walls the survivor in, opens a gate and is overrun.

## The walls are drawn this far from the survivor, out of the blast's reach.
const PEN := 220.0

var _game: Crowd


func _play(game: Crowd) -> void:
	_game = game
	await until_baked(game.grid)
	check(game.enemies.get_agent_count() == 10_000, "ten thousand enemies set off")
	var stick: Control = game.get_node(^"Controls/Stick")
	var start := game.survivor.position
	tilt(0, stick, Vector2.RIGHT)
	await wait(0.5)
	tilt(0, stick, Vector2.ZERO)
	await wait(0.3)
	check(game.survivor.position.x > start.x + 60.0, "the stick moves the survivor")

	var pen := Rect2(game.survivor.position, Vector2.ZERO).grow(PEN)
	var corners: Array[Vector2] = [
		pen.position,
		Vector2(pen.end.x, pen.position.y),
		pen.end,
		Vector2(pen.position.x, pen.end.y)
	]
	for side: int in 4:
		_draw(corners[side], corners[(side + 1) % 4])
	check(not _is_open(), "a finger draws a pen")
	await wait(12.0)
	check(_count_in(pen.grow(80.0)) > 100, "enemies gather at its wall")
	check(_count_in(pen.grow(-16.0)) == 0, "nobody passes it")

	await click(hud.switch)
	_draw(Vector2(pen.end.x, pen.position.y + 60.0), pen.end - Vector2(0.0, 60.0))
	check(_is_open(), "the eraser opens a gate")
	check(await until(func() -> bool: return game.kills >= 200, 15.0), "the weapons strike")
	check(game.enemies.get_agent_count() == 10_000, "others take their places")
	await wait(0.05)
	check(_count_in_walls() == 0, "nobody is in a wall")
	print("          ", hud.status.text)

	await press_button(JOY_BUTTON_Y)
	var behind := game.survivor.position - game.survivor.facing * 48.0
	await press_key(KEY_SPACE)
	check(not game.grid.is_walkable(behind), "Space leaves a wall")
	game.survivor.health = 1.0
	hold_key(KEY_D, true)
	check(await until(hud.verdict.is_visible_in_tree, 20.0), "the horde ends the game")
	hold_key(KEY_D, false)


func _draw(from: Vector2, to: Vector2) -> void:
	var to_screen := _game.get_canvas_transform()
	touch(0, to_screen * from, true)
	drag(0, to_screen * to)
	touch(0, to_screen * to, false)


func _is_open() -> bool:
	return _game.grid.is_reachable(_game.survivor.position, Vector2(40.0, 40.0))


func _count_in(area: Rect2) -> int:
	return _game.enemies.get_agents_in_box(area).size()


## Of those that have had a tick to find their floor.
func _count_in_walls() -> int:
	var ids := _game.enemies.get_agent_ids()
	var places := _game.enemies.get_positions(ids)
	var states := _game.enemies.get_states(ids)
	var count := 0
	for index: int in ids.size():
		var is_placed := states[index] != GridCrowd2D.STATE_OFF_GRID
		count += int(is_placed and not _game.grid.is_walkable(places[index]))
	return count
