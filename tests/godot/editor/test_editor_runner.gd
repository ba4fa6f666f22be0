@tool
extends TestCase


func test_runs_inside_the_editor():
	await ticks(2)
	check(Engine.is_editor_hint())
	check(EditorInterface.get_base_control().is_inside_tree())
