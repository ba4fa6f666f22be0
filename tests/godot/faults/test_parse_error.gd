extends TestCase


func test_never_runs():
	check(an_undeclared_name)
