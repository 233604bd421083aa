extends RefCounted
## Finds the servers on this machine and its networks. It blocks, so it runs in a task.

const Json := preload("../common/json.gd")
const LanInfo := preload("lan_info.gd")
const Packet := preload("dqp_packet.gd")
const Task := preload("../common/task.gd")
const Udp := preload("../common/udp.gd")

## Wi-Fi does not resend a lost broadcast.
const ROUNDS := 3
const ROUND_MS := 200
const MAX_REPLIES := 4096

## The fragments of each reply that has begun to arrive, by their index.
var _replies: Dictionary[String, Dictionary] = {}
var _found: Dictionary[String, MusterServer] = {}


## Searches from each of this machine's IPv4 addresses in [param own_addresses].
func run(task: Task, own_addresses: PackedStringArray) -> Array[MusterServer]:
	var sockets: Dictionary[String, PacketPeerUDP] = {}
	for address in own_addresses:
		var socket := PacketPeerUDP.new()
		socket.set_broadcast_enabled(true)
		if address.is_valid_ip_address() and not address.contains(":") and socket.bind(0, address) == OK:
			sockets[address] = socket
	for _round in ROUNDS:
		for address in sockets:
			_ask_everyone(sockets[address], address)
		var until_ms := Time.get_ticks_msec() + ROUND_MS
		while Time.get_ticks_msec() < until_ms and not task.is_cancelled:
			OS.delay_msec(2)
			for socket: PacketPeerUDP in sockets.values():
				for datagram in Udp.receive(socket):
					_take(socket, datagram)
	return Array(_found.values(), TYPE_OBJECT, &"RefCounted", MusterServer)


func _ask_everyone(socket: PacketPeerUDP, own_address: String) -> void:
	var query := Packet.new(Packet.Type.QUERY).encode()
	for port in range(LanInfo.FIRST_PORT, LanInfo.FIRST_PORT + LanInfo.PORT_COUNT):
		# A firewall may keep even this machine's own broadcasts from it.
		Udp.send(socket, query, own_address, port)
		if not own_address.begins_with("127."):
			Udp.send(socket, query, "255.255.255.255", port)


func _take(socket: PacketPeerUDP, datagram: Udp.Datagram) -> void:
	var packet := Packet.decode(datagram.bytes)
	if not packet or _replies.size() >= MAX_REPLIES:
		return
	# The second query has a transaction of its own, so that a challenge to it starts no endless exchange.
	if packet.type == Packet.Type.CHALLENGE and packet.transaction == 0:
		var query := Packet.new(Packet.Type.QUERY)
		query.transaction = 1
		query.cookie = packet.cookie
		Udp.send(socket, query.encode(), datagram.ip, datagram.port)
	elif packet.type == Packet.Type.RESULT:
		var key := "%s %d %d" % [datagram.ip, datagram.port, packet.response]
		var fragments: Dictionary = _replies.get_or_add(key, {})
		fragments[packet.fragment_index] = packet.payload
		if fragments.has_all(range(packet.fragment_count)):
			var body := PackedByteArray()
			for index in packet.fragment_count:
				body.append_array(fragments[index])
			_take_info(Json.member(Json.member(Json.decode(body), "sections", {}), "info", {}), datagram.ip)


func _take_info(info: Dictionary, ip: String) -> void:
	var lan: Dictionary = Json.member(info, "lan", {})
	# A server that listens on one address is of use only if it was heard at that address.
	if lan.is_empty() or Json.member(lan, "address", ip) != ip:
		return
	var server := MusterServer.from_entry(LanInfo.to_entry(info, ip))
	# Unlike loopback, a LAN address can be passed on to a friend.
	if server and (server.id not in _found or _found[server.id].ip.begins_with("127.")):
		server.is_lan = true
		_found[server.id] = server
