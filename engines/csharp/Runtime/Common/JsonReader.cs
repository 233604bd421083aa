using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Muster
{
    /// <summary>
    /// Reads JSON into dictionaries, lists, strings, doubles and booleans. .NET Standard 2.0 has no reader that
    /// works without reflection, which IL2CPP strips.
    /// </summary>
    sealed class JsonReader
    {
        readonly string text;
        int position;

        JsonReader(string text) { this.text = text; }

        /// <exception cref="FormatException">The text is not one JSON value.</exception>
        public static object Read(string text)
        {
            var reader = new JsonReader(text);
            var value = reader.ReadValue(0);
            reader.SkipSpace();
            if (reader.position < text.Length) throw reader.Malformed();
            return value;
        }

        /// <summary>Gives null unless the text is a JSON object.</summary>
        public static Dictionary<string, object> ReadObjectOrNull(string text)
        {
            try { return Read(text) as Dictionary<string, object>; }
            catch (FormatException) { return null; }
        }

        object ReadValue(int depth)
        {
            if (depth > Json.MaxDepth) throw Malformed();
            if (Take("\"")) return ReadString();
            if (Take("{")) return ReadMembers(depth + 1);
            if (Take("[")) return ReadItems(depth + 1);
            if (Take("true")) return true;
            if (Take("false")) return false;
            if (Take("null")) return null;
            return ReadNumber();
        }

        Dictionary<string, object> ReadMembers(int depth)
        {
            var members = new Dictionary<string, object>();
            if (Take("}")) return members;
            do
            {
                Expect("\"");
                var name = ReadString();
                Expect(":");
                members[name] = ReadValue(depth);
            } while (Take(","));
            Expect("}");
            return members;
        }

        List<object> ReadItems(int depth)
        {
            var items = new List<object>();
            if (Take("]")) return items;
            do items.Add(ReadValue(depth));
            while (Take(","));
            Expect("]");
            return items;
        }

        string ReadString()
        {
            var result = new StringBuilder();
            for (var next = ReadChar(); next != '"'; next = ReadChar())
                result.Append(next == '\\' ? ReadEscape() : next);
            return result.ToString();
        }

        char ReadEscape()
        {
            var letter = ReadChar();
            if (letter == 'u')
            {
                var digits = new string(new[] { ReadChar(), ReadChar(), ReadChar(), ReadChar() });
                return (char)int.Parse(digits, NumberStyles.AllowHexSpecifier);
            }
            var index = "\"\\/bfnrt".IndexOf(letter);
            if (index < 0) throw Malformed();
            return "\"\\/\b\f\n\r\t"[index];
        }

        double ReadNumber()
        {
            var start = position;
            while (position < text.Length && "+-.0123456789eE".IndexOf(text[position]) >= 0) position++;
            var digits = text.Substring(start, position - start);
            if (!double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out var number))
                throw Malformed();
            return number;
        }

        char ReadChar()
        {
            if (position == text.Length) throw Malformed();
            return text[position++];
        }

        bool Take(string token)
        {
            SkipSpace();
            if (string.CompareOrdinal(text, position, token, 0, token.Length) != 0) return false;
            position += token.Length;
            return true;
        }

        void Expect(string token)
        {
            if (!Take(token)) throw Malformed();
        }

        void SkipSpace()
        {
            while (position < text.Length && char.IsWhiteSpace(text[position])) position++;
        }

        FormatException Malformed() => new FormatException($"Malformed JSON at character {position}.");
    }
}
