extends RefCounted
## JSON to and from bytes.


## Gives an empty Dictionary unless the bytes hold a JSON object.
static func decode(bytes: PackedByteArray) -> Dictionary:
	var json := JSON.new()
	var is_object := json.parse(bytes.get_string_from_utf8()) == OK and json.data is Dictionary
	return json.data if is_object else {}


## Godot leaves most control characters unescaped and writes \v, and neither is valid JSON.
static func encode(value: Dictionary) -> PackedByteArray:
	var text := JSON.stringify(value).replace("\\\\", "\\u005c").replace("\\v", "\\u000b")
	for code in range(1, 32):
		text = text.replace(char(code), "\\u%04x" % code)
	return text.to_utf8_buffer()


## Gives a member if it has the type of [param default], and otherwise that default.
static func member(object: Dictionary, key: String, default: Variant) -> Variant:
	var value: Variant = object.get(key)
	if value is float and default is int:
		return int(value)
	return value if typeof(value) == typeof(default) else default
