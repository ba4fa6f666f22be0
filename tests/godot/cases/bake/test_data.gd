extends "level.gd"
## Saving and loading.


func from_bytes(bytes: PackedByteArray) -> GridData:
	return with(GridData.new(), {bytes = bytes})


func test_a_saved_scene_starts_without_baking():
	var crate: Node = wall(Rect2(3, 4, 2, 1))
	var grid := await baked_3d()
	grid.set_cell_solid(Vector2i(9, 9))
	with(grid, {terrain_names = ["grass", "mud"], terrain_costs = {"mud": 4}, max_step = 0.5})
	await wait_for(grid.baked)
	grid.data = grid.save_data(GridData.PART_CELLS | GridData.PART_EDITS)
	var want := blocked(grid)
	var scene := PackedScene.new()
	scene.pack(grid)
	crate.free()
	for path in ["user://saved_grid.tscn", "user://saved_grid.scn"]:
		check_eq(ResourceSaver.save(scene, path), OK)
		var loaded: AStarGrid = load(path).instantiate()
		add_child(loaded)
		check(loaded.is_baked() and not loaded.is_baking())
		check_eq(blocked(loaded), want)
		check_eq(loaded.get_terrain_cost(loaded.find_terrain("mud")), 4.0)
		await wait_for(loaded.baked)
		loaded.bake()
		await wait_for(loaded.baked)
		check_eq(blocked(loaded), [Vector2i(9, 9)], "saved edits survive a rebake")


func test_cells_saved_for_another_region_are_baked_again():
	var grid := await baked_3d()
	var stale: AStarGrid = with(AStarGrid.new(), {data = grid.save_data()})
	check_eq([stale.region, stale.cell_size], [grid.region, grid.cell_size])
	stale.region = Rect2i(0, 0, 20, 20)
	expect_warning("another region")
	add_child(stale)
	await wait_for(stale.baked)
	check_eq(blocked(stale).size(), 400 - 256)


func test_a_running_game_saves_and_restores_its_edits():
	var grid := await baked_2d()
	grid.set_cell_solid(Vector2i(1, 1))
	grid.set_cell_terrain(Vector2i(2, 2), 7)
	grid.set_terrain_cost(7, 3.0)
	var saved := from_bytes(grid.save_data(GridData.PART_EDITS | GridData.PART_COSTS).bytes)
	check_eq(saved.get_parts(), GridData.PART_EDITS | GridData.PART_COSTS)
	grid.clear_cell_edits()
	grid.set_cell_solid(Vector2i(5, 5))
	grid.set_terrain_cost(8, 2.0)
	check(grid.load_data(saved))
	check_eq(blocked(grid), [Vector2i(1, 1)])
	check_eq([7, 8].map(grid.get_terrain_cost), [3.0, 1.0])

	var fresh: AStarGridNode2D = with(grid_2d(), {data = saved})
	await wait_for(fresh.baked)
	check_eq(fresh.get_cell_terrain(Vector2i(2, 2)), 7, "edits alone wait for the bake")


func test_the_version_1_fixture_loads():
	var grid := grid_3d()
	grid.data = from_bytes(FileAccess.get_file_as_bytes(repo_dir + "/tests/fixtures/grid_v1.bin"))
	await settle(grid)
	check_eq([grid.region, grid.cell_size], [Rect2i(-2, 5, 70, 3), 0.5])
	check_eq(grid.cell_to_world(Vector2i(8, 5)), Vector3(4.25, 1, 2.75))
	check_eq(grid.get_cell_terrain(Vector2i(30, 7), 1), 9)
	check("no exact walls" in "\n".join(grid.get_setup_warnings()), "a rebake is offered")


func test_bad_data_leaves_the_grid_as_it_was():
	wall(Rect2(3, 4, 1, 1))
	var grid := await baked_3d()
	var good := grid.save_data()
	grid.data = good
	var flipped := good.bytes.duplicate()
	flipped[-5] ^= 1
	var newer := good.bytes.duplicate()
	newer[4] = 2
	var huge := good.bytes.duplicate()
	huge.encode_u32(8, 0xFFFFFFFF)
	var cases := {
		"truncated": good.bytes.slice(0, -1),
		"damaged": flipped,
		"update the addon": newer,
		"too large": huge,
		"not Gridwalk data": "hello".to_utf8_buffer(),
		"same class": (await baked_2d()).save_data().bytes,
	}
	for error in cases:
		expect_error(error, 2)
		grid.data = from_bytes(cases[error])
		check(not grid.load_data(from_bytes(cases[error])))
		check_eq([grid.data, grid.save_data().bytes], [good, good.bytes], error)
	expect_error("not null")
	check(not grid.load_data(null))
	expect_error("parts")
	check_eq(grid.save_data(64), null)


func test_cells_from_a_script_outrank_a_waiting_bake_and_can_be_resized():
	var grid := grid_2d()
	grid.load_cells(Rect2i(0, 0, 2, 2), [1, 0, 1, 1])
	await settle(grid)
	grid.region = Rect2i(1, 0, 3, 3)
	check_eq(blocked(grid), [Vector2i(1, 0)])
	var saved := grid.save_data()
	grid.clear()
	check(not grid.is_baked())
	grid.load_data(saved)
	check_eq(blocked(grid), [Vector2i(1, 0)])
