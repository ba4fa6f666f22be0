extends TextureRect
## The first screen: a card for each game.


func _ready() -> void:
	(%Cards.get_child(0) as Control).grab_focus()


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_GO_BACK_REQUEST:
		get_tree().quit()
