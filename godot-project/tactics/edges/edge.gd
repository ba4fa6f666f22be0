@tool
class_name Edge
extends Scenery
## Stands on the line between two cells, and faces one of them.

## Whether units may pass in the direction that it faces.
@export var is_one_way := false

var back: Vector2i
var front: Vector2i
