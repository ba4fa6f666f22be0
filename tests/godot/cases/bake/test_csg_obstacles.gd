extends "level.gd"
## Obstacles on the branches of a CSG tree, which have no collider of their own.

const CONFIGS := ["godot_physics", "jolt", "threaded_jolt"]

var tree: CSGCombiner3D


func before_each():
	tree = with(CSGCombiner3D.new(), {use_collision = true})
	add_child(tree)
	box(tree, Vector3(8, -0.5, 8), Vector3(16, 1, 16))


func box(parent: Node, at: Vector3, size := Vector3(1, 3, 1)) -> CSGBox3D:
	parent.add_child(with(CSGBox3D.new(), {position = at, size = size}))
	return parent.get_child(-1)


func test_a_branch_is_left_out_of_the_bake_and_followed():
	box(tree, Vector3(12.5, 1.5, 12.5))
	var group: CSGCombiner3D = with(CSGCombiner3D.new(), {position = Vector3(2, 0, 2)})
	tree.add_child(group)
	var door := box(group, Vector3(0.5, 1.5, 0.5))
	box(door, Vector3(1, 0, 0))
	var obstacle := GridObstacle.new()
	door.add_child(obstacle)
	var pillar := [Vector2i(12, 12)]
	var grid := await baked_3d(false)
	check_eq(blocked(grid), cells(Rect2i(2, 2, 2, 1)) + pillar)
	group.position.x += 4
	await settle(grid)
	check_eq(blocked(grid), cells(Rect2i(6, 2, 2, 1)) + pillar)
	for switch in [[obstacle, "enabled"], [group, "visible"]]:
		switch[0].set(switch[1], false)
		await settle(grid)
		check_eq(blocked(grid), pillar, switch[1])
		switch[0].set(switch[1], true)
	door.size.z = 3
	await settle(grid)
	check_eq(blocked(grid).size(), 5)


func test_a_baked_branch_can_become_an_obstacle_and_a_wall_again():
	var crate := box(tree, Vector3(2.5, 1.5, 2.5))
	var grid := await baked_3d(false)
	crate.add_child(GridObstacle.new())
	crate.position.x += 3
	await settle(grid)
	check_eq(blocked(grid), [Vector2i(5, 2)])
	check(not grid.is_walkable(Vector3(5.5, 3, 2.5)))
	crate.get_child(0).free()
	await settle(grid)
	check(grid.is_walkable(Vector3(5.5, 3, 2.5)), "baked in, with a floor on top")


func test_the_rest_of_the_tree_keeps_its_cuts_and_swept_polygons():
	box(tree, Vector3(12.5, 0, 2.5)).operation = CSGShape3D.OPERATION_SUBTRACTION
	var path: Path3D = with(Path3D.new(), {curve = Curve3D.new(), position = Vector3(2.2, 0, 9.5)})
	path.rotation.y = PI / 2
	path.curve.add_point(Vector3.ZERO)
	path.curve.add_point(Vector3(0, 0, 5.6))
	add_child(path)
	var outline := [Vector2(-0.3, 0), Vector2(-0.3, 3), Vector2(0.3, 3), Vector2(0.3, 0)]
	var fence: CSGPolygon3D = with(CSGPolygon3D.new(), {polygon = outline})
	tree.add_child(with(fence, {mode = CSGPolygon3D.MODE_PATH, path_node = path.get_path()}))
	var grid := await baked_3d(false)
	var whole := blocked(grid)
	check(Vector2i(12, 2) in whole and Vector2i(5, 9) in whole, str(whole))
	box(tree, Vector3(2.5, 1.5, 2.5)).add_child(with(GridObstacle.new(), {enabled = false}))
	grid.bake()
	await settle(grid)
	check_eq(blocked(grid), whole)


func test_a_cut_blocks_nothing_and_says_so():
	var pit := box(tree, Vector3(2.5, 0, 2.5))
	pit.operation = CSGShape3D.OPERATION_SUBTRACTION
	expect_warning("cuts into a CSG tree")
	pit.add_child(GridObstacle.new())
	check_eq(blocked(await baked_3d(false)), [Vector2i(2, 2)], "the pit is still baked")
