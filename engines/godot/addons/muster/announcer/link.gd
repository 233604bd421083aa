extends RefCounted
## A server's routes to one master, and the problems that they have now.

const Json := preload("../common/json.gd")
const MasterUrl := preload("../common/master_url.gd")
const Reply := preload("../common/reply.gd")
const Route := preload("route.gd")

const MAX_WARNINGS := 8

var routes: Array[Route] = []
## What the master calls itself, which may differ from the URL that the game gave.
var own_url := ""

var _problem_keys: Array[String] = []


## The master lists the address that a post comes from, so each IP family needs posts of its own.
func _init(master: String, ipv6: bool) -> void:
	var host: String = MasterUrl.split(master).host
	for family: IP.Type in [IP.TYPE_IPV4, IP.TYPE_IPV6] if ipv6 else [IP.TYPE_IPV4]:
		if not host.is_valid_ip_address() or host.contains(":") == (family == IP.TYPE_IPV6):
			routes.append(Route.new(master, family))


func is_listed() -> bool:
	return routes.any(func(route: Route) -> bool: return route.is_accepted())


## Gives each problem once, until it has cleared.
func take_new_problems() -> Array[Dictionary]:
	var before := _problem_keys
	_problem_keys = []
	var fresh: Array[Dictionary] = []
	for problem in _problems():
		# Most messages hold details that vary while the problem stays, but this one names a field.
		var key: String = problem.message if problem.code == "invalid_field" else problem.code
		if key not in before and key not in _problem_keys:
			fresh.append(problem)
		_problem_keys.append(key)
	return fresh


## That one family fails is normal, as long as the other gets through.
func _problems() -> Array[Dictionary]:
	var problems: Array[Dictionary] = []
	if is_listed():
		for route in routes:
			var warnings: Array = Json.member(route.reply.json, "warnings", []) if route.is_accepted() else []
			for warning: Variant in warnings.slice(0, MAX_WARNINGS):
				if warning is Dictionary:
					problems.append(Reply.read_problem(warning))
	elif routes.all(func(route: Route) -> bool: return route.reply != null):
		var refused := routes.filter(func(route: Route) -> bool: return route.reply.status != 0)
		problems.append((refused if refused else routes)[0].reply.problem())
	return problems
