extends Visit
## Plays a whole match: it strikes when it can, and otherwise waits in the rear.

var _game: Tactics


func _play(game: Tactics) -> void:
	_game = game
	check(game.reach.get(Vector3(5.5, 0.0, 2.5)) == 2.0, "four tiles of road cost the knight 2")
	check(game.reach.get(Vector3(2.5, 0.0, 3.5)) == 2.5, "road and forest cost him 2.5")
	check(not game.reach.has(Vector3(6.5, 0.0, 1.5)), "he cannot enter the river")
	await _tap_tile(game.blue[1].position)
	check(game.selected == game.blue[1], "a tap selects the ranger")
	check(game.reach.get(Vector3(3.5, 0.0, 4.5)) == 2.0, "two tiles of forest cost her 2")
	await _tap_tile(Vector3(9.5, 0.0, 2.5))
	check(game.selected == game.blue[1], "a tile out of range is refused")

	var ranger := game.selected
	var red_before := game.red.map(func(unit: Unit) -> Vector3: return unit.position)
	await _move(ranger, Vector3(3.5, 0.0, 4.5))
	check(
		ranger.position.distance_to(Vector3(3.5, 0.0, 4.5)) < 0.05, "she walks to a tile in range"
	)
	var moved := game.red.filter(func(unit: Unit) -> bool: return not unit.position in red_before)
	check(moved.size() == 1, "one red unit replies")

	var turns := 1
	while turns < 40 and not get_tree().paused:
		await _take_turn()
		turns += 1
	check(game.red.size() < 3, "blue knocks out %d" % (3 - game.red.size()))
	check(get_tree().paused, "the match ends after %d turns: %s" % [turns, hud.verdict.text])


func _take_turn() -> void:
	var waiting_move := []
	for unit: Unit in _game.blue:
		await _tap_tile(unit.position)
		for point: Vector3 in _game.reach:
			if _game.reach[point] == 0.0:
				continue
			if _game.red.any(func(enemy: Unit) -> bool: return enemy.is_beside(point)):
				await _move(unit, point)
				return
			if waiting_move.is_empty() or point.x < waiting_move[1].x:
				waiting_move = [unit, point]
	await _move(waiting_move[0], waiting_move[1])


func _move(unit: Unit, to: Vector3) -> void:
	await _tap_tile(unit.position)
	await _tap_tile(to)
	await until(func() -> bool: return _game.selected != null or get_tree().paused, 15.0)


func _tap_tile(point: Vector3) -> void:
	await tap(_game.camera.unproject_position(point))
