extends "stick_case.gd"

const RIGHT_CENTRE := CENTRE + Vector2(400, 0)
const ON_BUTTON := Vector2(350, 450)
const ORDERS := [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]]

var button: Button
var clicks := 0


func before_each():
	super()
	button = _add_button(Vector2(300, 400))
	button.pressed.connect(func(): clicks += 1)
	# Somewhere for the stick's ui_right to move the focus to, if it could.
	_add_button(Vector2(500, 400))


func _add_button(at):
	var added := Button.new()
	added.position = at
	added.size = Vector2(100, 100)
	add_child(added)
	return added


func test_two_sticks_and_a_button_in_any_order():
	var right = add_stick(self, Vector2(400, 0))
	var places := [CENTRE, RIGHT_CENTRE, ON_BUTTON]
	var pulls := [Vector2(50, 0), Vector2(0, -50), Vector2(5, 5)]
	for landing in ORDERS:
		for lifting in ORDERS:
			var why := "down %s, up %s" % [landing, lifting]
			clicks = 0
			for finger in 3:
				Hand.down(finger, places[landing[finger]])
			for target in [2, 0, 1]:
				Hand.drag(landing.find(target), places[target] + pulls[target])
			for step in 3:
				var held = lifting.slice(step)
				check_eq(stick.output, Vector2.RIGHT if 0 in held else Vector2.ZERO, why)
				check_eq(right.output, Vector2.UP if 1 in held else Vector2.ZERO, why)
				check_eq(clicks, 0 if 2 in held else 1, why)
				var target = lifting[step]
				Hand.up(landing.find(target), places[target] + pulls[target])
			check_eq(clicks, 1, why)


func test_the_stick_can_be_retaken_while_the_button_is_held():
	hold(Vector2(50, 0))
	Hand.down(1, ON_BUTTON)
	Hand.up(0, CENTRE)
	hold(Vector2(0, 50))
	check_eq([stick.output, button.button_pressed], [Vector2.DOWN, true])
	Hand.up(1, ON_BUTTON)
	Hand.down(1, ON_BUTTON)
	Hand.up(1, ON_BUTTON)
	check_eq(clicks, 2)


func test_a_canceled_or_strayed_finger_does_not_click():
	hold(Vector2(50, 0))
	Hand.down(1, ON_BUTTON)
	Hand.up(1, ON_BUTTON, true)
	Hand.down(1, ON_BUTTON)
	Hand.drag(1, Vector2(50, 550))
	Hand.up(1, Vector2(50, 550))
	check_eq([clicks, button.button_pressed], [0, false])


func test_a_second_finger_cannot_take_the_stick():
	hold(Vector2(50, 0))
	hold(Vector2(0, 50), 1)
	Hand.up(1, CENTRE)
	check_eq([stick.output, heard], [Vector2.RIGHT, ["pressed"]])


func test_what_covers_the_stick_gets_the_touch():
	button.position = CENTRE - Vector2(50, 50)
	Hand.down(0, CENTRE)
	Hand.up(0, CENTRE)
	check_eq([clicks, heard], [1, []])


func test_a_fixed_stick_lets_touches_beside_its_base_through():
	button.position = Vector2.ZERO
	move_child(stick, -1)
	Hand.down(0, Vector2(20, 20))
	Hand.up(0, Vector2(20, 20))
	check_eq([clicks, heard], [1, []])
