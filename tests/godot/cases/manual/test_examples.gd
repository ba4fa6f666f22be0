extends TestCase
## Runs every GDScript block of the README and the manual, each in a level of its own.
## The runner fails the test on any error or warning, which names the page and the block's line.

const Hand := preload("../stick/hand.gd")
const Level := preload("level.gd")

const TIME_LIMIT := 240
const CLICK := Vector2(800, 250)
## Shows whether `_ready` gets past everything that it awaits.
const WATCHED_READY := """
func _ready() -> void:
	await _example_ready()
	remove_meta(&"in_ready")
"""


func before_each():
	get_window().size = Vector2i(1152, 648)


func test_every_example_runs():
	var pages := ["README.md"]
	for file in DirAccess.get_files_at(repo_dir.path_join("docs")):
		if file.ends_with(".md"):
			pages.append("docs/" + file)
	var count := 0
	for page in pages:
		for example in _examples(page):
			var level = await _start(example)
			if level:
				await _click(CLICK)
				await ticks(120)
				await _finish(level)
			count += 1
	check(count >= 10, "only %d examples were found" % count)


func test_getting_started_in_3d_does_what_it_says():
	var examples := _examples("docs/getting-started-3d.md")
	var level = await _start(examples[0])
	check_near(level.player.position, Vector3(0, 1, -6), 0.1, "round the wall")
	await _finish(level)

	level = await _start(examples[1])
	await _click(get_viewport().get_camera_3d().unproject_position(Vector3(6, 0, -4)))
	await wait_for(level.follower.finished)
	check_near(level.player.position, Vector3(6, 1, -4), 0.1, "where the click was")
	await _finish(level)


func test_getting_started_in_2d_does_what_it_says():
	var examples := _examples("docs/getting-started-2d.md")
	var level = await _start(examples[0])
	check_near(level.player.position, Vector2(700, 300), 1.0, "round the wall")
	await _finish(level)

	level = await _start(examples[1])
	await _click(CLICK)
	await wait_for(level.follower.finished)
	check_near(level.player.position, CLICK, 1.0, "where the click was")
	await _finish(level)


func test_blocks_are_found_in_lists_and_other_languages_are_not():
	var text := "```text\nno\n```\n\n1. Step\n   ```gdscript\n   extends Node\n   \tpass\n   ```\n"
	check_eq(_blocks(text), {6: "extends Node\n\tpass\n"})


func _examples(page: String) -> Array:
	var blocks := _blocks(FileAccess.get_file_as_string(repo_dir.path_join(page)))
	return blocks.keys().map(func(line): return ["%s:%d" % [page, line], blocks[line]])


## The source of each block, by the line of its opening fence.
func _blocks(markdown: String) -> Dictionary:
	var blocks := {}
	for found in RegEx.create_from_string("(?ms)^( *)```gdscript\\s*?\n(.*?)^ *```").search_all(
		markdown
	):
		var line := markdown.left(found.get_start()).count("\n") + 1
		blocks[line] = (
			("\n" + found.get_string(2)).replace("\n" + found.get_string(1), "\n").substr(1)
		)
	return blocks


## Returns the level once its grid is baked and the example's `_ready` has ended.
func _start(example: Array):
	var title: String = example[0]
	var source: String = example[1]
	var has_ready := source.contains("\nfunc _ready(")
	var script := GDScript.new()
	script.take_over_path("res://%s.gd" % title.replace(":", "_line_"))
	script.source_code = source.replace("\nfunc _ready(", "\nfunc _example_ready(")
	script.source_code += WATCHED_READY if has_ready else ""
	if not check_eq(script.reload(), OK, title + " compiles"):
		return null
	if not check(
		ClassDB.is_parent_class(script.get_instance_base_type(), "Node"), title + " extends a node"
	):
		return null

	var is_solid := RegEx.create_from_string("3D\\b|Vector3|\\b(AStarGrid|PathFollower)\\b")
	var level := Level.new(script, source.contains("2D") and not is_solid.search(source))
	level.grid.fixed_delivery_ticks = 1
	if has_ready:
		level.host.set_meta(&"in_ready", true)
	add_child(level.root)
	if not level.grid.is_baked():
		await wait_for(level.grid.baked)
	# By the clock, because a further bake runs on other threads.
	var is_past_ready := func(): return not level.host.has_meta(&"in_ready")
	await soon(is_past_ready, title + " gets to the end of _ready")
	return level


func _click(at: Vector2):
	await ticks(2)
	Hand.down(0, at)
	Hand.up(0, at)
	Hand.click(at, true)
	Hand.click(at, false)


func _finish(level):
	level.root.queue_free()
	await ticks(2)
