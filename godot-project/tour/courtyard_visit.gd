extends Visit
## Takes every gem. The guards look the other way, except while their own chase is checked.

const GATE := Vector3(0.0, 0.0, 7.6)
const MUD := 2

var _game: Courtyard
var _player: Player
var _grid: AStarGrid
var _stick: Control
var _gaits_shown := {}
var _speeds_in_mud: Array[float] = []


func _physics_process(_delta: float) -> void:
	if is_instance_valid(_player) and _player.is_inside_tree():
		var tree := _player.follower.animation_tree
		var playback: AnimationNodeStateMachinePlayback = tree.get(&"parameters/playback")
		_gaits_shown[playback.get_current_node()] = true
		if (
			_grid.is_baked()
			and _grid.get_cell_terrain(_grid.world_to_cell(_player.position)) == MUD
		):
			_speeds_in_mud.append(_player.velocity.length())


func _play(game: Courtyard) -> void:
	_game = game
	_player = game.player
	_grid = game.get_node(^"AStarGrid")
	_stick = game.get_node(^"Controls/Stick")
	var guards := game.get_node(^"Guards").get_children()
	for guard: Guard in guards:
		guard.sight_range = 0.0
	if not check(await until_baked(_grid), "the grid bakes itself"):
		return
	await _steer_at_the_fountain()
	await _cross_the_mud()
	await _use_the_bridge()
	await _jump()
	await _get_caught(guards[0])
	for guard: Guard in guards:
		check(guard.posts_reached > 4, "%s has passed %d posts" % [guard.name, guard.posts_reached])
	check(_gaits_shown.has_all([&"idle", &"walk", &"run"]), "the figure idled, walked and ran")
	await _open_the_vault()
	check(game.gems_taken == 5 and get_tree().paused, "the game ends: " + hud.verdict.text)


func _steer_at_the_fountain() -> void:
	var is_past := func() -> bool: return _player.position.z < -2.5
	await click(hud.switch)
	_push_stick(Vector3.FORWARD)
	check(
		not await until(is_past, 2.5), "with assistance switched off, the fountain stops the player"
	)
	await press_key(KEY_Q)
	check(await until(is_past, 2.5), "Q switches it on, and the same push flows round")
	_push_stick(Vector3.ZERO)
	await wait(0.5)

	var before := _player.position
	hold_key(KEY_A, true)
	await wait(0.4)
	hold_key(KEY_A, false)
	check(_player.position.x < before.x - 0.5, "the A key walks left")
	await wait(0.4)
	before = _player.position
	hold_axis(JOY_AXIS_LEFT_X, 0.5)
	await wait(0.8)
	hold_axis(JOY_AXIS_LEFT_X, 0.0)
	check(_player.position.x > before.x + 0.5, "a half tilt of the gamepad strolls right")


func _cross_the_mud() -> void:
	await _walk_to(Vector3(0.0, 0.0, 3.0))
	await _walk_to(Vector3(-3.2, 0.0, 6.5))
	var has_arrived := await _walk_to(Vector3(-10.6, 0.0, 5.6))
	check(has_arrived and _speeds_in_mud.size() < 20, "a tap beyond the mud leads round it")
	await _walk_to(Vector3(-6.8, 0.0, 5.6))
	check(_game.gems_taken == 1, "a tap in the mud wades in for a gem")
	var is_wading := func(speed: float) -> bool: return absf(speed - 2.0) < 0.1
	check(_speeds_in_mud.filter(is_wading).size() > 20, "the mud's cost slows the player")


func _use_the_bridge() -> void:
	await _walk_to(Vector3(-3.0, 0.0, -3.0))
	_push_stick(Vector3.FORWARD)
	await until(func() -> bool: return _player.position.z < -7.0, 3.0)
	_push_stick(Vector3.ZERO)
	check(_game.gems_taken == 2 and _player.position.y < 0.5, "a gem lies under the bridge")
	var is_up := await _walk_to(Vector3(-1.5, 2.4, -7.25))
	check(is_up and _game.gems_taken == 3, "a tap on the bridge climbs the stairs to the next")


func _jump() -> void:
	var is_across := await _walk_to(Vector3(10.4, 2.4, -7.6))
	check(is_across and _game.gems_taken == 4, "a tap on the lookout takes the jump link")
	_push_stick(Vector3.LEFT)
	await until(func() -> bool: return _player.position.x < 3.0, 4.0)
	_push_stick(Vector3.ZERO)
	check(_player.position.x < 3.0 and _player.position.y > 2.0, "the stick jumps back by the pad")


func _get_caught(guard: Guard) -> void:
	await _walk_to(Vector3(-8.5, 2.4, -5.0))
	await _walk_to(Vector3(-4.5, 0.0, -0.5))
	guard.sight_range = 5.0
	check(await until(func() -> bool: return guard.is_chasing, 20.0), "a guard sees the player")
	await until(_player.is_down, 10.0)
	var struck_at := _player.position
	var reach := guard.position.distance_to(struck_at)
	check(reach > 1.0 and reach < 1.4, "it strikes from a spear's length: %.2f m" % reach)
	await wait(0.3)
	var is_thrown := _player.position.y > 0.2 and _player.position.distance_to(struck_at) > 0.6
	check(is_thrown and guard.velocity.length() < 0.1, "it stands, and the blow throws the player")
	await until(func() -> bool: return _game.times_caught > 0, 2.0)
	guard.sight_range = 0.0
	check(_player.position.distance_to(GATE) < 0.5, "it catches the player, who starts again")


func _open_the_vault() -> void:
	var gem := Vector3(10.5, 0.0, -1.8)
	var crate: Crate = _game.get_node(^"Crate")
	var home := crate.position
	check(not _grid.is_reachable(GATE, gem), "the door shuts the vault")
	check(not _grid.is_walkable(home), "the crate blocks its cells")
	await _walk_to(home + Vector3.LEFT * 1.5)
	_push_stick(Vector3.RIGHT)
	await until(func() -> bool: return crate.position.x > 8.0, 6.0)
	_push_stick(Vector3.ZERO)
	await wait(1.5)
	check(_grid.is_walkable(home), "the stick pushes the crate, and its cells go with it")
	check(_grid.is_reachable(GATE, gem), "the crate on the plate opens the door")
	await _walk_to(gem)


## Taps a place once the camera has settled. Returns whether the player gets there.
func _walk_to(point: Vector3) -> bool:
	await wait(0.8)
	await tap(_game.camera.unproject_position(point))
	await until(func() -> bool: return get_tree().paused or not _player.follower.has_order(), 30.0)
	if get_tree().paused or _player.position.distance_to(point) < 0.6:
		return true
	return check(false, "a tap at %v led to %v" % [point, _player.position])


func _push_stick(direction: Vector3) -> void:
	var on_screen := direction.rotated(Vector3.UP, -_game.camera.global_rotation.y)
	tilt(0, _stick, Vector2(on_screen.x, on_screen.z))
