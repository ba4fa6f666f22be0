@tool
extends TestCase
## Installs the zip as AssetLib > Import does, in a project that has no addon yet.

const NEEDS_DISPLAY := true
const TIME_LIMIT := 240


func test_the_zip_installs_to_addons():
	check(not ClassDB.class_exists("AStarGrid"))
	var library := get_tree().root.find_children("*", "EditorAssetLibrary", true, false)[0]
	var picker := library.find_children("*", "EditorFileDialog", false, false)[0]
	picker.file_selected.emit(OS.get_environment("GRIDWALK_ZIP"))
	var installer := library.find_children("*", "EditorAssetInstaller", false, false)[0]
	# A download from the library ticks this box by itself, unless it is disabled.
	var boxes := installer.find_children("*", "CheckBox", true, false)
	var root_box: CheckBox = boxes.filter(func(box): return "root" in box.text)[0]
	check(root_box.disabled, "the installer finds no root folder to strip")
	installer.get_ok_button().pressed.emit()
	var deadline := Time.get_ticks_msec() + 120_000
	while not ClassDB.class_exists("AStarGrid") and Time.get_ticks_msec() < deadline:
		await frames(1)
	check(ClassDB.class_exists("AStarGrid"), "the nodes are there with no restart")
	check(FileAccess.file_exists("res://addons/gridwalk/gridwalk.gdextension"))
	check_eq(Array(DirAccess.get_files_at("res://")), ["project.godot"], "nothing else is added")
	await get_tree().create_timer(3.0).timeout
