@tool
extends TestCase
## Which library Godot's own exporter takes from the .gdextension. It needs no SDK to choose.

const BIN := "res://addons/gridwalk/bin/"
const ANDROID := {
	"arm64-v8a": "android/libgridwalk.arm64.so",
	"armeabi-v7a": "android/libgridwalk.arm32.so",
	"x86_64": "android/libgridwalk.x86_64.so",
}
const IOS := "ios/gridwalk.xcframework"


## Asks for the libraries while an export is under way, as the platforms' exporters do.
class Spy:
	extends EditorExportPlugin

	var libraries := []

	func _get_name():
		return "Spy"

	func _export_begin(_features, debug, _path, _flags):
		var saved := get_export_platform().save_pack(get_export_preset(), debug, "user://spy.pck")
		libraries = saved.so_files.map(func(file): return file.path.trim_prefix(BIN))


func test_each_android_processor_gets_its_own_library():
	for abi in ANDROID:
		var options := {"architectures/arm64-v8a": false}
		options["architectures/" + abi] = true
		for debug in [false, true]:
			check_eq(_libraries("Android", options, debug), [ANDROID[abi]], abi)


func test_ios_gets_the_framework():
	for debug in [false, true]:
		check_eq(_libraries("iOS", {}, debug), [IOS])


func test_the_samples_presets_get_a_library_for_each_processor():
	var presets := ConfigFile.new()
	check_eq(presets.load(repo_dir.path_join("godot-project/export_presets.cfg")), OK)
	var systems := []
	for section in presets.get_sections():
		var system: String = presets.get_value(section, "platform", "")
		if system not in ["Android", "iOS"]:
			continue
		systems.append(system)
		var options := {}
		for option in presets.get_section_keys(section + ".options"):
			options[option] = presets.get_value(section + ".options", option)
		var wanted := [IOS] if system == "iOS" else []
		for abi in ANDROID.keys() + ["x86"]:
			if options.get("architectures/" + abi):
				wanted.append(ANDROID.get(abi, "no library for " + abi))
		wanted.sort()
		check_eq(_libraries(system, options), wanted, section)
	check("Android" in systems and "iOS" in systems, "the sample has both presets")


func test_desktops_get_one_library_each():
	var arm64 := {"binary_format/architecture": "arm64"}
	check_eq(_libraries("LinuxBSD", {}), ["linux/libgridwalk.x86_64.so"])
	check_eq(_libraries("LinuxBSD", arm64), ["linux/libgridwalk.arm64.so"])
	check_eq(_libraries("Windows", {}), ["windows/gridwalk.x86_64.dll"])
	check_eq(_libraries("MacOS", {}), ["macos/gridwalk.framework"])


func _libraries(system: String, options: Dictionary, debug := false) -> Array:
	var exporter: EditorExportPlatform = ClassDB.instantiate(
		"EditorExportPlatform" + system.replace("iOS", "IOS")
	)
	var preset := exporter.create_preset()
	for option in options:
		preset.set(option, options[option])
	var plugin := EditorPlugin.new()
	var spy := Spy.new()
	plugin.add_export_plugin(spy)
	check_eq(exporter.export_pack(preset, debug, "user://game.pck"), OK)
	plugin.remove_export_plugin(spy)
	plugin.free()
	spy.libraries.sort()
	return spy.libraries
