extends RefCounted
## Turns a server's status into the "info" that its beacon sends, and that back into a list entry.

const Identity := preload("../announcer/identity.gd")
const Json := preload("../common/json.gd")

## Each server on a machine takes the first free one of these UDP ports.
const FIRST_PORT := 7948
const PORT_COUNT := 32
## The name that each heartbeat field has in DQP.
const MEMBERS: Dictionary[String, String] = {
	"Name": "name", "Port": "port", "Game": "app", "Version": "game_version", "Map": "map", "Mode": "mode",
	"Region": "region", "Players": "players", "MaxPlayers": "max_players", "Bots": "bots", "Tags": "tags",
	"Description": "description", "Custom": "custom",
}


static func from_status(status: Dictionary, instance: String, id: String, address: String) -> Dictionary:
	var info := {
		protocol = 1,
		visibility = "password" if status.get("HasPassword") else "public",
		lan = {
			instance = instance,
			list_id = id,
			query_protocol = status.QueryProtocol,
			query_port = status.get("SQPPort"),
		},
	}
	if address:
		info.lan.address = address
	for field in MEMBERS:
		if status.has(field):
			info[MEMBERS[field]] = status[field]
	return info


static func to_entry(info: Dictionary, ip: String) -> Dictionary:
	var lan: Dictionary = Json.member(info, "lan", {})
	var entry := {
		"ID": Json.member(lan, "list_id", Identity.id_of(Json.member(lan, "instance", ip))),
		"IP": ip,
		"SQPPort": lan.get("query_port"),
		"QueryProtocol": lan.get("query_protocol"),
		"SQPStatus": "online",
		"HasPassword": Json.member(info, "visibility", "") == "password",
	}
	for field in MEMBERS:
		entry[field] = info.get(MEMBERS[field])
	return entry
