class_name MusterResponder
extends Node
## Answers pings and LAN searches for the [MusterAnnouncer] that is its parent.
##
## With it, the master checks that the server can be reached, and players see their ping. The host has
## to open this second UDP port beside the game's.

const Beacon := preload("lan/beacon.gd")
const Udp := preload("common/udp.gd")

const PORT_COUNT := 32

## The responder takes the first free UDP port from this one on.
@export_range(1, 65503) var first_port := 7980
## Whether players on the LAN can find the server.
@export var lan := true
## The address to listen on, or "*" for all of them.
@export var bind_address := "*"

var _socket := PacketPeerUDP.new()
var _beacon: Beacon


func _enter_tree() -> void:
	if get_parent() is not MusterAnnouncer:
		push_error("Muster: a MusterResponder must be a child of a MusterAnnouncer.")
	elif not Udp.bind_first_free(_socket, bind_address, first_port, PORT_COUNT):
		push_warning("Muster: no UDP port from %d on is free at %s." % [first_port, bind_address])
	elif lan:
		_beacon = Beacon.new(bind_address)


func _exit_tree() -> void:
	_socket.close()
	_beacon = null


func _process(_delta: float) -> void:
	var announcer := get_parent() as MusterAnnouncer
	# The sockets are read even while the server is silent, or it would answer old requests later.
	for datagram in Udp.receive(_socket):
		if announcer.is_started() and datagram.bytes == "ping".to_ascii_buffer():
			Udp.send(_socket, "pong".to_ascii_buffer(), datagram.ip, datagram.port)
	if _beacon:
		_beacon.answer_searches(announcer)


## The port that answers pings, or 0 if none is open.
func bound_port() -> int:
	return _socket.get_local_port() if _socket.is_bound() else 0
