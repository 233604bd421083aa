class_name MusterFilter
extends Resource
## Which servers to show, and in what order. Texts ignore case and accents, and an empty one keeps all.

const Text := preload("list/text.gd")

enum SortBy { PLAYERS, NAME, GAME, MAP, MODE, VERSION, REGION, COUNTRY, PING }

## The properties that a filter and a server share, by the order that sorts on each.
const LABELS: Dictionary[SortBy, StringName] = {
	SortBy.GAME: &"game", SortBy.MAP: &"map", SortBy.MODE: &"mode", SortBy.VERSION: &"version",
	SortBy.REGION: &"region", SortBy.COUNTRY: &"country",
}

## Words that must all occur in the name, game, map, mode, region, tags or address.
@export var search := ""
@export var game := ""
@export var map := ""
@export var mode := ""
@export var version := ""
@export var region := ""
@export var country := ""
## A server must have all of these.
@export var tags := PackedStringArray()
@export var not_empty := false
@export var not_full := false
@export var no_password := false
@export var official := false
## Keeps servers that are online or not checked yet.
@export var not_offline := false
## PLAYERS puts the busiest first, and the others go from low to high.
@export var sort_by := SortBy.PLAYERS
## Turns the order round. Offline servers, and those that lack the value, still come last.
@export var reverse := false


## Gives the matching servers in order. For thousands of them, use [method MusterList.select].
func apply(servers: Array[MusterServer]) -> Array[MusterServer]:
	var words := Text.fold(search).split(" ", false)
	var kept := servers.filter(func(server: MusterServer) -> bool: return _admits(server, words))
	for label: StringName in LABELS.values():
		var wanted := Text.fold(get(label))
		if wanted:
			kept = kept.filter(func(server: MusterServer) -> bool: return Text.fold(server.get(label)) == wanted)
	for tag in tags:
		var is_wanted := func(other: Variant) -> bool: return Text.fold(str(other)) == Text.fold(tag)
		kept = kept.filter(func(server: MusterServer) -> bool: return server.tags.any(is_wanted))
	return _sorted(kept)


func _admits(server: MusterServer, words: PackedStringArray) -> bool:
	for word in words:
		if not server.search_text.contains(word):
			return false
	return not (
		(not_empty and server.players == 0)
		or (not_full and server.is_full())
		or (no_password and server.has_password)
		or (official and not server.is_official)
		or (not_offline and server.status == "offline")
	)


## Arrays compare member by member in native code, which is far faster than a custom comparison.
func _sorted(servers: Array) -> Array[MusterServer]:
	var values := servers.map(_sort_value)
	var ranks := _ranks(values)
	var rows := []
	for index in servers.size():
		var server: MusterServer = servers[index]
		var rank: int = ranks.get(values[index], ranks.size())
		rows.append([int(server.status == "offline"), rank, server.name_key, server.id, index])
	rows.sort()
	var sorted: Array[MusterServer] = []
	for row: Array in rows:
		sorted.append(servers[row.back()])
	return sorted


## The place of each value among the distinct values.
func _ranks(values: Array) -> Dictionary:
	var ordered := values.filter(func(value: Variant) -> bool: return value != null)
	ordered.sort()
	if reverse:
		ordered.reverse()
	var ranks := {}
	for value: Variant in ordered:
		ranks.get_or_add(value, ranks.size())
	return ranks


## Null if the server lacks the value.
func _sort_value(server: MusterServer) -> Variant:
	match sort_by:
		SortBy.PLAYERS:
			# Anyone can claim a crowd, so a count ranks only once the server is known to be there.
			if server.status == "online":
				return -server.players
		SortBy.PING:
			if server.ping_ms >= 0:
				return server.ping_ms
		_:
			var key := server.name_key if sort_by == SortBy.NAME else Text.sort_key(server.get(LABELS[sort_by]))
			if key:
				return key
	return null
