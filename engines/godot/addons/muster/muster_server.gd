class_name MusterServer
extends RefCounted
## One server of a list. Its texts are the host's own: show them in a Label, never as BBCode.

const Text := preload("list/text.gd")

## The property that each field of a list entry fills.
const PROPERTIES: Dictionary[String, StringName] = {
	"ID": &"id", "Name": &"name", "IP": &"ip", "Hostname": &"hostname", "Port": &"port", "Room": &"room",
	"JoinUrl": &"join_url", "Game": &"game", "Version": &"version", "Map": &"map", "Mode": &"mode",
	"Region": &"region", "Country": &"country", "Players": &"players", "MaxPlayers": &"max_players",
	"Bots": &"bots", "HasPassword": &"has_password", "Description": &"description", "Tags": &"tags",
	"Custom": &"custom", "IsOfficial": &"is_official", "SQPStatus": &"status",
	"QueryProtocol": &"query_protocol", "SQPPort": &"query_port",
}
## No master's text is longer, and a LAN server's could otherwise take many frames to lay out.
const MAX_TEXT_LENGTH := 2048

static var _id_pattern := RegEx.create_from_string(r"^[\w-]{16}\z")

## The same on every master and across restarts, so favourites can go by it.
var id := ""
var name := ""
## Empty for a server that hides its address and is joined through [member join_url].
var ip := ""
var hostname := ""
## What to connect to: the [member hostname] if there is one, and otherwise the [member ip].
var address: String:
	get:
		return hostname if hostname else ip
var port := 0
var room := ""
var join_url := ""
var game := ""
var version := ""
var map := ""
var mode := ""
var region := ""
var country := ""
var players := 0
var max_players := 0
var bots := 0
var has_password := false
## The master's BB-Code, which a [MusterDescription] shows safely.
var description := ""
var tags := []
var custom := {}
var is_official := false
## "online", "pending" or "offline".
var status := ""
var query_protocol := ""
var query_port := 0
var is_lan := false
## The round trip that [method MusterList.ping] measured, or -1.
var ping_ms := -1
## The entry as it was listed, with any fields that have no property here.
var entry := {}
## The name, labels and address in the form in which they are searched.
var search_text := ""
## The name in the form in which it is sorted.
var name_key := ""


## Gives null for an entry that lacks what a browser needs, or that has a field of the wrong type.
static func from_entry(fields: Dictionary) -> MusterServer:
	var server := MusterServer.new()
	server.entry = fields
	for field: String in fields:
		var value: Variant = fields[field]
		if value != null and field in PROPERTIES and not server._take(PROPERTIES[field], value):
			return null
	var is_joinable := server.ip.is_valid_ip_address() and server.port > 0 if server.ip else server.join_url != ""
	if not is_joinable or server.name.is_empty() or not _id_pattern.search(server.id):
		return null
	var labels := [server.name, server.game, server.map, server.mode, server.region, server.endpoint()]
	server.search_text = Text.fold(" ".join(labels + server.tags))
	server.name_key = Text.sort_key(server.name)
	return server


## Such as "203.0.113.5:7777", or an empty text if the address is hidden.
func endpoint() -> String:
	if address.is_empty():
		return ""
	return ("[%s]:%d" if address.contains(":") else "%s:%d") % [address, port]


func is_full() -> bool:
	return max_players > 0 and players >= max_players


func _take(property: StringName, value: Variant) -> bool:
	if value is float and value == floorf(value) and value >= 0 and value <= 65_535:
		value = int(value)
	elif value is String:
		value = value.left(MAX_TEXT_LENGTH)
	if typeof(value) != typeof(get(property)):
		return false
	set(property, value)
	return true
