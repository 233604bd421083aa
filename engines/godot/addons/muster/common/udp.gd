extends RefCounted
## Sends and receives on a UDP socket that serves many peers.

## A flood must not hold a frame, so the rest waits for the next call.
const MAX_DATAGRAMS := 64


class Datagram:
	var bytes: PackedByteArray
	var ip: String
	var port: int


static func bind_first_free(socket: PacketPeerUDP, address: String, first_port: int, count: int) -> bool:
	for port in range(first_port, first_port + count):
		if socket.bind(port, address) == OK:
			return true
	return false


static func send(socket: PacketPeerUDP, bytes: PackedByteArray, ip: String, port: int) -> void:
	if socket.set_dest_address(ip, port) == OK:
		socket.put_packet(bytes)


static func receive(socket: PacketPeerUDP) -> Array[Datagram]:
	var datagrams: Array[Datagram] = []
	while datagrams.size() < MAX_DATAGRAMS and socket.get_available_packet_count() > 0:
		var datagram := Datagram.new()
		datagram.bytes = socket.get_packet()
		datagram.ip = socket.get_packet_ip()
		datagram.port = socket.get_packet_port()
		datagrams.append(datagram)
	return datagrams
