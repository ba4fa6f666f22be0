class_name Island
extends StaticBody3D
## A block that stands in the sea. Its origin is the middle of its top.

const SEA_LEVEL := -2.0
const PAVING := preload("res://shared/materials/paving.tres")


func shape(size: Vector2, is_paved: bool) -> void:
	var height := position.y - SEA_LEVEL
	var box := BoxShape3D.new()
	box.size = Vector3(size.x, height, size.y)
	var collider: CollisionShape3D = $Shape
	collider.shape = box
	collider.position.y = -height / 2.0
	($Shape/Cliff as Node3D).scale = box.size - Vector3(0.1, 0.1, 0.1)
	var top: MeshInstance3D = $Top
	top.scale = Vector3(size.x, 1.0, size.y)
	if is_paved:
		top.material_override = PAVING
	var foam: Node3D = $Foam
	foam.scale = top.scale + Vector3(0.4, 0.0, 0.4)
	foam.position.y = -height
	($Foam/Shallows as Node3D).scale = (top.scale + Vector3(1.4, 0.0, 1.4)) / foam.scale
