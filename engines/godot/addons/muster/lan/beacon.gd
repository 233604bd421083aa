extends RefCounted
## Answers LAN searches, from a port of its own.

const Json := preload("../common/json.gd")
const LanInfo := preload("lan_info.gd")
const Packet := preload("dqp_packet.gd")
const Udp := preload("../common/udp.gd")

const COOKIE_PERIOD_MS := 30_000
## A result is costly to build, so a flood of queries gets only this many in a frame.
const MAX_RESULTS_PER_FRAME := 4

## Godot does not tell a network's size, so the beacon answers every private IPv4 address.
static var _private_address := RegEx.create_from_string(
	r"^(10|127|169\.254|192\.168|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\."
)

var _socket := PacketPeerUDP.new()
var _address: String
var _instance := Crypto.new().generate_random_bytes(16).hex_encode()
var _cookie_key := Crypto.new().generate_random_bytes(32)


func _init(bind_address: String) -> void:
	_address = "" if bind_address in ["*", "0.0.0.0", "::"] else bind_address
	# Only a socket on all addresses hears broadcasts, but a server on loopback must stay there.
	var listen_on := _address if _address.begins_with("127.") else "0.0.0.0"
	if not Udp.bind_first_free(_socket, listen_on, LanInfo.FIRST_PORT, LanInfo.PORT_COUNT):
		push_warning("Muster: every UDP port for LAN discovery is taken.")


func answer_searches(announcer: MusterAnnouncer) -> void:
	var results := 0
	for datagram in Udp.receive(_socket):
		var request := Packet.decode(datagram.bytes)
		if not request or not _private_address.search(datagram.ip):
			continue
		if not announcer.is_started() or announcer.unlisted or announcer.hide_address:
			continue
		var replies: Array[Packet] = []
		if request.type == Packet.Type.PING:
			replies = [Packet.new(Packet.Type.PONG)]
		elif request.type not in [Packet.Type.QUERY, Packet.Type.CHALLENGE_REQUEST]:
			continue
		elif request.type != Packet.Type.QUERY or request.cookie not in [_cookie(datagram, 0), _cookie(datagram, 1)]:
			replies = [Packet.new(Packet.Type.CHALLENGE)]
			replies[0].cookie = _cookie(datagram, 0)
		elif results < MAX_RESULTS_PER_FRAME:
			results += 1
			replies = _result(announcer)
		for reply in replies:
			reply.transaction = request.transaction
			Udp.send(_socket, reply.encode(), datagram.ip, datagram.port)


## A cookie proves that a request's sender is not forged, before it gets a reply larger than itself.
func _cookie(datagram: Udp.Datagram, periods_ago: int) -> int:
	var period := floori(float(Time.get_ticks_msec()) / COOKIE_PERIOD_MS) - periods_ago
	var message := ("%s %d %d" % [datagram.ip, datagram.port, period]).to_utf8_buffer()
	return Crypto.new().hmac_digest(HashingContext.HASH_SHA256, _cookie_key, message).decode_s64(0)


func _result(announcer: MusterAnnouncer) -> Array[Packet]:
	var info := LanInfo.from_status(announcer.status(), _instance, announcer.id, _address)
	var revision := info.hash()
	var now := int(Time.get_unix_time_from_system())
	var body := Json.encode({rev = revision, etag = str(revision), ts = now, sections = {info = info}})
	var fragments: Array[Packet] = []
	for offset in range(0, body.size(), Packet.FRAGMENT_BYTES):
		var fragment := Packet.new(Packet.Type.RESULT)
		fragment.response = hash(body)
		fragment.fragment_count = ceili(float(body.size()) / Packet.FRAGMENT_BYTES)
		fragment.fragment_index = fragments.size()
		fragment.payload = body.slice(offset, offset + Packet.FRAGMENT_BYTES)
		fragments.append(fragment)
	return fragments
