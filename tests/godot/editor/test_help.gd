@tool
extends TestCase
## Every class has an icon, every member has help, and the inspector is fit for designers.

const TIME_LIMIT := 240
const Classes := preload("classes.gd")
const HelpPage := preload("../install/help_page.gd")
const MANIFEST := "res://addons/gridwalk/gridwalk.gdextension"
const NO_HELP := "There is currently no description"
## Past this many, a class's properties need groups.
const MOST_UNGROUPED := 8


func test_every_member_has_help():
	check("AStarGrid" in Classes.public() and "PathFollower2D" in Classes.public())
	for type in Classes.public():
		var page := await HelpPage.text_of(self, type)
		for gap in _gaps(type, page):
			check(false, "%s has no help for %s" % [type, gap])


func test_missing_help_is_noticed():
	var page := await HelpPage.text_of(self, "GridQuery")
	check_eq(_gaps("GridQuery", page), [])
	var taut := "Pulls the line taut, so that it turns only at corners, as near to them as the"
	taut += " radius allows."
	var constant := page.replace(taut, "")
	check_eq(_gaps("GridQuery", constant), ["SMOOTHING_LINE_OF_SIGHT"])
	check_eq(_gaps("GridQuery", page.replace("max_expansions", "")).front(), "max_expansions")
	# This build of the engine may have no help of its own, but these pages never do.
	var script := FileAccess.open("res://undocumented.gd", FileAccess.WRITE)
	script.store_string("class_name Undocumented\n## Documented.\n\nsignal rung\nvar pitch := 1\n")
	script.close()
	EditorInterface.get_script_editor().update_docs_from_script(load("res://undocumented.gd"))
	check_eq((await HelpPage.text_of(self, "Undocumented")).count(NO_HELP), 2)


func test_every_class_has_an_icon():
	var manifest := ConfigFile.new()
	manifest.load(MANIFEST)
	for type in Classes.public():
		var path: String = manifest.get_value("icons", type, "")
		if check(path.ends_with(".svg"), type + " has an icon"):
			var icon: Texture2D = load(MANIFEST.get_base_dir().path_join(path))
			check_eq(icon.get_size(), Vector2(16, 16) * EditorInterface.get_editor_scale(), type)


func test_the_inspector_has_groups_ranges_and_pickers():
	for type in Classes.public():
		var ungrouped := 0
		var is_grouped := false
		for property in ClassDB.class_get_property_list(type, true):
			is_grouped = is_grouped or property.usage & PROPERTY_USAGE_GROUP
			if not property.usage & PROPERTY_USAGE_EDITOR:
				continue
			var what := "%s.%s" % [type, property.name]
			ungrouped += 0 if is_grouped else 1
			if property.name.ends_with("_mask") or property.name.ends_with("_layers"):
				var pickers := range(PROPERTY_HINT_LAYERS_2D_RENDER, PROPERTY_HINT_FILE)
				var is_picker: bool = property.hint in pickers + [PROPERTY_HINT_LAYERS_AVOIDANCE]
				# The engine has no layers for storeys.
				if property.name == "storey_mask":
					is_picker = property.hint == PROPERTY_HINT_FLAGS
				check(is_picker, what + " has a layer picker")
			elif property.type in [TYPE_INT, TYPE_FLOAT]:
				check(property.hint != PROPERTY_HINT_NONE, what + " has a range or a list")
		check(ungrouped <= MOST_UNGROUPED, "%s has %d ungrouped properties" % [type, ungrouped])


## The members that a help page leaves out or says nothing of.
func _gaps(type: String, page: String) -> Array:
	var gaps := []
	var members := ClassDB.class_get_signal_list(type, true)
	var accessors := []
	for property in ClassDB.class_get_property_list(type, true):
		if property.type != TYPE_NIL:
			members.append(property)
			accessors.append(ClassDB.class_get_property_getter(type, property.name))
			accessors.append(ClassDB.class_get_property_setter(type, property.name))
	for member in members + ClassDB.class_get_method_list(type, true):
		if member.name not in page and StringName(member.name) not in accessors:
			gaps.append(member.name)
	var lines := Array(page.split("\n")).map(func(line): return line.strip_edges())
	lines = lines.filter(func(line): return line)
	for index in lines.size():
		if NO_HELP in lines[index]:
			gaps.append(" ".join(lines.slice(index - 1, index + 1)))
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		var at := lines.find_custom(func(line): return " %s = " % constant in " " + line)
		var next: String = lines[at + 1] if at + 1 < lines.size() else ""
		if at < 0 or not next.ends_with("."):
			gaps.append(constant)
	return gaps
