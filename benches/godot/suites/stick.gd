extends BenchSuite
## Seeded thumbs cross seeded rooms, with assisted steering and with plain move_and_slide.
## A plot of the first runs is written to user://.

const Level := preload("stick/level.gd")
const Plot := preload("stick/plot.gd")
const Runner := preload("stick/runner.gd")

const ENV := {"flat": {}}
const CONFIGS := ["flat", "godot_physics", "jolt"]
const TIME_LIMIT := 600
const TICKS := 900
const THUMBS := 10


func run():
	var runs := {}
	for kind in ["blind", "aimed"]:
		runs[kind] = {"assisted": [], "plain": []}
	var plot := Plot.new()
	var costs := []
	for level_seed in 3 if quick else 10:
		var level := Level.new(level_seed, config == "flat")
		add_child(level)
		await wait_for(level.grid.baked)
		var runners := []
		for kind in runs:
			for thumb in THUMBS:
				for way in runs[kind]:
					var runner := Runner.new(level, level_seed * THUMBS + thumb, kind, way)
					runs[kind][way].append(runner)
					runners.append(runner)
		await ticks(5)
		for tick in TICKS:
			for runner in runners:
				runner.tick()
			await ticks(1)
		if level_seed < 2:
			plot.add(level, runners.filter(func(r): return r.kind == runs.keys()[level_seed]))
		costs.append(await _time_a_tick(level, runners))
		level.free()
	for kind in runs:
		_judge_runs(kind + " thumb", runs[kind].assisted, runs[kind].plain)
	_judge_costs(costs)
	plot.save("user://steering-%s.svg" % config)


func _judge_runs(label, assisted, plain):
	var total := func(runners, key): return runners.reduce(func(sum, r): return sum + r.get(key), 0)
	var share := func(runners): return 100.0 * total.call(runners, "arrivals") / runners.size()
	report(label + ": runs of each kind", assisted.size())
	report(label + ": reach the far side, plain", share.call(plain), "%")
	at_least(label + ": reach the far side, assisted", share.call(assisted), 95, "%")
	var stalls := [total.call(plain, "stalls"), total.call(assisted, "stalls")]
	report(label + ": stalled ticks, plain", stalls[0])
	report(label + ": stalled ticks, assisted", stalls[1])
	at_least(label + ": fewer stalled ticks", stalls[0] / maxf(stalls[1], 1), 10, "x")
	at_most(label + ": left-right oscillations, assisted", total.call(assisted, "dithers"), 0)


func _judge_costs(costs):
	var mean := func(key):
		return costs.reduce(func(sum, cost): return sum + cost[key], 0.0) / costs.size()
	report("one move_and_slide, plain runs", mean.call("plain"), "µs")
	report("one move_and_slide, along the assisted tracks", mean.call("free"), "µs")
	report("one follower tick, steering included", mean.call("steered"), "µs")
	var steering = mean.call("steered") - mean.call("resting")
	report("one steering tick", steering, "µs")
	check(mean.call("steered") > 0.2, "the stopwatch spans the followers' tick")
	at_most("steering tick / plain move_and_slide", steering / mean.call("plain"), 0.5, "x")


## Replays the assisted runs in DRIVE_MANUAL, where followers move nothing, and times their whole
## tick: once with the recorded stick and once with it at rest.
func _time_a_tick(level, runners):
	var assisted = runners.filter(func(runner): return runner.follower)
	var plain = runners.filter(func(runner): return not runner.follower)
	var length = assisted.map(func(runner): return runner.track.size()).min() - 1
	var costs := {"resting": 0.0, "steered": 0.0, "plain": 0.0, "free": 0.0}
	for runner in assisted:
		runner.follower.drive_mode = runner.follower.DRIVE_MANUAL
	for way in ["resting", "steered"]:
		for tick in length:
			for runner in assisted:
				runner.replay(tick, way == "steered")
			await level.tick_timed
			costs[way] += level.tick_usec
			await ticks(1)
	for index in assisted.size():
		costs.free += assisted[index].time_sliding(length)
		costs.plain += plain[index].time_sliding(length)
	for way in costs:
		costs[way] /= length * assisted.size()
	return costs
