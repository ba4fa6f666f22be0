extends SceneTree
## Loads the files named on the command line, so that their errors reach the log.


func _initialize() -> void:
	for file: String in OS.get_cmdline_user_args():
		load("res://" + file)
	quit()
