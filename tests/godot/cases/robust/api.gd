extends RefCounted
## The addon's public classes and their members, as ClassDB knows them.


static func classes() -> Array:
	var is_ours := func(type):
		var is_extension := ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
		return is_extension and not type.begins_with("Gridwalk")
	return Array(ClassDB.get_class_list()).filter(is_ours)


static func properties(type: String) -> Array:
	var listed := ClassDB.class_get_property_list(type, true)
	return listed.filter(func(property): return property.type != TYPE_NIL)


## One line for each thing that a game can depend on.
static func describe() -> Array:
	var lines := []
	for type in classes():
		lines.append("class %s extends %s" % [type, ClassDB.get_parent_class(type)])
		for constant in ClassDB.class_get_integer_constant_list(type, true):
			var value := ClassDB.class_get_integer_constant(type, constant)
			lines.append("%s.%s = %d" % [type, constant, value])
		for property in properties(type):
			# A scene leaves out what has its default, so a new default would change old scenes.
			var stored: bool = property.usage & PROPERTY_USAGE_STORAGE
			var default = ClassDB.class_get_property_default_value(type, property.name)
			var suffix := " = " + _literal(default) if stored else ""
			lines.append("%s.%s%s" % [type, _typed(property), suffix])
		for method in ClassDB.class_get_method_list(type, true):
			lines.append("%s.%s -> %s" % [type, _signature(method), _type_of(method["return"])])
		for announced in ClassDB.class_get_signal_list(type, true):
			lines.append("%s signal %s" % [type, _signature(announced)])
	lines.sort()
	return lines


static func _signature(method: Dictionary) -> String:
	var arguments: Array = method.args.map(_typed)
	for index in method.default_args.size():
		arguments[-1 - index] += " = " + _literal(method.default_args[-1 - index])
	return "%s(%s)" % [method.name, ", ".join(arguments)]


static func _typed(member: Dictionary) -> String:
	return "%s: %s" % [member.name, _type_of(member)]


static func _type_of(member: Dictionary) -> String:
	if member.type == TYPE_OBJECT and member["class_name"]:
		return member["class_name"]
	if member.type == TYPE_ARRAY and member.hint_string:
		return "Array[%s]" % member.hint_string
	return type_string(member.type)


## The same on every version of the engine.
static func _literal(value: Variant) -> String:
	return String.num(value, 4) if value is float else var_to_str(value).replace("\n", "")
