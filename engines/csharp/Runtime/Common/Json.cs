using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

namespace Muster
{
    /// <summary>Writes JSON, and picks typed members out of what <see cref="JsonReader"/> gave.</summary>
    static class Json
    {
        /// <summary>A stack overflow cannot be caught, so nesting is bounded in both directions.</summary>
        public const int MaxDepth = 64;

        static readonly Regex NeedsEscape = new Regex(@"[\x00-\x1f""\\]");

        /// <exception cref="ArgumentException">The value holds something that JSON cannot.</exception>
        public static string Write(object value, int depth = 0)
        {
            if (depth > MaxDepth) throw new ArgumentException("The value is nested too deeply, or holds itself.");
            if (value == null) return "null";
            if (value is bool) return (bool)value ? "true" : "false";
            if (value is string || value is char || value is Enum) return Quote(value.ToString());
            if (value is IConvertible && !(value is DateTime)) return WriteNumber(value);
            if (value is IDictionary members)
            {
                var names = members.Keys.Cast<object>();
                var pairs = names.Select(name => Quote(name.ToString()) + ":" + Write(members[name], depth + 1));
                return "{" + string.Join(",", pairs) + "}";
            }
            if (value is IEnumerable items)
                return "[" + string.Join(",", items.Cast<object>().Select(item => Write(item, depth + 1))) + "]";
            throw new ArgumentException(
                $"A {value.GetType()} is not JSON. Use strings, numbers, booleans, lists and dictionaries.");
        }

        /// <summary>Gives null for an absent member, and for any member of an absent object.</summary>
        public static object Get(this IReadOnlyDictionary<string, object> json, string name) =>
            json != null && json.TryGetValue(name, out var value) ? value : null;

        public static string Text(this IReadOnlyDictionary<string, object> json, string name) =>
            json.Get(name) as string;

        public static double? Number(this IReadOnlyDictionary<string, object> json, string name) =>
            json.Get(name) as double?;

        public static bool Flag(this IReadOnlyDictionary<string, object> json, string name) =>
            true.Equals(json.Get(name));

        public static Dictionary<string, object> Object(this IReadOnlyDictionary<string, object> json, string name) =>
            json.Get(name) as Dictionary<string, object>;

        public static IEnumerable<string> Texts(this IReadOnlyDictionary<string, object> json, string name) =>
            Items(json, name).OfType<string>();

        public static IEnumerable<Dictionary<string, object>> Objects(
            this IReadOnlyDictionary<string, object> json, string name) =>
            Items(json, name).OfType<Dictionary<string, object>>();

        static List<object> Items(IReadOnlyDictionary<string, object> json, string name) =>
            json.Get(name) as List<object> ?? new List<object>();

        static string Quote(string text) =>
            "\"" + NeedsEscape.Replace(text, match => $"\\u{(int)match.Value[0]:x4}") + "\"";

        static string WriteNumber(object value)
        {
            var number = Convert.ToDouble(value);
            if (double.IsNaN(number) || double.IsInfinity(number)) return "null";
            return Convert.ToString(value, CultureInfo.InvariantCulture);
        }
    }
}
