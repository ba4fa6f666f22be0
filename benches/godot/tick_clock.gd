extends Node
## Times Gridwalk's share of each physics tick. That runs in the second round of deferred calls,
## so this reads the clock in the first round and the third.

## In microseconds.
var times: Array[int] = []


func _physics_process(_delta: float) -> void:
	_start.call_deferred()


func _start() -> void:
	_wait.call_deferred(Time.get_ticks_usec())


func _wait(started: int) -> void:
	_stop.call_deferred(started)


func _stop(started: int) -> void:
	times.append(Time.get_ticks_usec() - started)
