extends BenchSuite
## How groups move on seeded scenes, beside NavigationAgent with avoidance. A metre is 32 px in 2D.
## The tracks of each scene are written to user://motion-SCENE-CONFIG.png.
##
## GRIDWALK_SCENES picks scenes, as in "squad,horde". GRIDWALK_SEED moves on to other seeds.

const Plot := preload("motion/plot.gd")
const Scene := preload("motion/scene.gd")
const Trial := preload("motion/trial.gd")
const Walker := preload("motion/walker.gd")

const SETTINGS := {"flat": {"navigation/2d/warnings/navmesh_edge_merge_errors": false}}
const CONFIGS := ["flat", "jolt"]
const TIME_LIMIT := 900
const SEEDS := 3
## "No movement" allows for rounding in the physics engine.
const STILL_MM := 1.0
## Physics parts two bodies that touch by its safe margin, which is 2.5 mm in 2D.
const TOUCHED_MM := 10.0
## A rate of reversals is taken over at least this long, or one turn in a short walk would miss.
const LEAST_SECONDS := 4.0

var _kind: String
var _ours: Array[Trial]
var _theirs: Array[Trial]


func run():
	var kinds := Array(OS.get_environment("GRIDWALK_SCENES").split(",", false))
	for kind in kinds if kinds else Scene.KINDS:
		if check(kind in Scene.KINDS, "there is no scene %s; choose from %s" % [kind, Scene.KINDS]):
			_kind = kind
			await _measure()


func _measure():
	var grid_class := "AStarGridNode2D" if config == "flat" else "AStarGrid"
	var formation := -1
	if _kind in Scene.FORMATIONS:
		var constant := "FORMATION_" + _kind.to_upper()
		if not check(ClassDB.class_has_integer_constant(grid_class, constant), "no " + constant):
			return
		formation = ClassDB.class_get_integer_constant(grid_class, constant)
	_ours = []
	_theirs = []
	var plot := Plot.new()
	var scenes := []
	var first := OS.get_environment("GRIDWALK_SEED").to_int()
	for index in 1 if quick else SEEDS:
		var scene := Scene.new(_kind, first + index, config == "flat", 0.5 if quick else 1.0)
		scenes.append(scene)
		check_eq(scene.starts.size(), scene.members, _kind + ": members placed")
		add_child(scene)
		await wait_for(scene.grid.baked)
		scene.add_mesh(Scene.SIZE)
		await soon(scene.is_mesh_ready, "the navigation map has the mesh")
		_ours.append(await _play(scene, false, scene.goals, formation))
		_theirs.append(await _play(scene, true, _ours[-1].goals, -1))
		plot.add(scene, [_ours[-1], _theirs[-1]])
		remove_child(scene)
	if scenes[0].goals:
		_judge_orders(scenes[0].is_open_ground())
	else:
		_judge_chase()
	_judge_calm()
	check_eq(plot.save("user://motion-%s-%s.png" % [_kind, config]), OK, "saving the plot")
	for scene in scenes:
		scene.free()


func _play(scene: Scene, is_peer: bool, goals: PackedVector2Array, formation: int) -> Trial:
	var trial := Trial.new(scene, is_peer)
	await ticks(5)
	if formation >= 0:
		trial.send_in_formation(formation)
	else:
		trial.send_to(goals)
	await trial.play()
	check(INF not in trial.solo_lengths, _kind + ": every member has a way to its goal")
	trial.clear()
	return trial


func _judge_orders(is_open_ground: bool) -> void:
	var detours := _each(func(trial, at): return trial.walkers[at].walked / trial.solo_lengths[at])
	var judge := at_most if is_open_ground else Callable()
	_figure("walked over solo path, mean", detours.map(_mean), "x", judge, 1.1)
	_figure("walked over solo path, worst", detours.map(_worst), "x", judge, 1.3)
	_figure("arrived", _ended([PathFollower.RESULT_ARRIVED]).map(_percent), "%", at_least, 99)
	var false_arrivals := _each(func(trial, at): return trial.walkers[at] in trial.false_arrivals)
	_figure("false arrivals", false_arrivals.map(_sum), "", at_most, 0)
	var gave_up := _ended([PathFollower.RESULT_STUCK, PathFollower.RESULT_UNREACHABLE])
	_figure("stuck where a way exists", gave_up.map(_sum), "", at_most, 0)
	_figure("orders not ended in time", _of_trials("unfinished").map(_sum), "", at_most, 0)
	_figure("time to settle, mean", _of_trials("settling_seconds").map(_mean), "s")
	if _kind in Scene.FORMATIONS:
		var in_slot := func(trial, at):
			return trial.walkers[at].place.distance_to(trial.goals[at]) <= Scene.RADIUS
		_figure("within a radius of the slot", _each(in_slot).map(_percent), "%", at_least, 100)


func _judge_chase() -> void:
	var ended := _each(func(trial, at): return trial.walkers[at].result != Walker.NO_RESULT)
	_figure("endless chases that ended", ended.map(_sum), "", at_most, 0)
	var share := func(counts): return 100.0 * _mean(counts) / _ours[0].walkers.size()
	_figure("in the pack round the target", _of_trials("in_pack").map(share), "%")
	check(_ours.all(func(trial): return trial.in_pack > 0), _kind + ": the target is reached")
	if _kind == "horde":
		var moved := _of_trials("player_moved").map(_worst_mm)
		_figure("the standing player was moved", moved, "mm", at_most, TOUCHED_MM)


func _judge_calm() -> void:
	for phase in 2:
		var rate := func(trial, at):
			var walker: Walker = trial.walkers[at]
			return walker.reversals[phase] / maxf(walker.seconds[phase], LEAST_SECONDS)
		var label: String = "reversals %s, " % ["walking", "packed"][phase]
		_figure(label + "mean", _each(rate).map(_mean), "/s")
		_figure(label + "worst", _each(rate).map(_worst), "/s", _under, 0.5)
	var late := _of_trials("late_movement").map(_worst_mm)
	_figure("movement 5 s after settling", late, "mm", at_most, STILL_MM)


## [param pair] is our value and the peer's. Only ours is judged.
func _figure(text: String, pair: Array, unit: String, judge := Callable(), target := 0.0) -> void:
	var label := "%s: %s" % [_kind, text]
	if judge.is_valid():
		judge.call(label, pair[0], target, unit)
	else:
		report(label, pair[0], unit)
	report("    NavigationAgent", pair[1], unit)


func _under(label: String, value: float, target: float, unit: String) -> void:
	_judge(label, value, unit, "under " + _rounded(target), value < target)


## For our side and for the peer's, [param measure] of each trial and index of a member.
func _each(measure: Callable) -> Array:
	var pair := [[], []]
	for side in 2:
		for trial in [_ours, _theirs][side]:
			for index in trial.walkers.size():
				pair[side].append(float(measure.call(trial, index)))
	return pair


func _ended(results: Array) -> Array:
	return _each(func(trial, at): return trial.walkers[at].result in results)


func _of_trials(key: String) -> Array:
	return [_ours, _theirs].map(func(trials): return trials.map(func(trial): return trial.get(key)))


func _sum(values: Array) -> float:
	return values.reduce(func(sum, value): return sum + value, 0.0)


func _mean(values: Array) -> float:
	return _sum(values) / values.size()


func _percent(values: Array) -> float:
	return 100.0 * _mean(values)


func _worst(values: Array) -> float:
	return values.max()


func _worst_mm(values: Array) -> float:
	return 1000.0 * values.max()
