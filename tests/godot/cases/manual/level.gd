extends RefCounted
## The small level that an example of the manual runs in.
##
## A script for a character body becomes the player, and one for a class of the addon becomes that
## node. Any other becomes the level. Exported nodes are filled in by their type.

const TERRAINS := ["ground", "mud", "water", "road"]

var root: Node
var host: Node
var grid: Node
var player: Node
var follower: Node
var stick: Control

var _is_flat: bool
var _parts := []


func _init(script: GDScript, is_flat: bool):
	_is_flat = is_flat
	var base := script.get_instance_base_type()
	var is_part := (
		base.begins_with("CharacterBody")
		or ClassDB.class_get_api_type(base) == ClassDB.API_EXTENSION
	)
	root = ClassDB.instantiate(_in_dimension("Node") if is_part else base)
	root.name = "Level"
	if is_flat:
		_build_2d()
	else:
		_build_3d()
	grid.terrain_names = TERRAINS
	_add("AnimationTree", {"tree_root": AnimationNodeBlendSpace1D.new()}, player)
	var corner := {"position": Vector2(20, 420), "size": Vector2(200, 200)}
	stick = _add("TouchJoystick", corner, _add("CanvasLayer"))

	host = _part(base) if is_part else root
	host.set_script(script)
	for property in script.get_script_property_list():
		if property.hint == PROPERTY_HINT_NODE_TYPE:
			host.set(property.name, _part(property.hint_string))


func _build_3d():
	var floor_box := {"size": Vector3(20, 1, 20), "position": Vector3(0, -0.5, 0)}
	var wall_box := {"size": Vector3(8, 2, 1), "position": Vector3(0, 1, 0)}
	_add("CSGBox3D", floor_box.merged({"name": "Floor", "use_collision": true}))
	_add("CSGBox3D", wall_box.merged({"name": "Wall", "use_collision": true}))
	_add("Camera3D", {"position": Vector3(0, 14, 12), "rotation_degrees": Vector3(-50, 0, 0)})
	grid = _add("AStarGrid")
	player = _add("CharacterBody3D", {"name": "Player", "position": Vector3(0, 1, 5)})
	_add("CollisionShape3D", {"shape": CapsuleShape3D.new()}, player)
	follower = _add("PathFollower", {}, player)


func _build_2d():
	var wall := _add("StaticBody2D", {"name": "Wall", "position": Vector2(500, 300)})
	var slab := RectangleShape2D.new()
	slab.size = Vector2(40, 300)
	_add("CollisionShape2D", {"shape": slab}, wall)
	_add("TileMapLayer", {"tile_set": TileSet.new()})
	_add("Camera2D", {"anchor_mode": Camera2D.ANCHOR_MODE_FIXED_TOP_LEFT})
	grid = _add("AStarGridNode2D")
	player = _add("CharacterBody2D", {"name": "Player", "position": Vector2(300, 300)})
	var disc := CircleShape2D.new()
	disc.radius = 16.0
	_add("CollisionShape2D", {"shape": disc}, player)
	follower = _add("PathFollower2D", {}, player)


## The level's node of a type, or else a new one that stands on open floor.
func _part(type: String) -> Node:
	var place := {"position": Vector2(100, 100) if _is_flat else Vector3(6, 0, 6)}
	if type == _in_dimension("Node"):
		return _add(_in_dimension("Marker"), place)
	for part in _parts:
		if part.is_class(type):
			return part
	if type == "GridObstacle":
		return _add(type, {}, _part(_in_dimension("AnimatableBody")))
	var node := _add(type, place if ClassDB.is_parent_class(type, _in_dimension("Node")) else {})
	if node.is_class(_in_dimension("CollisionObject")):
		var shape = RectangleShape2D.new() if _is_flat else BoxShape3D.new()
		_add(_in_dimension("CollisionShape"), {"shape": shape}, node)
	return node


func _add(type: String, properties := {}, parent: Node = root) -> Node:
	var node: Node = ClassDB.instantiate(type)
	node.name = type
	for property in properties:
		node.set(property, properties[property])
	parent.add_child(node)
	node.owner = root
	node.unique_name_in_owner = not type.begins_with("CollisionShape")
	_parts.append(node)
	return node


func _in_dimension(stem: String) -> String:
	return stem + ("2D" if _is_flat else "3D")
