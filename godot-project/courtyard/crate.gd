class_name Crate
extends RigidBody3D
## Slides when pushed. Its GridObstacle keeps the cells under it blocked wherever it goes.

const SPEED := 2.5


func push(direction: Vector3) -> void:
	linear_velocity = direction.normalized() * SPEED
