extends RefCounted
## A server's Secret, and the ID that every master derives from it.

const Files := preload("../common/files.gd")
const NETWORK_CARDS := "/sys/class/net"

## The same in every run on this machine, unless [member problem] says why not.
var secret: String
var problem := ""


func _init(folder: String, status: Dictionary) -> void:
	# Each port has its own key, so that servers which start together do not race to make one.
	var path := folder.path_join("announcer-key-%d" % status.get("Port", 0))
	var key := FileAccess.get_file_as_string(path).strip_edges()
	if key.is_empty():
		key = Crypto.new().generate_random_bytes(32).hex_encode()
		var error := Files.replace(path, key.to_utf8_buffer())
		if error != OK:
			problem = "The server's ID will not last, since %s cannot be written: %s." % [path, error_string(error)]
	# A hidden server has another ID, or it could be matched to the address that it once published.
	var place: Variant = status.get("Port", status.get("JoinUrl"))
	var facts := JSON.stringify([_machine(), str(place), status.get("Room"), status.get("HideAddress")])
	secret = Crypto.new().hmac_digest(
		HashingContext.HASH_SHA256, key.to_utf8_buffer(), facts.to_utf8_buffer()
	).hex_encode()


static func id_of(server_secret: String, room := "") -> String:
	var digest := ("muster secret " + server_secret + ("\n" + room if room else "")).sha256_buffer()
	return Marshalls.raw_to_base64(digest).left(16).replace("+", "-").replace("/", "_")


## Tells apart machines that were cloned from one image, and so hold the same key.
static func _machine() -> String:
	if OS.get_name() != "Linux":
		return OS.get_environment("COMPUTERNAME")
	var host_name := _first_line("/proc/sys/kernel/hostname")
	var cards := DirAccess.open(NETWORK_CARDS)
	for card in cards.get_directories() if cards else PackedStringArray():
		var path := NETWORK_CARDS.path_join(card)
		# Only a real card's own address lasts across restarts.
		if cards.dir_exists(path + "/device") and _first_line(path + "/addr_assign_type") == "0":
			return host_name + " " + _first_line(path + "/address")
	return host_name


static func _first_line(path: String) -> String:
	var file := FileAccess.open(path, FileAccess.READ)
	return file.get_line() if file else ""
