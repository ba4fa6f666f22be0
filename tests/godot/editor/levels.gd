@tool
extends RefCounted
## Small levels for the editor's tests, built from each kind of collider.

const TILE := 32


static func add(parent: Node, type: String, name: String, properties := {}) -> Node:
	var node: Node = ClassDB.instantiate(type)
	node.name = name
	for property in properties:
		node.set(property, properties[property])
	parent.add_child(node)
	node.owner = parent.owner if parent.owner else parent
	return node


## A floor from -6 to 6 with a CSG wall, a GridMap pillar, a crate and a deck at height 2.5.
static func solid() -> Node3D:
	var level := Node3D.new()
	level.name = "Level"
	add(level, "AStarGrid", "Grid", {"region": Rect2i(-12, -12, 24, 24)})
	_box(level, "Floor", Vector3(0, -0.5, 0), Vector3(12, 1, 12))
	_box(level, "Wall", Vector3(0, 0.5, -2), Vector3(1, 1, 8))
	_box(level, "Deck", Vector3(-4, 2.4, -4), Vector3(4, 0.2, 4))
	var crate := add(level, "StaticBody3D", "Crate", {"position": Vector3(3.5, 0.5, -3.5)})
	add(crate, "CollisionShape3D", "Shape", {"shape": BoxShape3D.new()})
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, BoxMesh.new())
	library.set_item_shapes(0, [BoxShape3D.new(), Transform3D()])
	var map := add(level, "GridMap", "Map", {"mesh_library": library, "cell_size": Vector3.ONE})
	map.set_cell_item(Vector3i(4, 0, 0), 0)
	return level


## 14 x 10 tiles with a wall of tiles down column 6, and a crate.
static func flat() -> Node2D:
	var level := Node2D.new()
	level.name = "Level"
	var layer := add(level, "TileMapLayer", "Map", {"tile_set": _tiles()})
	for y in 10:
		for x in 14:
			layer.set_cell(Vector2i(x, y), 0, Vector2i(1 if x == 6 and y < 7 else 0, 0))
	add(level, "AStarGridNode2D", "Grid", {"region": Rect2i(0, 0, 28, 20)})
	var crate := add(level, "StaticBody2D", "Crate", {"position": Vector2(336, 80)})
	add(crate, "CollisionShape2D", "Shape", {"shape": RectangleShape2D.new()})
	return level


## The terrain and height of every floor of every cell.
static func cells(grid: Node) -> Array:
	var found := []
	for y in range(grid.region.position.y, grid.region.end.y):
		for x in range(grid.region.position.x, grid.region.end.x):
			var cell := Vector2i(x, y)
			for storey in grid.get_floor_count(cell):
				found.append(
					[grid.get_cell_terrain(cell, storey), grid.cell_to_world(cell, storey)]
				)
	return found


static func _box(level: Node, name: String, position: Vector3, size: Vector3) -> void:
	add(level, "CSGBox3D", name, {"position": position, "size": size, "use_collision": true})


static func _tiles() -> TileSet:
	var image := Image.create_empty(TILE * 2, TILE, false, Image.FORMAT_RGB8)
	image.fill(Color(0.3, 0.33, 0.3))
	image.fill_rect(Rect2i(TILE, 0, TILE, TILE), Color(0.6, 0.6, 0.65))
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(image)
	source.texture_region_size = Vector2i(TILE, TILE)
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i(TILE, TILE)
	tiles.add_physics_layer()
	tiles.add_source(source, 0)
	source.create_tile(Vector2i(0, 0))
	source.create_tile(Vector2i(1, 0))
	var wall := source.get_tile_data(Vector2i(1, 0), 0)
	var half := TILE / 2.0
	var corners := [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]
	wall.add_collision_polygon(0)
	wall.set_collision_polygon_points(0, 0, corners.map(func(corner): return corner * half))
	return tiles
