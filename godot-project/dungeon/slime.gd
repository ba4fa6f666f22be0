class_name Slime
extends CharacterBody2D
## Follows the hero for as long as it lives, from one call to chase().

const BITE_RANGE := 42.0

var hero: Hero

@onready var follower: PathFollower2D = $PathFollower2D


func _ready() -> void:
	follower.chase(hero)


func _physics_process(_delta: float) -> void:
	if global_position.distance_to(hero.global_position) < BITE_RANGE:
		hero.hurt()


func hit() -> void:
	queue_free()
