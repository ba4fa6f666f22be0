extends "stick_case.gd"
## The setting takes the route that Godot 4.7 and later take.

const SETTINGS := {"name_taken": {"gridwalk/joystick/register_virtual_joystick": false}}
const CONFIGS := ["name_taken"]


func test_only_the_name_virtual_joystick_is_given_up():
	var ours := ClassDB.class_exists("VirtualJoystick")
	ours = ours and ClassDB.class_get_api_type("VirtualJoystick") == ClassDB.API_EXTENSION
	check(not ours)
	hold(Vector2(50, 0))
	check_eq(stick.output, Vector2.RIGHT, "TouchJoystick still works")
