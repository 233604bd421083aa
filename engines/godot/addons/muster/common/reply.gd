extends RefCounted
## What came of one HTTP request.

const Json := preload("json.gd")
const MONTHS: Array[String] = [
	"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"
]
const MAX_RETRY_AFTER_SECONDS := 3600.0

var master := ""
## The HTTP status, or 0 if no whole reply arrived.
var status := 0
## Why no whole reply arrived.
var failure := ""
## The headers, by their names in lower case.
var headers: Dictionary[String, String] = {}
## The body, or an empty Dictionary if that is no JSON object.
var json := {}


func is_success() -> bool:
	return status == HTTPClient.RESPONSE_OK and Json.member(json, "status", "") == "success"


## The master's own time, as Unix seconds. It is 0 if the reply does not tell it.
func date() -> int:
	return _parse_date(headers.get("date", ""))


func retry_after_seconds() -> float:
	var text: String = headers.get("retry-after", "0")
	var seconds := text.to_float() if text.is_valid_int() else float(_parse_date(text) - date())
	return clampf(seconds, 0.0, MAX_RETRY_AFTER_SECONDS)


## The [code]code[/code] and [code]message[/code] of a request that did not succeed.
func problem() -> Dictionary:
	if status == 0:
		return {code = "unreachable", message = "No answer: %s." % failure}
	var message := "The reply, with HTTP status %d, is not a master's." % status
	if headers.has("location"):
		message = "The master redirects to %s: give that URL instead." % headers["location"]
	return read_problem({code = "bad_reply", message = message}.merged(json, true))


## A master's words may end up in a log, so they are cut short and lose their control characters.
static func read_problem(raw: Dictionary) -> Dictionary:
	return {
		code = str(raw.get("code")).left(64).strip_escapes(),
		message = str(raw.get("message")).left(1000).strip_escapes(),
	}


## Reads a date such as "Tue, 05 Jan 2027 07:40:12 GMT".
static func _parse_date(text: String) -> int:
	var words := text.split(" ")
	if words.size() != 6 or words[2] not in MONTHS:
		return 0
	var month := MONTHS.find(words[2]) + 1
	return Time.get_unix_time_from_datetime_string("%s-%02d-%sT%s" % [words[3], month, words[1], words[4]])
