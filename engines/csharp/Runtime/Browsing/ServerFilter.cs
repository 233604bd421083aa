using System;
using System.Collections.Generic;
using System.Linq;

namespace Muster
{
    /// <summary>
    /// A server must meet everything that is set. Texts ignore case and accents, and an empty one asks for nothing.
    /// </summary>
    public sealed class ServerFilter
    {
        /// <summary>Words that must all occur in the name, game, map, mode, region, tags or address.</summary>
        public string Search;
        public string Game, Map, Mode, Version, Region, Country;
        /// <summary>The server must have all of these.</summary>
        public string[] Tags;
        public bool NotEmpty, NotFull, NoPassword, Official;
        /// <summary>Leaves out servers that the master found offline. Those not checked yet stay.</summary>
        public bool NotOffline;

        /// <summary>Keeps the order, so a sorted list need not be sorted again when only the filter changes.</summary>
        public List<ServerEntry> Apply(IEnumerable<ServerEntry> servers)
        {
            if (NotEmpty) servers = servers.Where(server => server.Players > 0);
            if (NotFull) servers = servers.Where(server => !server.IsFull);
            if (NoPassword) servers = servers.Where(server => !server.HasPassword);
            if (Official) servers = servers.Where(server => server.IsOfficial);
            if (NotOffline) servers = servers.Where(server => !server.IsOffline);
            var labels = new Dictionary<string, string>
            {
                ["Game"] = Game, ["Map"] = Map, ["Mode"] = Mode,
                ["Version"] = Version, ["Region"] = Region, ["Country"] = Country,
            };
            foreach (var label in labels.Where(pair => !string.IsNullOrEmpty(pair.Value)))
            {
                var isWanted = SameAs(label.Value);
                servers = servers.Where(server => isWanted(server.Fields.Text(label.Key) ?? ""));
            }
            foreach (var isWanted in (Tags ?? new string[0]).Select(SameAs))
                servers = servers.Where(server => server.Fields.Texts("Tags").Any(isWanted));
            foreach (var word in ServerText.Fold(Search).Split(' '))
                servers = servers.Where(server => server.SearchText.Contains(word));
            return servers.ToList();
        }

        /// <summary>Thousands of servers share a few labels, so each label is folded once.</summary>
        static Func<string, bool> SameAs(string wanted)
        {
            var folded = Fold(wanted);
            var verdicts = new Dictionary<string, bool>();
            return label =>
            {
                if (!verdicts.ContainsKey(label)) verdicts[label] = Fold(label) == folded;
                return verdicts[label];
            };
        }

        static string Fold(string label) => ServerText.Fold(ServerText.WithoutColorCodes(label));
    }
}
