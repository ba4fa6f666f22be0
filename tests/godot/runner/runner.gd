@tool
extends Node
## Lists or runs the cases that `cargo xtask` asks for. The verdicts and the time limits are
## xtask's, because only it can read the log and outlive a hang.

const Cases := preload("cases.gd")


func _ready():
	# The editor opens the main scene by itself, and the plugin has a runner of its own.
	if is_part_of_edited_scene():
		return
	if not OS.has_environment("GRIDWALK_REQUEST"):
		print("Run this project with `cargo xtask test` or `cargo xtask bench`.")
		return
	var path := OS.get_environment("GRIDWALK_REQUEST")
	var request: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(path))
	for script_path in request.get("list", []):
		for case in Cases.of(script_path):
			TestCase.tell("case", case)
		TestCase.tell("listed", script_path)
	for case in request.get("run", []):
		await get_tree().process_frame
		TestCase.tell("begin", "")
		await _run(case)
		TestCase.tell("end", "")
	get_tree().quit()


func _run(case: Dictionary):
	for setting in case.settings:
		if ProjectSettings.get_setting(setting) != str_to_var(case.settings[setting]):
			TestCase.tell("fail", "the setting %s did not take effect" % setting)
	var orphans := Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
	var test: TestCase = load("res://" + case.script).new()
	test.config = case.config
	add_child(test)
	await test.before_each()
	await test.call(case.method)
	await test.after_each()
	if test.checks_made == 0:
		TestCase.tell("fail", "the test made no check")
	test.queue_free()
	get_tree().paused = false
	Engine.time_scale = 1.0
	await get_tree().process_frame
	await get_tree().process_frame
	orphans = Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT) - orphans
	# The editor keeps nodes of its own outside the tree.
	if orphans > 0 and not Engine.is_editor_hint():
		TestCase.tell("fail", "%d node(s) left outside the tree and never freed" % orphans)
