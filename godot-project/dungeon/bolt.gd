extends Area2D
## Flies straight on until it meets a wall, a slime or a nest.

const SPEED := 720.0
const SPLAT := preload("res://dungeon/splat.tscn")


func _physics_process(delta: float) -> void:
	position += transform.x * SPEED * delta


func _on_body_entered(body: Node2D) -> void:
	if body.has_method(&"hit"):
		body.call(&"hit")
		var splat: CPUParticles2D = SPLAT.instantiate()
		splat.position = position
		splat.finished.connect(splat.queue_free)
		add_sibling(splat)
	queue_free()
