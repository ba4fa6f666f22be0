@tool
extends TestCase
## Any error or warning in the log fails it.

const NEEDS_DISPLAY := true
const TIME_LIMIT := 240


func test_each_scene_opens_and_stays():
	var paths := []
	for folder in DirAccess.get_directories_at("res://"):
		for file in DirAccess.get_files_at("res://" + folder):
			if file.ends_with(".tscn") and folder != "runner":
				paths.append("res://%s/%s" % [folder, file])
	check(paths.size() > 10, "the scenes are found")
	for game in load("res://tour/tour.gd").GAMES:
		check("res://%s/%s.tscn" % [game, game] in paths, game + " is among them")
	for path in paths:
		EditorInterface.open_scene_from_path(path)
		# Long enough for an effect that plays once to finish.
		await get_tree().create_timer(0.7).timeout
		var root := EditorInterface.get_edited_scene_root()
		check(is_instance_valid(root) and root.scene_file_path == path, path)
