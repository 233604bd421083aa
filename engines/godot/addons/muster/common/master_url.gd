extends RefCounted
## Reads a master's base URL.

const MAX_LENGTH := 200

static var _pattern := RegEx.create_from_string(
	r"(?i)^(?<scheme>https?)://(?<host>[a-z0-9._-]+|\[[0-9a-f:.]+\])(?::(?<port>\d{1,5}))?"
	+ r"(?<path>(?:/[\w.~%-]+)*?)(?:/(?:list|list\.json|heartbeat))?/*$"
)


## Gives the one spelling of a master's URL, or an empty text if it is not such a URL.
static func normalize(text: String) -> String:
	var url := split(text.strip_edges())
	return ("https://" if url.is_secure else "http://") + url.authority + url.path if url else ""


static func split(text: String) -> Dictionary:
	var found := _pattern.search(text) if text.length() <= MAX_LENGTH else null
	if not found:
		return {}
	var is_secure := found.get_string("scheme").to_lower() == "https"
	var default_port := 443 if is_secure else 80
	var port := found.get_string("port").to_int() if found.get_string("port") else default_port
	if port < 1 or port > 65_535:
		return {}
	var host := found.get_string("host").to_lower()
	return {
		is_secure = is_secure,
		authority = host if port == default_port else "%s:%d" % [host, port],
		host = host.trim_prefix("[").trim_suffix("]"),
		port = port,
		path = found.get_string("path"),
	}
