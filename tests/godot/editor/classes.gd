@tool
extends RefCounted


## The addon's classes that users see.
static func public() -> Array:
	var is_ours := func(type):
		var apis := [ClassDB.API_EXTENSION, ClassDB.API_EDITOR_EXTENSION]
		return ClassDB.class_get_api_type(type) in apis and not type.begins_with("Gridwalk")
	return Array(ClassDB.get_class_list()).filter(is_ours)
