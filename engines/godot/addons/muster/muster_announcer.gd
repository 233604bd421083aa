class_name MusterAnnouncer
extends Node
## Keeps a game server on the masters' lists while this node is in the scene tree.
##
## Set the properties as often as you like: changes are noticed, and posted together. The server is
## taken off the lists when the node leaves the tree, also when the game quits. Add a
## [MusterResponder] as a child to answer pings and be found on the LAN.

const Identity := preload("announcer/identity.gd")
const Listing := preload("announcer/listing.gd")

## Something that the host should know, once for each problem until it clears. With nothing
## connected, it goes to the log.
signal warned(code: String, message: String, master: String)
## The code by which players join an [member unlisted] server has arrived, or changed.
signal join_code_changed(code: String)

## The heartbeat field that each property gives.
const FIELDS: Dictionary[String, StringName] = {
	"Port": &"port", "Name": &"server_name", "Game": &"game", "Version": &"version", "Map": &"map",
	"Mode": &"mode", "Region": &"region", "Players": &"players", "MaxPlayers": &"max_players",
	"Bots": &"bots", "HasPassword": &"has_password", "Description": &"description", "Tags": &"tags",
	"Custom": &"custom", "Details": &"details", "Room": &"room", "Unlisted": &"unlisted",
	"Hostname": &"hostname", "JoinUrl": &"join_url", "HideAddress": &"hide_address",
}
const CHECK_EVERY_MS := 50

## The base URLs of your masters. A game for the LAN alone gives none.
@export var masters := PackedStringArray()
## Whether the announcer starts when it enters the tree. Otherwise call [method start].
@export var autostart := true
## The port that players connect to.
@export_range(0, 65535) var port := 0
@export var server_name := ""
@export var game := ""
@export var version := ""
@export var map := ""
@export var mode := ""
@export var region := ""
## How many people are in the game, without bots.
@export var players := 0
@export var max_players := 0
@export var bots := 0
@export var has_password := false
## Text in the master's own small BB-Code.
@export_multiline var description := ""
@export var tags := PackedStringArray()
## The game's own data for a browser to filter on, at most 1 KiB of JSON.
@export var custom := {}
## Bulky data, such as a mod list, that players fetch only when they want it.
@export var details := {}

@export_group("Joining")
## Tells apart several matches on one port.
@export var room := ""
## Keeps the server off the list and the LAN. Players join it by [member join_code].
@export var unlisted := false
## A DNS name that players connect to.
@export var hostname := ""
## Where players join through a relay or a platform's lobby.
@export var join_url := ""
## With [member join_url], keeps the host's address private.
@export var hide_address := false

@export_group("Advanced")
## Further heartbeat fields by their own names, such as PlayersLastRound. These win over the properties.
@export var extra_fields := {}
## Whether the server is also listed at its IPv6 address. Turn it off if the game listens only on IPv4.
@export var ipv6 := true
## The longest time between heartbeats. Keep it at a third of the master's serverTimeoutSeconds.
@export var interval_seconds := 20.0
## The shortest time between posts that changes cause. Map events wait half a second at most.
@export var update_gap_seconds := 5.0
## Where the secret is kept from which the server's lasting ID comes.
@export var folder := "user://muster"

## Makes the server official. It is not exported, so that no scene carries it to players.
var api_key := ""
## Replaces the kept secret, for a server that has no lasting disk. It has 16 to 128 random characters.
var secret := ""
## The server's ID on every master, once it has started.
var id := ""
## The code of an [member unlisted] server, once a master has given it.
var join_code := ""

var _is_started := false
var _listing: Listing
## The settings that the listing was made with. A change in them needs a new listing.
var _listed_as := []
var _checked_at_ms := 0


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS


func _enter_tree() -> void:
	if autostart:
		start()


func _exit_tree() -> void:
	_stop()


func _process(_delta: float) -> void:
	if _is_started and Time.get_ticks_msec() >= _checked_at_ms + CHECK_EVERY_MS:
		_checked_at_ms = Time.get_ticks_msec()
		_take_changes()
		_listing.post_what_is_due()


## Starts to announce the server, from the next frame on.
func start() -> void:
	_is_started = true


## Takes the server off every list. Awaiting it takes at most three seconds.
func shutdown() -> void:
	_stop()
	await Listing.wait_for_shutdowns()


## Tells the masters at once that a map has loaded.
func map_loaded(new_map := map) -> void:
	map = new_map
	_note_event("mapLoad")


## Tells the masters at once that the round is over.
func map_ended() -> void:
	_note_event("mapEnd")


func is_started() -> bool:
	return _is_started


## Whether some master accepted the last post.
func is_listed() -> bool:
	return _listing and _listing.is_listed()


## A copy of the heartbeat fields that the properties give now.
func status() -> Dictionary:
	var fields := {"Players": players, "QueryProtocol": "none"}
	for field in FIELDS:
		if get(FIELDS[field]):
			fields[field] = get(FIELDS[field])
	for child in get_children():
		if child is MusterResponder and child.bound_port() != 0:
			fields.merge({"QueryProtocol": "ping", "SQPPort": child.bound_port()}, true)
	return fields.merged(extra_fields, true).duplicate(true)


func _stop() -> void:
	_is_started = false
	_end_listing()


func _note_event(event: String) -> void:
	if _is_started:
		_take_changes()
		_listing.note_change(event)


func _take_changes() -> void:
	var fields := status()
	var listed_as := [masters.duplicate(), ipv6, secret, folder, fields.get("Port"), fields.get("Room"), hide_address]
	if not _listing or listed_as != _listed_as:
		_listed_as = listed_as
		_end_listing()
		_begin_listing(fields)
	if fields != _listing.status:
		_listing.status = fields
		_listing.note_change("")
	_listing.api_key = api_key
	_listing.interval_ms = int(interval_seconds * 1000)
	_listing.update_gap_ms = int(update_gap_seconds * 1000)


func _begin_listing(fields: Dictionary) -> void:
	var own_secret := secret
	if own_secret.is_empty():
		var identity := Identity.new(folder, fields)
		own_secret = identity.secret
		if identity.problem:
			_on_warned.call_deferred("id_not_kept", identity.problem, "")
	id = Identity.id_of(own_secret, fields.get("Room", ""))
	_listing = Listing.new(masters, own_secret, ipv6)
	# These are deferred because the game may answer them by stopping or changing the announcer.
	_listing.warned.connect(_on_warned, CONNECT_DEFERRED)
	_listing.accepted.connect(_set_join_code, CONNECT_DEFERRED)


func _end_listing() -> void:
	if _listing:
		_listing.shut_down()
		_listing = null
		join_code = ""


func _set_join_code(code: String) -> void:
	if _listing and code != join_code:
		join_code = code
		join_code_changed.emit(code)


func _on_warned(code: String, message: String, master: String) -> void:
	if warned.get_connections().is_empty():
		push_warning("Muster: %s (%s)" % [message, code + " from " + master if master else code])
	warned.emit(code, message, master)
