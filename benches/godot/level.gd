extends StaticBody3D
## A 3D level from an OBJ file, with the engine's navigation mesh for one agent.

const Level := preload("level.gd")
const RADIUS := 0.4
const HEIGHT := 2.0
const MESH_CELL := 0.1

var faces := PackedVector3Array()
var _map := RID()
var _region := RID()
var _mesh := NavigationMesh.new()


static func read(path: String) -> Level:
	var level := Level.new()
	level.name = path.get_file().get_basename()
	var corners := PackedVector3Array()
	for line in FileAccess.get_file_as_string(path).split("\n"):
		var words := line.strip_edges().replace("\t", " ").split(" ", false)
		if words.size() >= 4 and words[0] == "v":
			corners.append(Vector3(float(words[1]), float(words[2]), float(words[3])))
		elif words.size() >= 4 and words[0] == "f":
			# The format's faces run counter-clockwise, and the engine's clockwise.
			for last in range(3, words.size()):
				for word in [words[1], words[last], words[last - 1]]:
					level.faces.append(corners[int(word.get_slice("/", 0)) - 1])
	level.add_collider()
	return level


## One mesh of all of [member faces].
func add_collider() -> void:
	var collider := CollisionShape3D.new()
	collider.shape = ConcavePolygonShape3D.new()
	collider.shape.set_faces(faces)
	add_child(collider)


func _exit_tree():
	for rid in [_region, _map]:
		if rid.is_valid():
			NavigationServer3D.free_rid(rid)


## For the step and the slope of [param grid].
func bake_mesh(grid: AStarGrid):
	_mesh.cell_size = MESH_CELL
	_mesh.cell_height = MESH_CELL
	_mesh.agent_radius = RADIUS
	_mesh.agent_height = HEIGHT
	_mesh.agent_max_climb = grid.max_step
	_mesh.agent_max_slope = grid.max_slope
	var source := NavigationMeshSourceGeometryData3D.new()
	source.add_faces(faces, Transform3D.IDENTITY)
	NavigationServer3D.bake_from_source_geometry_data(_mesh, source)
	_map = NavigationServer3D.map_create()
	NavigationServer3D.map_set_cell_size(_map, MESH_CELL)
	NavigationServer3D.map_set_cell_height(_map, MESH_CELL)
	NavigationServer3D.map_set_use_edge_connections(_map, false)
	NavigationServer3D.map_set_active(_map, true)
	_region = NavigationServer3D.region_create()
	NavigationServer3D.region_set_map(_region, _map)
	NavigationServer3D.region_set_navigation_mesh(_region, _mesh)
	while NavigationServer3D.map_get_iteration_id(_map) == 0:
		await get_tree().physics_frame
	while not NavigationServer3D.map_get_closest_point_owner(_map, faces[0]).is_valid():
		await get_tree().physics_frame


func mesh_path(from: Vector3, to: Vector3) -> PackedVector3Array:
	var asked := NavigationPathQueryParameters3D.new()
	asked.map = _map
	asked.start_position = from
	asked.target_position = to
	asked.path_search_max_polygons = 0
	var result := NavigationPathQueryResult3D.new()
	NavigationServer3D.query_path(asked, result)
	return result.path


## The mesh's paths between seeded places, spread evenly over its area, that it connects.
func connected_paths(count: int, seed_number: int) -> Array[PackedVector3Array]:
	var random := RandomNumberGenerator.new()
	random.seed = seed_number
	var corners := _mesh.get_vertices()
	var triangles := []
	var areas := PackedFloat32Array()
	for index in _mesh.get_polygon_count():
		var polygon := _mesh.get_polygon(index)
		for last in range(2, polygon.size()):
			var first := corners[polygon[0]]
			var sides := [corners[polygon[last - 1]] - first, corners[polygon[last]] - first]
			triangles.append([first] + sides)
			areas.append(sides[0].cross(sides[1]).length())
	var somewhere := func():
		var triangle: Array = triangles[random.rand_weighted(areas)]
		var shares := Vector2(random.randf(), random.randf())
		shares = Vector2.ONE - shares if shares.x + shares.y > 1.0 else shares
		return _on_floor(triangle[0] + triangle[1] * shares.x + triangle[2] * shares.y)
	var paths: Array[PackedVector3Array] = []
	for _try in count * 200:
		var ends := [somewhere.call(), somewhere.call()]
		if ends[0].is_finite() and ends[1].is_finite() and ends[0].distance_to(ends[1]) > 2.0:
			var path := mesh_path(ends[0], ends[1])
			if path and path[0].distance_to(ends[0]) < 1 and path[-1].distance_to(ends[1]) < 1:
				var miss := (path[-1] - ends[1]) as Vector3
				if Vector2(miss.x, miss.z).length() < 0.25:
					path[0] = ends[0]
					path[-1] = ends[1]
					paths.append(path)
		if paths.size() == count:
			break
	return paths


## The mesh floats above the floor, and a game's points lie on it.
func _on_floor(point: Vector3) -> Vector3:
	var ray := PhysicsRayQueryParameters3D.create(point + Vector3.UP, point + Vector3.DOWN)
	return get_world_3d().direct_space_state.intersect_ray(ray).get("position", Vector3.INF)
