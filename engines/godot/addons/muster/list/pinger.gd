extends RefCounted
## Measures round trips. It runs in a task, so that the frame rate is no part of a figure.

const Packet := preload("../lan/dqp_packet.gd")
const Task := preload("../common/task.gd")
const Udp := preload("../common/udp.gd")

const ATTEMPTS := 2
const TIMEOUT_MS := 1000

var _socket := PacketPeerUDP.new()
## The servers that have not answered, by query address. The rooms of one process share an address.
var _silent: Dictionary[String, Array] = {}
var _sent_at_ms: Dictionary[String, int] = {}
var _requests: Dictionary[String, PackedByteArray] = {
	"ping": "ping".to_ascii_buffer(), "dqp": Packet.new(Packet.Type.PING).encode()
}


func run(task: Task, servers: Array[MusterServer]) -> void:
	_socket.bind(0)
	for server in servers:
		if server.ip and server.query_port > 0 and server.query_protocol in _requests:
			# Godot spells an IPv6 address in its own way, and the reply's sender is spelt like that.
			var ip := IP.resolve_hostname(server.ip) if server.ip.contains(":") else server.ip
			_silent.get_or_add("%s %d" % [ip, server.query_port], []).append(server)
	for _attempt in ATTEMPTS:
		for key: String in _silent.keys():
			if key in _silent and _listen(task):
				var server: MusterServer = _silent[key][0]
				_sent_at_ms[key] = Time.get_ticks_msec()
				Udp.send(_socket, _requests[server.query_protocol], server.ip, server.query_port)
		var until_ms := Time.get_ticks_msec() + TIMEOUT_MS
		while _silent and Time.get_ticks_msec() < until_ms and _listen(task):
			pass
	for key: String in _silent.keys():
		_settle(key, -1)


## Waits a millisecond, which also paces the requests, and tells whether to go on.
func _listen(task: Task) -> bool:
	if task.is_cancelled:
		return false
	OS.delay_msec(1)
	for datagram in Udp.receive(_socket):
		var key := "%s %d" % [datagram.ip, datagram.port]
		if key in _sent_at_ms:
			_settle(key, Time.get_ticks_msec() - _sent_at_ms[key])
	return true


func _settle(key: String, ping_ms: int) -> void:
	for server: MusterServer in _silent.get(key, []):
		server.ping_ms = ping_ms
	_silent.erase(key)
