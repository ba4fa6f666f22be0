@tool
extends EditorPlugin
## Starts the runner inside the editor, once the editor has settled.

const SETTLING_FRAMES := 10

var _quiet_frames := 0


func _ready():
	if not OS.has_environment("GRIDWALK_REQUEST"):
		set_process(false)


## Not a coroutine: finding the extension makes the editor reload its scripts, which would end one.
func _process(_delta):
	var scanning := EditorInterface.get_resource_filesystem().is_scanning()
	_quiet_frames = 0 if scanning else _quiet_frames + 1
	if _quiet_frames == SETTLING_FRAMES:
		set_process(false)
		add_child(load("res://runner/runner.gd").new())
