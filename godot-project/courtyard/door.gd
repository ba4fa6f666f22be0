class_name Door
extends AnimatableBody3D
## Sinks into the ground. Its GridObstacle opens the doorway on the grid with no call from here.

const SUNK_HEIGHT := -2.0


func open() -> void:
	var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(self, ^"position:y", SUNK_HEIGHT, 0.8)
