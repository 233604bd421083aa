extends RefCounted
## Puts a host's text into the forms in which it is shown, searched and sorted.

## Unicode counts these as letters of their own, but players type them as plain ones.
const PLAIN_LETTERS: Dictionary[String, String] = {
	"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "ħ": "h",
	"ŧ": "t", "ς": "σ",
}

static var _color_code := RegEx.create_from_string(r"(?i)\^(?:\d|x[\da-f]{3})|§[\da-z]")
static var _beyond_ascii := RegEx.create_from_string(r"[^ -~]")
static var _invisible := RegEx.create_from_string(r"\p{Cf}")
static var _leading_punctuation := RegEx.create_from_string(r"^[^\p{L}\p{N}]+")
static var _digit_run := RegEx.create_from_string(r"\d+")


## The text without control characters, and without colour codes such as Quake's ^1 unless they are all of it.
static func plain(text: String) -> String:
	var uncolored := _color_code.sub(text, "", true)
	return (uncolored if uncolored.strip_edges() else text).strip_escapes()


## The text without case, accents or invisible characters, so that "zurich" finds "Zürich".
static func fold(text: String) -> String:
	var folded := plain(text).to_lower()
	if _beyond_ascii.search(folded):
		folded = _invisible.sub(folded, "", true)
		folded = TextServerManager.get_primary_interface().strip_diacritics(folded).to_lower()
		for letter in PLAIN_LETTERS:
			folded = folded.replace(letter, PLAIN_LETTERS[letter])
	return folded


## Puts "#2" before "#10", and gives nothing to a host who names a server "!!! Best".
static func sort_key(text: String) -> String:
	var key := _leading_punctuation.sub(fold(text), "")
	var numbers := _digit_run.search_all(key)
	numbers.reverse()
	for number in numbers:
		key = key.left(number.get_start()) + number.get_string().lpad(8, "0") + key.substr(number.get_end())
	return key
