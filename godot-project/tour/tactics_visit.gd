extends Visit
## Tries the costs, the walls and the fog on each map, and then plays a match on it to the end.

## Both maps have these in the same cells.
const BRIDGE := Vector2i(6, 2)
const LOOKOUT := Vector2i(4, 3)
const YARD := Vector2i(3, 1)

var _game: Tactics
var _board: Board
## The cells that units of each side have entered in the last turn.
var _blue_steps: Array[Vector2i] = []
var _red_steps: Array[Vector2i] = []
var _red_showed_rightly := true


func _play(_first: Tactics) -> void:
	await _enter()
	check(_board.get_neighbours(BRIDGE).size() == 4, "the first map has squares")
	check(_game.reach.get(Vector2i(5, 2)) == 2.0, "four tiles of road cost the knight 2")
	check(_game.reach.get(Vector2i(2, 3)) == 2.5, "road and forest cost him 2.5")
	check(not _game.reach.has(Vector2i(1, 4)), "the ranger's cell is blocked for him")
	await _tap_cell(Vector2i(1, 4))
	check(_game.selected == _board.blue[1], "a tap selects the ranger")
	check(_game.reach.get(Vector2i(2, 4)) == 1.0, "forest costs her 1")
	await _tap_cell(Vector2i(9, 2))
	check(_game.selected == _board.blue[1], "a tile out of range is refused")
	for is_down: bool in [true, false]:
		hold_mouse(_game.camera.unproject_position(_board.blue[2].position), is_down)
	check(_game.selected == _board.blue[2], "a click selects the diver")
	await _try_map(Vector2i(3, 5), Vector2i(3, 2), Vector2i(4, 1), Vector2i(6, 3))

	await press_button(JOY_BUTTON_Y)
	await _enter()
	check(not get_tree().paused, "Y on the gamepad changes the map after a match")
	check(_board.get_neighbours(BRIDGE).size() == 6, "the second map has hexagons")
	check(_game.reach.get(Vector2i(3, 3)) == 1.0, "two hexagons of road cost the knight 1")
	await _try_map(Vector2i(4, 6), Vector2i(4, 2), Vector2i(5, 1), Vector2i(5, 3))

	await press_key(KEY_R)
	await _enter()
	check(hud.switch.button_pressed, "a restart keeps the map")
	await click(hud.switch)
	await _enter()
	check(_board.cell_shape == AStarGrid.CELL_SHAPE_SQUARE, "a tap on the switch changes it back")


func _try_map(
	wall_end: Vector2i, doorstep: Vector2i, outside_gate: Vector2i, river: Vector2i
) -> void:
	await _try_wall(wall_end)
	await _restart()
	await _try_yard(doorstep, outside_gate)
	await _restart()
	await _try_river(river)
	await _restart()
	await _try_ambush()
	await _restart()
	await _play_match()


## On both maps the diver starts west of a wall.
func _try_wall(wall_end: Vector2i) -> void:
	var diver := _board.blue[2]
	var start := _board.cell_of(diver)
	var behind := start + Vector2i.RIGHT
	var tile := _board.tiles[behind]
	check(tile.sight == Scenery.Sight.UNSEEN, "a thin wall hides the next cell")
	check(not _board.red.any(_is_shown), "the fog hides red")
	await _tap_cell(start)
	check(not _game.reach.has(behind), "an unseen cell is out of range")
	var red_before := _board.cells_of(_board.red)
	await _move(diver, wall_end)
	check(tile.sight == Scenery.Sight.VISIBLE, "the fog lifts from the end of the wall")
	var moved := _board.red.filter(
		func(unit: Unit) -> bool: return not _board.cell_of(unit) in red_before
	)
	check(moved.size() == 1, "one red unit replies")
	check(_red_steps.size() == Tactics.SCOUTING_STEPS, "it scouts, since it sees nobody")
	await _move(diver, start)
	check(tile.sight == Scenery.Sight.REMEMBERED, "the cell is remembered once out of view")
	await _move(diver, behind)
	check(
		wall_end in _blue_steps and _blue_steps.back() == behind,
		"the diver walks round the wall: %s" % [_blue_steps]
	)


func _try_yard(doorstep: Vector2i, outside_gate: Vector2i) -> void:
	var knight := _board.blue[0]
	var inside_gate := outside_gate + Vector2i.LEFT
	# Red would get to the gate first.
	for unit: Unit in _board.red:
		unit.moves = 0.1
	check(_board.tiles[YARD].sight == Scenery.Sight.UNSEEN, "a shut door hides the yard")
	await _move(knight, doorstep)
	check(_board.tiles[YARD].sight == Scenery.Sight.VISIBLE, "a stop beside the door opens it")
	await _move(knight, YARD)
	check(_blue_steps == [YARD], "the knight walks through it")
	if inside_gate != YARD:
		await _move(knight, inside_gate)
	await _move(knight, outside_gate)
	check(_blue_steps == [outside_gate], "he leaves by the one-way gate")
	check(_game.reach.get(inside_gate, INF) > 1.0, "he cannot step back through it")


## The river is two cells wide here.
func _try_river(river: Vector2i) -> void:
	var knight := _board.blue[0]
	var far_bank := _board.tiles[river + 2 * Vector2i.RIGHT]
	var was_unseen := far_bank.sight == Scenery.Sight.UNSEEN
	var unseen: Array[int] = [_board.get_unseen_cells().size()]
	var count := func(_cell: Vector2i) -> void: unseen.append(_board.get_unseen_cells().size())
	knight.follower.cell_reached.connect(count)
	await _move(knight, LOOKOUT)
	check(unseen.size() > 2 and unseen[1] < unseen[0], "the fog lifts at each step: %s" % [unseen])
	check(not _game.reach.has(river), "the knight cannot enter the river")
	check(was_unseen and far_bank.sight == Scenery.Sight.VISIBLE, "he sees across it")
	var ranger := _board.blue[1]
	var view := _board.get_view([ranger])
	var forest := _board.cell_of(ranger) + Vector2i.RIGHT
	check(forest in view and not forest + Vector2i.RIGHT in view, "forest hides what is behind it")


## Puts an enemy on the road, where a short-sighted knight does not see it.
func _try_ambush() -> void:
	var knight := _board.blue[0]
	var enemy := _board.red[0]
	for unit: Unit in _board.blue:
		unit.sight = 1.0
	enemy.position = _board.cell_to_world(Vector2i(4, 2))
	_board.update_fog()
	await _move(knight, Vector2i(5, 2))
	check(_blue_steps.back() == Vector2i(3, 2), "a hidden enemy stops a walk")
	check(_board.red.size() == 2, "and is knocked out")


func _play_match() -> void:
	var turns := 0
	while turns < 40 and not get_tree().paused:
		await _take_turn()
		turns += 1
	check(_red_showed_rightly, "red shows only on cells in view, step by step")
	check(_board.red.size() < 3, "blue knocks out %d" % (3 - _board.red.size()))
	check(get_tree().paused, "the match ends after %d turns: %s" % [turns, hud.verdict.text])


## Strikes when it can, and otherwise waits in the rear.
func _take_turn() -> void:
	var waiter: Unit
	var rear := Vector2i.MAX
	for unit: Unit in _board.blue:
		await _tap_cell(_board.cell_of(unit))
		for cell: Vector2i in _game.reach:
			if _game.reach[cell] == 0.0:
				continue
			for enemy: Unit in _board.red.filter(_is_shown):
				if cell in _board.get_sides(enemy):
					await _move(unit, cell)
					return
			if cell.x < rear.x:
				waiter = unit
				rear = cell
	await _move(waiter, rear)


func _restart() -> void:
	await press_key(KEY_R)
	await _enter()


## Finds the game again, since a restart or a change of map reloads the scene.
func _enter() -> void:
	await wait(0.1)
	_game = get_tree().current_scene
	_board = _game.board
	hud = _game.get_node(^"Hud")
	for unit: Unit in _board.blue:
		unit.follower.cell_reached.connect(func(cell: Vector2i) -> void: _blue_steps.append(cell))
	for unit: Unit in _board.red:
		unit.follower.cell_reached.connect(_on_red_stepped.bind(unit))


func _on_red_stepped(cell: Vector2i, unit: Unit) -> void:
	_red_steps.append(cell)
	if unit.visible != (cell in _board.get_view(_board.blue)):
		_red_showed_rightly = false


func _is_shown(unit: Unit) -> bool:
	return unit.visible


func _move(unit: Unit, to: Vector2i) -> void:
	_blue_steps.clear()
	_red_steps.clear()
	await _tap_cell(_board.cell_of(unit))
	await _tap_cell(to)
	await until(func() -> bool: return _game.selected != null or get_tree().paused, 15.0)


func _tap_cell(cell: Vector2i) -> void:
	await tap(_game.camera.unproject_position(_board.cell_to_world(cell)))
