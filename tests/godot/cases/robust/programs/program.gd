extends SceneTree
## A game that a test starts, to read its log. Its argument names the method to run.

const Api := preload("../api.gd")
const Calls := preload("../calls.gd")
const Level := preload("../level.gd")


func _initialize() -> void:
	await process_frame
	await call(OS.get_cmdline_user_args()[0])
	printerr("@finished")
	quit()


func ticks(count: int) -> void:
	for _tick in count:
		await physics_frame


## A level whose grid is baked and whose follower is walking.
func running_level(is_3d: bool, set_up := "") -> Level:
	var level := Level.new(is_3d)
	if set_up:
		level.call(set_up)
	root.add_child(level)
	await level.grid.baked
	level.follower.move_to(level.at(14.5, 3.5))
	await ticks(3)
	return level


## The classes that a level has an object of. Fails if the two kinds of level miss one.
func classes_of(is_3d: bool) -> Array:
	var levels := [Level.new(is_3d), Level.new(not is_3d)]
	for type in Api.classes():
		if not levels.any(func(level): return level.objects.has(type)):
			push_error("level.gd has no " + type)
	var types: Array = Api.classes().filter(func(type): return type in levels[0].objects)
	levels.map(func(level): level.free())
	return types
