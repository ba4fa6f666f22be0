@tool
extends "editor_case.gd"
## Every node, placed in a scene.

const Classes := preload("classes.gd")


func test_each_3d_node_is_placed_saved_and_reopened():
	await open(Levels.solid())
	await _place_all("3D", "PathFollower", Vector3(2, 3, 2))


func test_each_2d_node_is_placed_saved_and_reopened():
	await open(Levels.flat())
	await _place_all("2D", "PathFollower2D", Vector2(50, 50))


func test_the_editor_rests_while_nothing_changes():
	await open(Levels.solid())
	await press("Probe")
	await get_tree().create_timer(1.0).timeout
	var before := Engine.get_frames_drawn()
	await frames(60)
	check(Engine.get_frames_drawn() - before < 15, "%d" % (Engine.get_frames_drawn() - before))


func _place_all(dimension: String, follower_type: String, place: Variant):
	var body := Levels.add(level, "CharacterBody" + dimension, "Body", {"position": place})
	var parents := {follower_type: body, "GridObstacle": level.get_node("Crate")}
	var other := "Node2D" if dimension == "3D" else "Node3D"
	for type in Classes.public():
		var is_twin: bool = type.begins_with("PathFollower") and type != follower_type
		if ClassDB.is_parent_class(type, "Node") and not ClassDB.is_parent_class(type, other):
			if not is_twin:
				await select(Levels.add(parents.get(type, level), type, type))
	body.get_node(follower_type).move_to(place * 2)
	await select(grid)
	await press("Probe")
	await press("Paint")
	await ticks(20)
	check_eq(body.position, place, "followers do not move, or fall, in the editor")

	var tree := level.get_tree_string()
	await settle()
	var cells := Levels.cells(grid)
	await reopen()
	check_eq(level.get_tree_string(), tree)
	check_eq(Levels.cells(grid), cells)
	var saved := FileAccess.get_file_as_string(scene_path)
	for preview in ["ArrayMesh", "MeshInstance", "Shader", "GridwalkPlugin", "[connection"]:
		check(preview not in saved, preview + " is not in the scene")
