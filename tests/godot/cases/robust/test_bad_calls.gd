extends "program_case.gd"
## Every registered method and property, with bad values and at bad times.

const TIME_LIMIT := 300
## What a refusal may blame when the moment is wrong, and not an argument.
const MOMENTS := ["the grid must", "thread", "tree", "RESULT_CANCELLED", "data"]


func test_outside_the_tree():
	_judge("outside_the_tree")


func test_before_the_bake():
	_judge("before_the_bake")


func test_during_a_bake():
	_judge("during_a_bake")


func test_while_walking():
	_judge("while_walking")


func test_on_a_board():
	_judge("on_a_board")


func test_while_streaming():
	_judge("while_streaming")


func test_in_each_signal_handler():
	_judge("in_each_handler")


func test_from_another_thread():
	_judge("from_another_thread")


## A call may cause one error of ours, which names the argument, and must then change nothing.
func _judge(method: String) -> void:
	var calls := 0
	var label := "the start"
	var names := []
	var errors := []
	var faults := {}
	for line in run_program("bad_calls", method):
		if is_complaint(line):
			errors.append(line)
		elif line.begins_with("@"):
			var fault := _fault(errors, names, label, line)
			if fault:
				faults.get_or_add("%s: %s" % [label.get_slice("(", 0), fault], [label, errors])
			errors = []
			if line.begins_with("@call "):
				var parts: Array = JSON.parse_string(line.trim_prefix("@call "))
				label = parts[0]
				names = parts[1]
				calls += 1
			elif line.begins_with("@later "):
				label = line
	check(calls > 500, "only %d calls were made" % calls)
	var describe := func(fault): return "%s: %s" % [fault, str(faults[fault]).left(700)]
	check(faults.is_empty(), "\n".join(faults.keys().map(describe)))


func _fault(errors: Array, names: Array, label: String, next_line: String) -> String:
	if "<Freed Object>" in label and next_line == "@kept":
		# The binding refuses these itself, as the engine does for its own methods.
		errors = errors.filter(func(error): return not _is_refused_by_the_binding(error))
	if not errors.all(func(error): return "Gridwalk: " in error):
		return "a panic or an error of the engine"
	if errors.is_empty() or next_line not in ["@kept", "@changed"]:
		return ""
	if errors.size() > 1:
		return "more than one error"
	var reason: String = errors[0].trim_prefix("ERROR: Gridwalk: ")
	reason = reason.trim_prefix(label.get_slice("(", 0).get_slice(".", 1) + ": ")
	if not (names + MOMENTS).any(func(word): return word in reason):
		return "the error does not name the argument"
	return (
		"refused, but changed" if next_line == "@changed" and errors[0].begins_with("ERROR") else ""
	)


static func _is_refused_by_the_binding(error: String) -> bool:
	return "function call failed" in error or "Error calling method from 'callv'" in error
