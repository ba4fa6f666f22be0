class_name BenchSuite
extends TestCase
## The base of every script in res://suites. Override `run()`; it may await.
## A missed target, a failed check or an error in the log fails the suite.

## True under `--quick`: take fewer samples.
var quick := OS.has_environment("GRIDWALK_QUICK")


func run():
	check(false, "the suite does not override run()")


static func median(values: Array) -> float:
	values.sort()
	return values[values.size() >> 1]


## Prints a figure that has no target.
func report(label: String, value: float, unit := "") -> void:
	checks_made += 1
	_print_figure(label, value, unit, "")


func at_least(label: String, value: float, target: float, unit := "") -> bool:
	return _judge(label, value, unit, "at least " + _rounded(target), value >= target)


func at_most(label: String, value: float, target: float, unit := "") -> bool:
	return _judge(label, value, unit, "at most " + _rounded(target), value <= target)


func _judge(label: String, value: float, unit: String, target: String, met: bool) -> bool:
	_print_figure(label, value, unit, "%-18s %s" % [target, "ok" if met else "MISS"])
	return check(met, "MISS %s: %s %s, target %s" % [label, _rounded(value), unit, target])


func _print_figure(label: String, value: float, unit: String, verdict: String) -> void:
	var name_shown := label if config == "default" else "%s [%s]" % [label, config]
	var line := "  %-60s %10s %-8s %s" % [name_shown, _rounded(value), unit, verdict]
	tell("figure", line.strip_edges(false))


static func _rounded(value: float) -> String:
	var decimals := 1 if absf(value) >= 100.0 else (2 if absf(value) >= 1.0 else 4)
	return String.num(value, decimals).trim_suffix(".0")
