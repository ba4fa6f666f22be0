extends TestCase

const CLASSES := ["TouchJoystick", "VirtualJoystick"]
const DEFAULTS := {
	"joystick_mode": 0,
	"visibility_mode": 0,
	"joystick_size": 100.0,
	"tip_size": 50.0,
	"deadzone_ratio": 0.0,
	"clampzone_ratio": 1.0,
	"initial_offset_ratio": Vector2(0.5, 0.5),
	"action_left": "ui_left",
	"action_right": "ui_right",
	"action_up": "ui_up",
	"action_down": "ui_down",
}


func _signature(member):
	var types = member.args.map(func(argument): return type_string(argument.type))
	return "%s(%s)" % [member.name, ", ".join(types)]


func _members(type):
	var members := ["extends " + ClassDB.get_parent_class(type)]
	for list in ClassDB.class_get_enum_list(type, true):
		for constant in ClassDB.class_get_enum_constants(type, list, true):
			var value := ClassDB.class_get_integer_constant(type, constant)
			members.append("enum %s.%s = %d" % [list, constant, value])
	for property in ClassDB.class_get_property_list(type, true):
		members.append("var %s: %s" % [property.name, type_string(property.type)])
	for member in ClassDB.class_get_signal_list(type, true):
		members.append("signal " + _signature(member))
	for member in ClassDB.class_get_method_list(type, true):
		members.append("func %s -> %s" % [_signature(member), type_string(member["return"].type)])
	return members


func test_both_have_every_member_of_the_built_in():
	var path := repo_dir.path_join("tests/godot/cases/stick/builtin_members.txt")
	var wanted := FileAccess.get_file_as_string(path).split("\n", false)
	check(wanted.size() > 40, "the list was read")
	for type in CLASSES:
		var members = _members(type)
		for member in wanted:
			check(member in members, "%s lacks %s" % [type, member])
		for property in DEFAULTS:
			var value = ClassDB.class_get_property_default_value(type, property)
			check_eq(value, DEFAULTS[property], property)


func test_theme_overrides_are_saved_with_the_scene():
	for type in CLASSES:
		var stick = ClassDB.instantiate(type)
		stick.add_theme_stylebox_override("pressed_tip", StyleBoxFlat.new())
		var scene := PackedScene.new()
		scene.pack(stick)
		add_child(stick)
		var loaded := scene.instantiate()
		add_child(loaded)
		check(loaded.has_theme_stylebox_override("pressed_tip"), type)
		check(not loaded.has_theme_stylebox_override("normal_tip"), type)
