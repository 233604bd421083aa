using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Text.RegularExpressions;

namespace Muster
{
    /// <summary>
    /// One server of a list. Its texts are never null and hold no markup, so they can go straight into a label.
    /// <see cref="Fields"/> has everything as it was sent.
    /// </summary>
    public sealed class ServerEntry
    {
        static readonly Regex IdPattern = new Regex(@"^[A-Za-z0-9_-]{1,64}\z");
        static readonly string[] CountFields = { "Port", "SQPPort", "Players", "MaxPlayers", "Bots" };

        /// <summary>
        /// The entry's JSON: strings, doubles, booleans, lists and dictionaries, such as <c>Custom</c>.
        /// </summary>
        public IReadOnlyDictionary<string, object> Fields { get; }
        /// <summary>Whether <see cref="LanSearch"/> found it.</summary>
        public bool IsLan { get; }
        /// <summary>Null until <see cref="Pinger"/> has had an answer.</summary>
        public double? PingMs { get; internal set; }

        public string Id => Fields.Text("ID");
        /// <summary>Null for a server that hides its address, which is joined by its <see cref="JoinUrl"/>.</summary>
        public string IP => Fields.Text("IP");
        public int Port => Count("Port");
        /// <summary>Null if there is none. A stranger wrote it, so check its scheme before you use it.</summary>
        public string JoinUrl => Fields.Text("JoinUrl");
        public string Name => ServerText.Plain(ServerText.WithoutColorCodes(Fields.Text("Name")));
        public string Map => ServerText.Plain(ServerText.WithoutColorCodes(Fields.Text("Map")));
        public string Game => Label("Game");
        public string Version => Label("Version");
        public string Mode => Label("Mode");
        public string Region => Label("Region");
        public string Country => Label("Country");
        public string Room => Label("Room");
        public string Hostname => Label("Hostname");
        public string Description => ServerText.FromBBCode(Fields.Text("Description"));
        public IEnumerable<string> Tags => Fields.Texts("Tags").Select(ServerText.Plain);
        public int Players => Count("Players");
        public int MaxPlayers => Count("MaxPlayers");
        public int Bots => Count("Bots");
        public bool IsFull => MaxPlayers > 0 && Players >= MaxPlayers;
        public bool HasPassword => Fields.Flag("HasPassword");
        public bool IsOfficial => Fields.Flag("IsOfficial");
        /// <summary>A server that has not been checked yet is neither online nor offline.</summary>
        public bool IsOnline => Fields.Text("SQPStatus") == "online";
        public bool IsOffline => Fields.Text("SQPStatus") == "offline";

        // These are worked out when the entry is read, off the game's thread, to keep searching and sorting quick.
        internal readonly string SearchText;
        internal readonly string NameKey;

        ServerEntry(Dictionary<string, object> fields, bool isLan)
        {
            Fields = fields;
            IsLan = isLan;
            var address = IP == null ? "" : $"{IP}:{Port}";
            var tags = string.Join(" ", Tags);
            SearchText = ServerText.Fold($"{Name} {Game} {Map} {Mode} {Region} {tags} {Hostname} {address}");
            NameKey = ServerOrder.KeyOf(Name);
        }

        /// <summary>Gives null for an entry that a game could not show or join. Unknown fields do no harm.</summary>
        internal static ServerEntry Read(Dictionary<string, object> fields, bool isLan = false)
        {
            if (!IdPattern.IsMatch(fields.Text("ID") ?? "")) return null;
            if (string.IsNullOrWhiteSpace(fields.Text("Name"))) return null;
            if (!CountFields.All(name => fields.Get(name) == null || IsCount(fields[name]))) return null;
            var canBeJoined = fields.Get("IP") == null
                ? fields.Text("JoinUrl") != null
                : IPAddress.TryParse(fields.Text("IP") ?? "", out var _) && fields.Number("Port") > 0;
            return canBeJoined ? new ServerEntry(fields, isLan) : null;
        }

        static bool IsCount(object value) =>
            value is double number && number >= 0 && number <= ushort.MaxValue && number == Math.Floor(number);

        string Label(string field) => ServerText.Plain(Fields.Text(field));

        int Count(string field) => (int)(Fields.Number(field) ?? 0);
    }
}
