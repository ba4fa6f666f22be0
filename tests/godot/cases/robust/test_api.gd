extends TestCase
## A game written against a release keeps working in every later one.

const Api := preload("api.gd")
const RECORD := "tests/godot/cases/robust/api.txt"


func test_nothing_recorded_is_removed_or_changed():
	var present := Api.describe()
	check(_recorded().size() > 500, "the record is there")
	for line in _recorded():
		check(present.any(_keeps.bind(line)), "removed or changed: " + line)


func test_everything_is_recorded():
	var recorded := _recorded()
	var added := Api.describe().filter(func(line): return line not in recorded)
	if OS.has_environment("GRIDWALK_RECORD_API"):
		recorded.append_array(added)
		recorded.sort()
		var file := FileAccess.open(repo_dir.path_join(RECORD), FileAccess.WRITE)
		file.store_string("\n".join(recorded) + "\n")
		added.clear()
	check_eq(added, [], "set GRIDWALK_RECORD_API=1 to add these to " + RECORD)


func test_only_a_further_optional_argument_counts_as_the_same():
	var line := "A.go(to: int) -> Nil"
	check(_keeps("A.go(to: int, fast: bool = true) -> Nil", line))
	for changed in ["(to: int, fast: bool) -> Nil", "(to: float) -> Nil", "(to: int) -> int"]:
		check(not _keeps("A.go" + changed, line), changed)


func _recorded() -> Array:
	return Array(FileAccess.get_file_as_string(repo_dir.path_join(RECORD)).split("\n", false))


static func _keeps(present: String, recorded: String) -> bool:
	var parts := recorded.split(") -> ")
	if parts.size() < 2 or not present.begins_with(parts[0]):
		return present == recorded
	var added := present.trim_prefix(parts[0]).trim_suffix(") -> " + parts[1])
	return added == "" or RegEx.create_from_string("^(, )?\\w+: \\w+ = ").search(added) != null
