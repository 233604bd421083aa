using System;
using System.Collections.Generic;
using System.Linq;

namespace Muster
{
    /// <summary>
    /// What a server says about itself: the fields of a heartbeat, which the master validates and mends. Set them as
    /// often as you like, from any thread. A collection is copied, so assign it again after you change it.
    /// </summary>
    public sealed class ServerStatus
    {
        readonly Dictionary<string, string> jsonByField = new Dictionary<string, string>();

        internal event Action Changed;
        /// <summary>Gives the server's ID on masters, while it has an announcer.</summary>
        internal Func<string> ListId;

        public int Port { get => Count("Port"); set => this["Port"] = value == 0 ? null : (object)value; }
        public string Name { get => this["Name"] as string; set => this["Name"] = value; }
        public string Game { get => this["Game"] as string; set => this["Game"] = value; }
        public string Version { get => this["Version"] as string; set => this["Version"] = value; }
        public string Map { get => this["Map"] as string; set => this["Map"] = value; }
        public string Mode { get => this["Mode"] as string; set => this["Mode"] = value; }
        public string Region { get => this["Region"] as string; set => this["Region"] = value; }
        public string Description { get => this["Description"] as string; set => this["Description"] = value; }
        public int Players { get => Count("Players"); set => this["Players"] = value; }
        public int MaxPlayers { get => Count("MaxPlayers"); set => this["MaxPlayers"] = value; }
        public int Bots { get => Count("Bots"); set => this["Bots"] = value; }
        public bool HasPassword { get => true.Equals(this["HasPassword"]); set => this["HasPassword"] = value; }
        public string Hostname { get => this["Hostname"] as string; set => this["Hostname"] = value; }
        public string JoinUrl { get => this["JoinUrl"] as string; set => this["JoinUrl"] = value; }
        public bool HideAddress { get => true.Equals(this["HideAddress"]); set => this["HideAddress"] = value; }
        public bool Unlisted { get => true.Equals(this["Unlisted"]); set => this["Unlisted"] = value; }
        public string Room { get => this["Room"] as string; set => this["Room"] = value; }
        public IEnumerable<string> Tags { get => Snapshot().Texts("Tags"); set => this["Tags"] = value; }

        /// <summary>Any field by its name, such as <c>Custom</c> or <c>Details</c>. Null removes it.</summary>
        /// <exception cref="ArgumentException">The value cannot be written as JSON.</exception>
        public object this[string field]
        {
            get
            {
                lock (jsonByField) return jsonByField.TryGetValue(field, out var json) ? JsonReader.Read(json) : null;
            }
            set
            {
                var json = value == null ? null : Json.Write(value);
                lock (jsonByField)
                {
                    jsonByField.TryGetValue(field, out var before);
                    if (json == before) return;
                    if (json == null) jsonByField.Remove(field);
                    else jsonByField[field] = json;
                }
                Changed?.Invoke();
            }
        }

        internal Dictionary<string, object> Snapshot()
        {
            lock (jsonByField) return jsonByField.ToDictionary(pair => pair.Key, pair => JsonReader.Read(pair.Value));
        }

        int Count(string field) => (int)(this[field] as double? ?? 0);
    }
}
