@tool
extends TestCase
## Installs the zip as AssetLib > Import does, in a project that has no addon yet.

const NEEDS_DISPLAY := true


func test_the_zip_installs_to_addons():
	check(not ClassDB.class_exists("AStarGrid"))
	var before := DirAccess.get_files_at("res://")
	var library := get_tree().root.find_children("*", "EditorAssetLibrary", true, false)[0]
	var picker := library.find_children("*", "EditorFileDialog", false, false)[0]
	picker.file_selected.emit(OS.get_environment("GRIDWALK_ZIP"))
	var installer := library.find_children("*", "EditorAssetInstaller", false, false)[0]
	# A download from the library ticks this box by itself, unless it is disabled.
	var boxes := installer.find_children("*", "CheckBox", true, false)
	var root_box: CheckBox = boxes.filter(func(box): return "root" in box.text)[0]
	check(root_box.disabled, "the installer finds no root folder to strip")
	# Finding an extension makes the editor reload its scripts, which would end this test.
	DirAccess.make_dir_absolute("res://addons")
	FileAccess.open("res://addons/.gdignore", FileAccess.WRITE).close()
	installer.get_ok_button().pressed.emit()
	check(FileAccess.file_exists("res://addons/gridwalk/gridwalk.gdextension"))
	check_eq(DirAccess.get_files_at("res://"), before, "nothing lands in the project's root")
