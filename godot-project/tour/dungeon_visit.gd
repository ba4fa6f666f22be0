extends Visit
## Clears the dungeon with two thumbs, then starts again and loses on purpose.

const SHOOTING_RANGE := 190.0

var _hero: Hero
var _grid: AStarGridNode2D


func _play(game: Dungeon) -> void:
	_hero = game.hero
	_grid = game.get_node(^"AStarGridNode2D")
	if not check(await until_baked(_grid), "the grid bakes itself from the tiles"):
		return
	check(_grid.is_cell_solid(Vector2i(0, 5)), "wall tiles are solid")
	check(_grid.get_cell_terrain(Vector2i(2, 9)) == 2, "water tiles have their terrain")
	await _shoot_every_way()

	# The tour is a poor shot, and does not dodge.
	_hero.health = 1000
	for nest: Nest in get_tree().get_nodes_in_group(&"nests"):
		var title := nest.name
		var cell := _grid.world_to_cell(nest.position)
		var was_solid := _grid.is_cell_solid(cell)
		check(await _attack(nest) and was_solid, "two sticks at once hunt down %s" % title)
		if game.nests_left == 3:
			await wait(0.1)
			check(not _grid.is_cell_solid(cell), "its cell opens")
	check(get_tree().paused and game.nests_left == 0, "the game ends: " + hud.verdict.text)

	await press_button(JOY_BUTTON_A)
	await wait(0.1)
	game = get_tree().current_scene
	check(game.nests_left == 4, "A on the gamepad plays again")
	await until_baked(game.get_node(^"AStarGridNode2D"))
	_hero = game.hero
	await until(func() -> bool: return _hero.health < 5, 30.0)
	var bitten_at := _hero.position
	var is_near := func(slime: Slime) -> bool: return slime.position.distance_to(bitten_at) < 45.0
	check(get_tree().get_nodes_in_group(&"slimes").any(is_near), "a slime bites from close by")
	await wait(0.5)
	check(_hero.position.distance_to(bitten_at) > 20.0, "the bite knocks the hero back")
	await until(func() -> bool: return get_tree().paused, 60.0)
	check(game.hero.health == 0, "slimes find their way to a hero who stands still")


func _shoot_every_way() -> void:
	hold_key(KEY_J, true)
	check(await _is_shooting(Vector2.LEFT), "the J key shoots left")
	hold_key(KEY_J, false)
	hold_axis(JOY_AXIS_RIGHT_X, 1.0)
	check(await _is_shooting(Vector2.RIGHT), "the gamepad shoots right")
	hold_axis(JOY_AXIS_RIGHT_X, 0.0)
	var above := _hero.get_global_transform_with_canvas().origin + Vector2.UP * 150.0
	hold_mouse(above, true)
	check(await _is_shooting(Vector2.UP), "the mouse shoots where it points")
	hold_mouse(above, false)


func _is_shooting(direction: Vector2) -> bool:
	var flies := func(node: Node2D) -> bool:
		return node is Area2D and node.transform.x.dot(direction) > 0.9
	return await until(func() -> bool: return _hero.get_parent().get_children().any(flies), 0.5)


## Leans the left stick along a path to the nest, and aims the right one at it.
func _attack(nest: Nest) -> bool:
	var target := nest.position
	var query := GridQuery.new()
	query.agent_radius = 20.0
	for _glance: int in 400:
		if not is_instance_valid(nest) or get_tree().paused:
			break
		var points := _grid.find_path(_hero.position, target, query).points
		var is_close := points.size() <= 2 and _hero.position.distance_to(target) < SHOOTING_RANGE
		var push := Vector2.ZERO if is_close or points.size() < 2 else points[1] - points[0]
		tilt(0, _hero.move_stick, push.normalized())
		tilt(1, _hero.aim_stick, _hero.position.direction_to(target))
		await wait(0.1)
		tilt(0, _hero.move_stick, Vector2.ZERO)
		tilt(1, _hero.aim_stick, Vector2.ZERO)
	return not is_instance_valid(nest) or nest.is_queued_for_deletion()
