using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Muster
{
    /// <summary>The masters that the game gave, and a bounded number that those named.</summary>
    sealed class KnownMasters
    {
        const int MaxLearned = 8;
        static readonly Regex FileName = new Regex(@"/*(/(list|list\.json|heartbeat)/*)?$");

        public readonly string[] Configured;
        /// <summary>
        /// The most recently named first. One that is down may return, so it stays while there is room.
        /// </summary>
        public string[] Learned { get; private set; } = new string[0];

        public KnownMasters(IEnumerable<string> urls)
        {
            Configured = (urls ?? new string[0]).Select(Normalize).Distinct().ToArray();
            if (Configured.Length == 0 || Configured.Contains(null))
                throw new ArgumentException("Give one or more masters, as URLs such as https://master.example.com.");
        }

        public IEnumerable<string> All => Configured.Concat(Learned);

        /// <summary>
        /// Takes in the masters that <paramref name="source"/> named, but never from https down to http.
        /// </summary>
        public void Learn(string source, IEnumerable<string> named)
        {
            var offered = named.Select(Normalize).Where(url => url != null && (IsHttps(url) || !IsHttps(source)));
            Restore(new[] { source }.Concat(offered).Concat(Learned));
        }

        public void Restore(IEnumerable<string> urls) =>
            Learned = urls.Select(Normalize).Where(url => url != null).Except(Configured).Take(MaxLearned).ToArray();

        /// <summary>The one spelling of a master's base URL, or null if the text is none.</summary>
        public static string Normalize(string text)
        {
            if (!Uri.TryCreate(text?.Trim(), UriKind.Absolute, out var url) || text.Length > 250) return null;
            if (url.Scheme != "http" && url.Scheme != "https") return null;
            if (url.UserInfo + url.Query + url.Fragment != "") return null;
            return url.GetLeftPart(UriPartial.Authority) + FileName.Replace(url.AbsolutePath, "");
        }

        static bool IsHttps(string url) => url.StartsWith("https:", StringComparison.Ordinal);
    }
}
