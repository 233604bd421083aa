extends Node2D
## The whole game: each player moves a dot with the arrow keys.

const SPEED := 240.0

## Each player's place, by peer ID.
var places: Dictionary[int, Vector2] = {}

var _own_place := Vector2(randf_range(100, 700), randf_range(100, 400))


func _ready() -> void:
	multiplayer.peer_disconnected.connect(func(id: int) -> void: places.erase(id))
	multiplayer.server_disconnected.connect(func() -> void: places.clear())


func _physics_process(delta: float) -> void:
	if visible and multiplayer.multiplayer_peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED:
		_own_place += Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * SPEED * delta
		_move.rpc(_own_place)


func _draw() -> void:
	for id in places:
		draw_circle(places[id], 14, Color.from_hsv(id % 360 / 360.0, 0.6, 1))


@rpc("any_peer", "call_local", "unreliable_ordered")
func _move(place: Vector2) -> void:
	places[multiplayer.get_remote_sender_id()] = place
	queue_redraw()
