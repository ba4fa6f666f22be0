class_name Trail
extends MultiMeshInstance3D
## Draws a path as a row of dots.

const SPACING := 0.34
const LIFT := Vector3(0.0, 0.1, 0.0)


func show_path(points: PackedVector3Array) -> void:
	# Counting from the goal keeps the dots still while the start moves.
	var dots := PackedVector3Array()
	var along := 0.0
	for index: int in range(points.size() - 1, 0, -1):
		var length := points[index].distance_to(points[index - 1])
		while along < length:
			dots.append(points[index].move_toward(points[index - 1], along))
			along += SPACING
		along -= length
	multimesh.instance_count = dots.size()
	for index: int in dots.size():
		multimesh.set_instance_transform(index, Transform3D(Basis.IDENTITY, dots[index] + LIFT))
