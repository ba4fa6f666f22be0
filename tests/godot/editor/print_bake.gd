extends SceneTree
## Bakes a scene as a game would, with no saved data, and prints what it got.

const Levels := preload("levels.gd")


func _initialize():
	var level: Node = load(OS.get_cmdline_user_args()[0]).instantiate()
	var grid := level.get_node("Grid")
	grid.clear()
	root.add_child(level)
	await grid.baked
	print("bake %d %s" % [Levels.cells(grid).hash(), grid.get_bake_info()])
	quit()
