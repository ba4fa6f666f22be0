extends TestCase
## Runs games of their own, so that a crash is a failed check and their errors can be counted.


## The game's log. With [param most_megabytes], the system refuses it more memory than that.
func run_program(script: String, method: String, most_megabytes := 0) -> PackedStringArray:
	var command := [OS.get_executable_path(), "--headless", "--fixed-fps", "60"]
	command += ["--path", ProjectSettings.globalize_path("res://")]
	command += ["--script", "res://cases/robust/programs/%s.gd" % script, "--", method]
	if most_megabytes > 0 and OS.get_name() == "Linux":
		command = ["prlimit", "--data=%d" % (most_megabytes << 20)] + command
	var output := []
	var code := OS.execute(command[0], command.slice(1), output, true)
	var lines: PackedStringArray = output[0].replace("\r", "").split("\n", false)
	var ending := "\n".join(lines.slice(-25))
	check(code == 0 and "@finished" in lines, "it ended with %d:\n%s" % [code, ending])
	return lines


static func is_complaint(line: String) -> bool:
	return (
		line.begins_with("ERROR") or line.begins_with("SCRIPT ERROR") or line.begins_with("WARNING")
	)


static func complaints(lines: PackedStringArray) -> Array:
	return Array(lines).filter(is_complaint)


## What the game wrote after [param tag], each time.
static func said(lines: PackedStringArray, tag: String) -> Array:
	var tagged := Array(lines).filter(func(line): return line.begins_with(tag + " "))
	return tagged.map(func(line): return line.trim_prefix(tag + " "))
