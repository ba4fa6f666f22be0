@tool
extends RefCounted
## Reads a script's cases: each of its test methods under each of its configurations.

const PHYSICS_ENGINE := "physics/3d/physics_engine"
const THREAD_2D := "physics/2d/run_on_separate_thread"
const THREAD_3D := "physics/3d/run_on_separate_thread"
const BUILT_IN_CONFIGS := {
	"default": {},
	"godot_physics": {PHYSICS_ENGINE: "GodotPhysics3D"},
	"jolt": {PHYSICS_ENGINE: "Jolt Physics"},
	"threaded": {THREAD_2D: true, THREAD_3D: true},
	"threaded_jolt": {PHYSICS_ENGINE: "Jolt Physics", THREAD_2D: true, THREAD_3D: true},
}
const TEST_SECONDS := 60
const SUITE_SECONDS := 1800


static func of(path: String) -> Array:
	var script: GDScript = load("res://" + path)
	if script == null or not script.can_instantiate():
		TestCase.tell("fail", "the script does not load")
		return []
	if path.begins_with("editor/") and not script.is_tool():
		TestCase.tell("fail", "a test that runs in the editor needs @tool")
		return []
	var is_suite := path.begins_with("suites/")
	var methods := ["run"] if is_suite else _test_methods(script)
	if methods.is_empty():
		TestCase.tell("fail", "the script has no test_ method")
	var constants := _constants(script)
	var own_settings: Dictionary = constants.get("SETTINGS", {})
	var own_env: Dictionary = constants.get("ENV", {})
	var cases := []
	for config in _configs(constants):
		if not (config in BUILT_IN_CONFIGS or config in own_settings or config in own_env):
			TestCase.tell("fail", "the configuration %s is not defined" % config)
			continue
		var settings: Dictionary = own_settings.get(config, {})
		settings = settings.merged(BUILT_IN_CONFIGS.get(config, {}))
		var shared := {
			"script": path,
			"config": config,
			"settings": _as_text(settings, func(value): return var_to_str(value)),
			"env": _as_text(own_env.get(config, {}), func(value): return str(value)),
			"needs_display": constants.get("NEEDS_DISPLAY", false),
			"time_limit": constants.get("TIME_LIMIT", SUITE_SECONDS if is_suite else TEST_SECONDS),
		}
		for method in methods:
			cases.append(shared.merged({"method": method}))
	return cases


static func _test_methods(script: GDScript) -> Array:
	var methods := []
	for method in script.get_script_method_list():
		if method.name.begins_with("test_") and method.name not in methods:
			methods.append(method.name)
	return methods


static func _constants(script: GDScript) -> Dictionary:
	if script == null:
		return {}
	return script.get_script_constant_map().merged(_constants(script.get_base_script()))


static func _configs(constants: Dictionary) -> Array:
	var configs := []
	for source in ["CONFIGS", "SETTINGS", "ENV"]:
		for config in constants.get(source, []):
			if config not in configs:
				configs.append(config)
	return configs if configs else ["default"]


static func _as_text(values: Dictionary, to_text: Callable) -> Dictionary:
	var texts := {}
	for key in values:
		texts[key] = to_text.call(values[key])
	return texts
