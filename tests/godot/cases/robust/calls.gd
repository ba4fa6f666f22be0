extends RefCounted
## Makes calls on a level's objects, and writes each to the log ahead of any error that it causes.

const Api := preload("api.gd")
const Level := preload("level.gd")

const BAD_NUMBERS := [NAN, INF, -INF, -1.0, 0.0, 1e-30, 1e30, 1e300]
const BAD_INTEGERS := [
	-1, -2, 0, 256, 1 << 31, 1 << 40, 0x7fffffffffffffff, -0x7fffffffffffffff - 1
]
const FAR := 0x7fffffff


## Every method of a class. A property's setter and getter are among them.
static func methods(type: String) -> Array:
	return ClassDB.class_get_method_list(type, true)


## Calls [param method] with sound arguments.
static func call_well(level: Level, target: Object, method: Dictionary, moment: String) -> void:
	_call(level, target, method, _sound_arguments(level, target, method), -1, moment)


## Calls [param method] with each bad value for each argument in turn.
static func call_badly(level: Level, target: Object, method: Dictionary, moment: String) -> void:
	for index in method.args.size():
		for value in _bad(method.args[index]):
			var arguments := _sound_arguments(level, target, method)
			arguments[index] = value
			_call(level, target, method, arguments, index, moment)
			if (
				method.args[index].type == TYPE_OBJECT
				and is_instance_valid(value)
				and value is Node
			):
				value.free()


static func _call(
	level: Level, target: Object, method: Dictionary, arguments: Array, bad: int, moment: String
) -> void:
	var on_main_thread := OS.get_thread_caller_id() == OS.get_main_thread_id()
	var before := _state(level, target) if on_main_thread else ""
	var names := [method.name.trim_prefix("set_"), method.args[bad].name] if bad >= 0 else []
	var shown := arguments.map(_shown)
	var label := "%s.%s(%s) %s" % [target.get_class(), method.name, shown, moment]
	printerr("@call ", JSON.stringify([label.left(300), names]))
	target.callv(method.name, arguments)
	printerr("@kept" if not on_main_thread or before == _state(level, target) else "@changed")


## Printing a node is itself refused on another thread.
static func _shown(argument: Variant) -> Variant:
	if typeof(argument) == TYPE_ARRAY:
		return argument.map(_shown)
	return argument.get_class() if is_instance_valid(argument) else argument


## What a refused call must leave as it was.
static func _state(level: Level, target: Object) -> String:
	var values := Api.properties(target.get_class()).map(func(each): return target.get(each.name))
	var cells := [Vector2i(1, 1), Vector2i(10, 1)].map(level.grid.get_cell_terrain)
	return str(values, cells, level.grid.get_terrain_cost(1), level.follower.has_order())


static func _sound_arguments(level: Level, target: Object, method: Dictionary) -> Array:
	var property: String = method.name.trim_prefix("set_")
	if method.args.size() == 1 and property != method.name and property in target:
		if OS.get_thread_caller_id() == OS.get_main_thread_id():
			return [target.get(property)]
		var default = ClassDB.class_get_property_default_value(target.get_class(), property)
		return [type_convert(default, method.args[0].type)]
	if method.name == "remove_agents":
		return [PackedInt32Array()]
	var arguments: Array = method.args.map(_sound.bind(level))
	arguments.resize(arguments.size() - method.default_args.size())
	return arguments + method.default_args


static func _sound(argument: Dictionary, level: Level) -> Variant:
	var terrains := PackedByteArray()
	terrains.resize(256)
	terrains.fill(1)
	var by_type := {
		TYPE_BOOL: true,
		TYPE_INT: 1,
		TYPE_FLOAT: 2.0,
		TYPE_STRING: "mud",
		TYPE_STRING_NAME: &"ui_left",
		TYPE_VECTOR2: Vector2(0.6, 0.8) if argument.name == "stick" else Vector2(200, 200),
		TYPE_VECTOR3: Vector3(6.5, 0, 6.5),
		TYPE_VECTOR2I: Vector2i(2, 1) if argument.name == "neighbour" else Vector2i(1, 1),
		TYPE_RECT2I: Rect2i(0, 0, 16, 16),
		TYPE_RECT2: Rect2(0, 0, 99, 99),
		TYPE_AABB: AABB(Vector3.ZERO, Vector3.ONE * 3),
		TYPE_ARRAY: [Vector2i(3, 3) if argument.name == "cells" else level.follower],
		TYPE_COLOR: Color.RED,
		TYPE_PACKED_BYTE_ARRAY: terrains,
		TYPE_PACKED_INT32_ARRAY: level.agents,
		TYPE_PACKED_VECTOR2_ARRAY: PackedVector2Array([Vector2(50, 50), Vector2(99, 200)]),
		TYPE_PACKED_VECTOR3_ARRAY: PackedVector3Array([Vector3(1, 0, 1), Vector3(3, 0, 7)]),
	}
	if argument.type != TYPE_OBJECT:
		return by_type[argument.type]
	var link = level.objects["GridLink3D" if level.is_3d else "GridLink2D"]
	return level.objects.get(argument["class_name"], link)


static func _bad(argument: Dictionary) -> Array:
	var flat := BAD_NUMBERS.map(func(number): return Vector2(number, number))
	var solid := BAD_NUMBERS.map(func(number): return Vector3(number, 0, 1))
	solid += BAD_NUMBERS.map(func(number): return Vector3(1, number, 1))
	var by_type := {
		TYPE_BOOL: [false, true],
		TYPE_INT: BAD_INTEGERS,
		TYPE_FLOAT: BAD_NUMBERS,
		TYPE_STRING: ["", "no/such thing"],
		TYPE_STRING_NAME: [&"", &"no/such thing"],
		TYPE_VECTOR2: flat,
		TYPE_VECTOR3: solid,
		TYPE_RID: [RID(), rid_from_int64(12345)],
		TYPE_VECTOR2I: [Vector2i.MIN, Vector2i.MAX, Vector2i(-1, 16)],
		TYPE_RECT2I:
		[
			Rect2i(),
			Rect2i(0, 0, -16, -16),
			Rect2i(0, 0, FAR, FAR),
			Rect2i(FAR, FAR, 16, 16),
			Rect2i(-FAR, -FAR, 16, 16),
			Rect2i(0, 0, 15_000, 15_000),
		],
		TYPE_RECT2: flat.map(func(each): return Rect2(-each, each * 2)),
		TYPE_AABB: solid.map(func(each): return AABB(-each, each * 2)),
		TYPE_ARRAY: [[], [null], [1, "a"], [[]], [RefCounted.new()], [Vector2i.MIN, Vector2i.MAX]],
		TYPE_DICTIONARY: [{null: null}, {0: 1}, {1: -1}, {1: NAN}, {999: 2}, {"no such": []}],
		TYPE_PACKED_BYTE_ARRAY: [PackedByteArray(), PackedByteArray([255, 0, 7])],
		TYPE_COLOR: [Color(NAN, INF, -1, 9)],
		TYPE_PACKED_INT32_ARRAY: [[], [-1, 5], [FAR, -FAR], [7, 7]].map(_packed),
		TYPE_PACKED_STRING_ARRAY:
		[PackedStringArray(["", "a", "a"]), PackedStringArray(range(300))],
		TYPE_PACKED_VECTOR2_ARRAY: [PackedVector2Array(), PackedVector2Array([Vector2.ONE])],
		TYPE_PACKED_VECTOR3_ARRAY: [PackedVector3Array(), PackedVector3Array([Vector3.ONE])],
	}
	by_type[TYPE_PACKED_VECTOR2_ARRAY] += flat.map(
		func(one): return PackedVector2Array([one, -one])
	)
	by_type[TYPE_PACKED_VECTOR3_ARRAY] += solid.map(
		func(one): return PackedVector3Array([one, -one])
	)
	if argument.type != TYPE_OBJECT:
		return by_type[argument.type]
	# Null, a blank one outside the tree that is freed after the call, and one freed before it.
	var type: String = argument["class_name"]
	var objects := [null]
	if ClassDB.can_instantiate(type):
		objects.append(ClassDB.instantiate(type))
		if ClassDB.is_parent_class(type, "Node"):
			objects.append(ClassDB.instantiate(type))
			objects[-1].free()
	return objects


static func _packed(ids: Array) -> PackedInt32Array:
	return PackedInt32Array(ids)
