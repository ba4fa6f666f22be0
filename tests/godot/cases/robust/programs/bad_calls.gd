extends "program.gd"

const Hand := preload("../../stick/hand.gd")


func outside_the_tree():
	await _each_method("outside the tree", func(is_3d): return Level.new(is_3d))


func before_the_bake():
	var prepare := func(is_3d):
		var level := Level.new(is_3d)
		level.grid.bake_on_ready = false
		root.add_child(level)
		return level
	await _each_method("before the bake", prepare)


func during_a_bake():
	var prepare := func(is_3d):
		var level := await running_level(is_3d)
		level.grid.bake()
		await process_frame
		return level
	await _each_method("during a bake", prepare)


func while_walking():
	await _each_method("while walking", running_level)


func on_a_board():
	await _each_method("on a board", running_level.bind("make_board"))


func while_streaming():
	await _each_method("while streaming", running_level.bind("make_streamed"))


## Whatever a call did accept must not bring the game down later either.
func _each_method(moment: String, prepare: Callable) -> void:
	for is_3d in [true, false]:
		for type in classes_of(is_3d):
			for method in Calls.methods(type):
				if method.name.begins_with("get_") and method.args.is_empty():
					continue
				var level: Level = await prepare.call(is_3d)
				Calls.call_well(level, level.objects[type], method, moment)
				Calls.call_badly(level, level.objects[type], method, moment)
				printerr("@later ", type, ".", method.name, " ", moment)
				if not level.is_inside_tree():
					root.add_child(level)
				level.follower.move_to(level.at(6.5, 12.5))
				await ticks(6)
				_read_everything(level, type, "after " + method.name)
				level.free()
			var untouched: Level = await prepare.call(is_3d)
			_read_everything(untouched, type, moment)
			untouched.free()


func _read_everything(level: Level, type: String, moment: String) -> void:
	for method in Calls.methods(type):
		if method.name.begins_with("get_") and method.args.is_empty():
			level.objects[type].call(method.name)
	printerr("@read ", type, " ", moment)


func in_each_handler():
	for is_3d in [true, false]:
		var types := classes_of(is_3d)
		for type in types:
			for announced in ClassDB.class_get_signal_list(type, true):
				# Nobody jumps in 2D.
				if not is_3d and announced.name.begins_with("jump_"):
					continue
				var level := Level.new(is_3d)
				var moment := "in a handler of %s.%s" % [type, announced.name]
				var handled := []
				var handler := func(_a = null, _b = null, _c = null):
					handled.append(true)
					_call_everything(level, types, moment, true)
				level.objects[type].connect(announced.name, handler, CONNECT_ONE_SHOT)
				await _cause_signal(level, announced.name, handled)
				if handled.is_empty():
					push_error("never called " + moment)
				printerr("@later ", moment)
				await ticks(6)
				level.free()


func _call_everything(level: Level, types: Array, moment: String, badly: bool) -> void:
	for type in types:
		for method in Calls.methods(type):
			Calls.call_well(level, level.objects[type], method, moment)
			if badly and not method.name.begins_with("set_"):
				Calls.call_badly(level, level.objects[type], method, moment)


func _cause_signal(level: Level, signal_name: String, handled: Array) -> void:
	root.add_child(level)
	level.provoke(signal_name)
	level.grid.inspect_level()
	level.follower.move_to_storey(level.at(14.5, 3.5), int(signal_name == "storey_changed"))
	for stick in [level.objects.TouchJoystick, level.objects.VirtualJoystick]:
		stick.haptics_enabled = true
		stick.deadzone_ratio = 0.3
		await process_frame
		var middle: Vector2 = root.get_final_transform() * stick.get_global_rect().get_center()
		for moves in [[], [40, 0, 40]]:
			Hand.down(0, middle)
			moves.map(func(offset): Hand.drag(0, middle + Vector2(offset, 0)))
			Hand.up(0, middle + Vector2(40 if moves else 0, 0))
	var deadline := Time.get_ticks_msec() + 20_000
	var refreshed := false
	while handled.is_empty() and Time.get_ticks_msec() < deadline:
		if level.grid.is_baked() and not refreshed:
			refreshed = true
			level.grid.refresh_region(type_convert(null, TYPE_AABB if level.is_3d else TYPE_RECT2))
		await physics_frame
		# Ticks run far faster than in a game, and a ferry would leave before it is baked.
		OS.delay_msec(4 if level.grid.is_baking() else 0)


func from_another_thread():
	for is_3d in [true, false]:
		for in_tree in [true, false]:
			var level: Level = await running_level(is_3d) if in_tree else Level.new(is_3d)
			var types := classes_of(is_3d)
			var thread := Thread.new()
			thread.start(_call_everything.bind(level, types, "from a thread", false))
			while thread.is_alive():
				await physics_frame
			thread.wait_to_finish()
			printerr("@later calls from a thread")
			await ticks(6)
			level.free()
