extends "../stick/level.gd"
## Seeded ground with a default grid. A scene is laid out in metres along +x, and [member frame]
## turns and shifts it so that nothing lines up with the cells.

const RADIUS := 0.4
const SPEED := 4.0
## The side of the grid's default region.
const SIDE := 64.0
const MESH_CELL := 0.1

var random := RandomNumberGenerator.new()
var frame: Transform2D
## World units in a metre.
var unit: float
## How far the navigation mesh floats above the floor.
var mesh_height := 0.0


func _init(stage_seed: int, is_flat: bool):
	flat = is_flat
	unit = PIXELS if flat else 1.0
	random.seed = stage_seed
	frame = Transform2D(random.randf() * TAU, within(Rect2(-1, -1, 2, 2)))
	grid = AStarGridNode2D.new() if flat else AStarGrid.new()
	# Ticks run faster than real time here, so a search would otherwise take a varying number.
	grid.fixed_delivery_ticks = 1
	if flat:
		grid.position = to_world(-Vector2.ONE * SIDE / 2)
	add_child(grid)


func _ready():
	set_physics_process(false)


func within(area: Rect2) -> Vector2:
	return area.position + area.size * Vector2(random.randf(), random.randf())


func add_floor(size: Vector2) -> void:
	var shape := BoxShape3D.new()
	shape.size = to_world(size, 1.0)
	var body = shaped(StaticBody3D.new(), shape, frame.origin, -0.5)
	body.rotation.y = -frame.get_rotation()
	add_child(body)


## [param at] and [param angle] are in the frame. Returns the body.
func add_box(at: Vector2, size: Vector2, angle := 0.0) -> Node:
	_add(frame * at, size, frame.get_rotation() + angle)
	return get_child(-1)


## The distance to the nearest box.
func room_at(place: Vector2) -> float:
	var room := INF
	for solid in solids:
		var local: Vector2 = (place - solid.at).rotated(-solid.angle)
		room = minf(room, (local.abs() - solid.size / 2).maxf(0.0).length())
	return room


## Up to [param count] places in an area of the frame, clear of the boxes and of each other.
func scatter(count: int, area: Rect2, spacing := 2.5 * RADIUS) -> PackedVector2Array:
	var places := []
	for _try in count * 200:
		var place := frame * within(area)
		var is_apart := func(other): return other.distance_to(place) >= spacing
		if room_at(place) > 1.5 * RADIUS and places.all(is_apart):
			places.append(place)
			if places.size() == count:
				break
	return PackedVector2Array(places)


## The length of the grid's path for one body, or INF if there is none.
func solo_length(from: Vector2, to: Vector2) -> float:
	var query := GridQuery.new()
	query.agent_radius = RADIUS * unit
	var path = grid.find_path(to_world(from), to_world(to), query)
	return path.length / unit if path.status == GridPath.STATUS_FOUND else INF


func outlines() -> Array:
	return solids.map(func(solid): return Transform2D(solid.angle, solid.at) * _corners(solid.size))


## Gives the world's navigation map a mesh of the frame's [param size], around the boxes.
func add_mesh(size: Vector2) -> void:
	var ground := frame * _corners(size)
	var in_world := func(outline): return Array(outline).map(to_world)
	if flat:
		var source := NavigationMeshSourceGeometryData2D.new()
		source.add_traversable_outline(in_world.call(ground))
		for outline in outlines():
			source.add_obstruction_outline(in_world.call(outline))
		var polygon := NavigationPolygon.new()
		polygon.agent_radius = RADIUS * unit
		NavigationServer2D.bake_from_source_geometry_data(polygon, source)
		var region := NavigationRegion2D.new()
		region.navigation_polygon = polygon
		add_child(region)
	else:
		var source := NavigationMeshSourceGeometryData3D.new()
		var faces := [0, 1, 2, 0, 2, 3].map(func(corner): return to_world(ground[corner]))
		source.add_faces(faces, Transform3D.IDENTITY)
		for outline in outlines():
			source.add_projected_obstruction(in_world.call(outline), -1.0, 3.0, false)
		var mesh := NavigationMesh.new()
		mesh.cell_size = MESH_CELL
		mesh.agent_radius = RADIUS
		NavigationServer3D.bake_from_source_geometry_data(mesh, source)
		mesh_height = mesh.get_vertices()[0].y
		NavigationServer3D.map_set_cell_size(get_viewport().world_3d.navigation_map, MESH_CELL)
		var region := NavigationRegion3D.new()
		region.navigation_mesh = mesh
		add_child(region)


## The map takes up a new mesh on another thread.
func is_mesh_ready() -> bool:
	var server = NavigationServer2D if flat else NavigationServer3D
	var region = find_children("", "NavigationRegion" + ("2D" if flat else "3D"), false, false)[0]
	var map: RID = region.get_navigation_map()
	if server.map_get_iteration_id(map) == 0:
		return false
	return server.map_get_closest_point_owner(map, to_world(Vector2.ZERO)) == region.get_rid()


static func _corners(size: Vector2) -> PackedVector2Array:
	var half := size / 2
	return [-half, Vector2(half.x, -half.y), half, Vector2(-half.x, half.y)]
