extends "../follow/follow_case.gd"
## What a crowd puts on the screen, seen from above.

const SETTINGS := {"2d": {}, "3d": {}}
const NEEDS_DISPLAY := true
const SIDE := 20
const PIXELS := 32

var view := SubViewport.new()
var crowd: Node


func before_each():
	view.size = Vector2i.ONE * SIDE * PIXELS
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(view)
	build_open(SIDE, view)
	crowd = GridCrowd2D.new() if is_2d() else GridCrowd.new()
	crowd.multimesh = MultiMesh.new()
	crowd.multimesh.mesh = QuadMesh.new() if is_2d() else PlaneMesh.new()
	crowd.multimesh.mesh.size = Vector2.ONE * 0.5 * metre()
	crowd.position = point(-70, 3)
	view.add_child(crowd)
	if is_2d():
		return
	crowd.material_override = StandardMaterial3D.new()
	crowd.material_override.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	crowd.material_override.vertex_color_use_as_albedo = true
	var camera := Camera3D.new()
	camera.set_orthogonal(SIDE, 1, 50)
	camera.position = Vector3(SIDE / 2.0, 20, SIDE / 2.0)
	camera.rotation.x = -PI / 2
	view.add_child(camera)


func _seen(x: float, z: float) -> Color:
	await frames(2)
	await RenderingServer.frame_post_draw
	return view.get_texture().get_image().get_pixelv(Vector2i(Vector2(x, z) * PIXELS))


func test_instances_are_where_the_agents_are_and_go_with_them():
	var empty := await _seen(5, 5)
	var ids: PackedInt32Array = crowd.add_agents([point(5, 5), point(9, 5)])
	check_eq(await _seen(5, 5), Color.WHITE)
	crowd.set_agent_color([ids[1]], Color.RED)
	crowd.set_agent_radius([ids[1]], metre())
	crowd.remove_agents([ids[0]])
	check_eq([await _seen(5, 5), await _seen(9.7, 5)], [empty, Color.RED])
	crowd.move_to([ids[1]], point(9, 15))
	await wait_for(crowd.finished, 30.0)
	check_eq([await _seen(9, 5), await _seen(9, 15)], [empty, Color.RED])


func test_an_instance_faces_its_way_and_carries_its_speed():
	var ids: PackedInt32Array = crowd.add_agents([point(5, 2)])
	crowd.move_to(ids, point(5, 18))
	await ticks(40)
	await frames(2)
	var index: int = crowd.get_instance_indices(ids)[0]
	var front = (
		crowd.multimesh.get_instance_transform_2d(index).x
		if is_2d()
		else -crowd.multimesh.get_instance_transform(index).basis.z
	)
	check_near(front * metre(), point(0, 1), 0.01 * metre())
	check_near(crowd.multimesh.get_instance_custom_data(index).r, crowd.speed, 0.02 * metre())


func test_the_grid_s_debug_drawing_shows_goals():
	grid.debug_draw = true
	crowd.speed = 0.0
	var plain := await _seen(15, 15)
	crowd.move_to(crowd.add_agents([point(2, 2)]), point(15, 15))
	await ticks(3)
	check(await _seen(15, 15) != plain)
