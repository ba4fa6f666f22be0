class_name Gem
extends Area3D
## Flies off when the player touches it.

signal taken


func _on_body_entered(_player: Node3D) -> void:
	set_deferred(&"monitoring", false)
	var tween := create_tween().set_pause_mode(Tween.TWEEN_PAUSE_PROCESS)
	tween.tween_property(self, ^"position:y", position.y + 2.0, 0.25)
	tween.tween_callback(queue_free)
	taken.emit()
