extends RefCounted
## One datagram of DQP, the query protocol that LAN beacons speak.

const Packet := preload("dqp_packet.gd")

enum Type { QUERY = 0x01, CHALLENGE_REQUEST = 0x02, PING = 0x03, RESULT = 0x81, CHALLENGE = 0x82, PONG = 0x84 }

const MAGIC := 0x31505144
const HEADER_BYTES := 26
const FRAGMENT_FLAG := 0x02
const FRAGMENT_BYTES := 1174
const MAX_FRAGMENTS := 16

var type: int
var transaction := 0
var response := 0
var fragment_count := 1
var fragment_index := 0
var cookie := 0
var payload := PackedByteArray()


func _init(packet_type: int) -> void:
	type = packet_type


## Gives null for a datagram that is not DQP.
static func decode(bytes: PackedByteArray) -> Packet:
	if bytes.size() < HEADER_BYTES or bytes.decode_u32(0) != MAGIC:
		return null
	var packet := Packet.new(bytes[4])
	packet.transaction = bytes.decode_u32(6)
	packet.response = bytes.decode_u32(10)
	packet.fragment_count = bytes.decode_u16(14)
	packet.fragment_index = bytes.decode_u16(16)
	packet.cookie = bytes.decode_s64(18)
	packet.payload = bytes.slice(HEADER_BYTES)
	var is_valid := packet.fragment_index < packet.fragment_count and packet.fragment_count <= MAX_FRAGMENTS
	return packet if is_valid else null


func encode() -> PackedByteArray:
	var header := PackedByteArray()
	header.resize(HEADER_BYTES)
	header.encode_u32(0, MAGIC)
	header[4] = type
	header[5] = FRAGMENT_FLAG if fragment_count > 1 else 0
	header.encode_u32(6, transaction)
	header.encode_u32(10, response)
	header.encode_u16(14, fragment_count)
	header.encode_u16(16, fragment_index)
	header.encode_s64(18, cookie)
	return header + payload
