extends Area2D
## Flies straight on until it meets a wall, a slime or a nest.

const SPEED := 720.0
const SPLAT := preload("res://dungeon/splat.tscn")


func _physics_process(delta: float) -> void:
	position += transform.x * SPEED * delta


func _on_body_entered(body: Node2D) -> void:
	if body.has_method(&"hit"):
		body.call(&"hit")
		var splat: Node2D = SPLAT.instantiate()
		splat.position = position
		add_sibling(splat)
	queue_free()
