@tool
extends TestCase
## A new user's first minute in the editor, after unpacking the addon.

const NEEDS_DISPLAY := true
const HelpPage := preload("help_page.gd")
const SCENE := "res://first_scene.tscn"


func test_the_help_is_there_on_the_first_launch():
	await get_tree().create_timer(3.0).timeout
	check("Walks to" in await HelpPage.text_of(self, "PathFollower"))


func test_the_nodes_can_be_placed_saved_and_reopened():
	var level := Node3D.new()
	level.name = "Level"
	var types := ["AStarGrid", "PathFollower", "TouchJoystick"]
	for type in types:
		var node: Node = ClassDB.instantiate(type)
		node.name = type
		level.add_child(node)
		node.owner = level
	level.get_node("AStarGrid").cell_size = 0.75
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	check_eq(ResourceSaver.save(scene, SCENE), OK)

	EditorInterface.open_scene_from_path(SCENE)
	await frames(5)
	var opened := EditorInterface.get_edited_scene_root()
	for type in types:
		check_eq(opened.get_node(type).get_class(), type)
		EditorInterface.edit_node(opened.get_node(type))
		await frames(2)
	check_eq(opened.get_node("AStarGrid").cell_size, 0.75)
