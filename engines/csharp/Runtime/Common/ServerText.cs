using System;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

namespace Muster
{
    /// <summary>Turns what a stranger's server says into text that a label can only show.</summary>
    static class ServerText
    {
        // A master puts U+200B into words that look like markup. They need none here, and few game fonts have it.
        static readonly Regex Controls = new Regex(@"[\p{Cc}\u200B\u2028-\u202E\u2066-\u2069]");
        static readonly Regex ColorCodes = new Regex(@"\^\d|\^x[\da-f]{3}|§[\da-z]", AnyCase);
        static readonly Regex LineTags = new Regex(@"\[(?:LF|LR|\*|/LIST)\]", AnyCase);
        static readonly Regex StyleTags = new Regex(@"\[(/?(B|S|CENTER|COLOR|LIST)|COLOR=#[\da-f]{6})\]", AnyCase);
        static readonly Regex AccentsAndInvisibles = new Regex(@"[\u0300-\u036F\uFE00-\uFE0F\p{Cf}]");
        static readonly Regex Escapes = new Regex(@"\\(?=[nrtuUv])");
        static readonly string[,] LettersWithoutAccent =
        {
            { "ł", "l" }, { "ø", "o" }, { "đ", "d" }, { "ð", "d" }, { "ħ", "h" }, { "ı", "i" },
            { "ß", "ss" }, { "æ", "ae" }, { "œ", "oe" }, { "þ", "th" }, { "ŧ", "t" }, { "ς", "σ" },
        };
        const RegexOptions AnyCase = RegexOptions.IgnoreCase | RegexOptions.CultureInvariant;

        /// <summary>A text that is nothing but colour codes is left as it is.</summary>
        public static string WithoutColorCodes(string text)
        {
            var plain = ColorCodes.Replace(text ?? "", "");
            return string.IsNullOrWhiteSpace(plain) ? text ?? "" : plain;
        }

        /// <summary>
        /// Unity's labels read <c>&lt;…&gt;</c> as markup by default, and TextMeshPro also reads <c>\n</c> and
        /// <c>\u003c</c>, so those characters are replaced with others that look like them.
        /// </summary>
        public static string Plain(string text) =>
            Escapes.Replace(Controls.Replace(text ?? "", "").Replace('<', '‹').Replace('>', '›'), "\u2216");

        /// <summary>BB-Code without its styles, with a line for each break and list item.</summary>
        public static string FromBBCode(string text) =>
            string.Join("\n", LineTags.Split(StyleTags.Replace(WithoutColorCodes(text), "")).Select(Plain)).Trim();

        /// <summary>Text without case or accents, so that "zurich" finds "Zürich".</summary>
        public static string Fold(string text)
        {
            var folded = AccentsAndInvisibles.Replace(Decompose(Plain(text)), "").ToLowerInvariant();
            for (var row = 0; row < LettersWithoutAccent.GetLength(0); row++)
                folded = folded.Replace(LettersWithoutAccent[row, 0], LettersWithoutAccent[row, 1]);
            return folded;
        }

        static string Decompose(string text)
        {
            try { return text.Normalize(NormalizationForm.FormKD); }
            // Normalize refuses lone surrogates and noncharacters, and one such name must not break a search.
            catch (ArgumentException) { return text; }
        }
    }
}
