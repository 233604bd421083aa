using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Muster
{
    /// <summary><see cref="Players"/> puts the busiest first. The others go from low to high.</summary>
    public enum SortBy { Players, Name, Game, Map, Mode, Version, Region, Country, Ping }

    public static class ServerOrder
    {
        static readonly Regex Digits = new Regex("[0-9]+");
        static readonly Regex LeadingPunctuation = new Regex(@"^[^\p{L}\p{N}]+");

        /// <summary>
        /// A sorted copy. Offline servers, and those that lack the value, come last in either direction. Ties go by
        /// name and then by ID, so rows keep their places between refreshes.
        /// </summary>
        public static List<ServerEntry> Sorted(
            this IEnumerable<ServerEntry> servers, SortBy by = SortBy.Players, bool reverse = false)
        {
            var all = servers.ToList();
            var rankOf = Ranking(all, by);
            return all.OrderBy(server => server.IsOffline)
                .ThenBy(server => (reverse ? -rankOf(server) : rankOf(server)) ?? double.MaxValue)
                .ThenBy(server => server.NameKey, StringComparer.Ordinal)
                .ThenBy(server => server.Id, StringComparer.Ordinal)
                .ToList();
        }

        /// <summary>Naming a server "!!! Best" gains nothing, and "#2" comes before "#10".</summary>
        internal static string KeyOf(string text)
        {
            var words = LeadingPunctuation.Replace(ServerText.Fold(text), "");
            return Digits.Replace(words, digits => digits.Value.PadLeft(8, '0'));
        }

        static Func<ServerEntry, double?> Ranking(List<ServerEntry> servers, SortBy by)
        {
            // Anyone can claim any count, so only servers that answer their master or the player rank by it.
            if (by == SortBy.Players)
                return server => server.IsOnline || server.PingMs != null ? -server.Players : (double?)null;
            if (by == SortBy.Ping) return server => server.PingMs;
            if (by == SortBy.Name) return Alphabetically(servers, server => server.NameKey, key => key);
            var field = by.ToString();
            return Alphabetically(
                servers,
                server => server.Fields.Text(field) ?? "",
                label => KeyOf(ServerText.WithoutColorCodes(label)));
        }

        static Func<ServerEntry, double?> Alphabetically(
            List<ServerEntry> servers, Func<ServerEntry, string> textOf, Func<string, string> keyOf)
        {
            var ranks = new Dictionary<string, double?>();
            foreach (var text in servers.Select(textOf).Distinct().OrderBy(keyOf, StringComparer.Ordinal))
                ranks[text] = text == "" ? (double?)null : ranks.Count;
            return server => ranks[textOf(server)];
        }
    }
}
