extends Node
## With `-- --tour` on the command line, plays every game with input events, checks what happens
## and quits. `-- --tour crowd` plays only the games named. Otherwise it does nothing.

const GAMES: Array[String] = ["courtyard", "dungeon", "crowd", "tactics", "endless"]


func _ready() -> void:
	if "--tour" in OS.get_cmdline_user_args():
		process_mode = Node.PROCESS_MODE_ALWAYS
		_play_all()


func _play_all() -> void:
	seed(1)
	get_window().size = get_window().content_scale_size
	await get_tree().process_frame
	var named := GAMES.filter(func(game: String) -> bool: return game in OS.get_cmdline_user_args())
	var passed := 0
	var failed := 0
	for game: String in GAMES if named.is_empty() else named:
		print(game.capitalize())
		var visit: Visit = (load("res://tour/%s_visit.gd" % game) as GDScript).new()
		add_child(visit)
		await visit.run(game.capitalize())
		passed += visit.passed
		failed += visit.failed
		visit.queue_free()
	print("Tour: %d passed, %d failed" % [passed, failed])
	get_tree().quit(0 if failed == 0 else 1)
