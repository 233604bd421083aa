class_name MusterDescription
extends RichTextLabel
## Shows a server's description, with only the master's few BB-Code tags.
##
## The host's words are added as text and never reach Godot's BBCode parser, which could load files
## with [img] or make links with [url].

## A colour is moved towards the theme's own until their brightness differs by no more than this.
const MAX_LUMINANCE_GAP := 0.5
const MAX_DEPTH := 16

static var _tag := RegEx.create_from_string(
	r"(?i)\[(lr|lf|\*|/?(?:b|s|center|list)|color=#[0-9a-f]{6}|/color)\]"
)

var _open: Array[String] = []


func show_description(description: String) -> void:
	clear()
	_open.clear()
	var shown := 0
	for found in _tag.search_all(description):
		add_text(description.substr(shown, found.get_start() - shown).strip_escapes())
		_apply(found.get_string(1).to_lower())
		shown = found.get_end()
	add_text(description.substr(shown).strip_escapes())


## No master has checked a LAN server's description, so a tag that is out of place is skipped.
func _apply(tag: String) -> void:
	if tag in ["lr", "lf"]:
		newline()
	elif tag == "*":
		add_text("\n• ")
	elif tag == "/list":
		newline()
	elif tag.begins_with("/"):
		if _open and _open.back() == tag.substr(1):
			_open.pop_back()
			pop()
	elif tag != "list" and _open.size() < MAX_DEPTH:
		_open.append(tag.get_slice("=", 0))
		match _open.back():
			"b":
				push_bold()
			"s":
				push_strikethrough()
			"center":
				push_paragraph(HORIZONTAL_ALIGNMENT_CENTER)
			"color":
				push_color(_readable(Color.html(tag.get_slice("=", 1))))


func _readable(color: Color) -> Color:
	var own := get_theme_color(&"default_color")
	var gap := absf(color.get_luminance() - own.get_luminance())
	return color.lerp(own, 1.0 - MAX_LUMINANCE_GAP / gap) if gap > MAX_LUMINANCE_GAP else color
