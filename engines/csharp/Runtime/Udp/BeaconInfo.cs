using System.Collections.Generic;
using System.Linq;
using System.Net;

namespace Muster
{
    /// <summary>Translates between a server's fields and the <c>info</c> section that its beacon sends.</summary>
    static class BeaconInfo
    {
        static readonly Dictionary<string, string> MemberByField = new Dictionary<string, string>
        {
            ["Name"] = "name", ["Map"] = "map", ["Game"] = "app", ["Version"] = "game_version",
            ["Mode"] = "mode", ["Region"] = "region", ["Port"] = "port", ["Players"] = "players",
            ["MaxPlayers"] = "max_players", ["Bots"] = "bots", ["Description"] = "description",
            ["Tags"] = "tags", ["Custom"] = "custom",
        };

        /// <param name="address">Null unless the server listens on one address alone.</param>
        public static Dictionary<string, object> Describe(ServerStatus status, string instance, IPAddress address)
        {
            var fields = status.Snapshot();
            var info = MemberByField.Where(pair => fields.ContainsKey(pair.Key))
                .ToDictionary(pair => pair.Value, pair => fields[pair.Key]);
            info["visibility"] = fields.Flag("HasPassword") ? "password" : "public";
            info["lan"] = new Dictionary<string, object>
            {
                ["instance"] = instance,
                ["query_protocol"] = fields.Get("QueryProtocol"),
                ["query_port"] = fields.Get("SQPPort"),
                ["address"] = address?.ToString(),
                ["list_id"] = status.ListId?.Invoke(),
            };
            return info;
        }

        /// <summary>Gives null if the fields would not do for an entry of the list.</summary>
        public static ServerEntry ToEntry(Dictionary<string, object> info, IPAddress address)
        {
            var lan = info.Object("lan");
            var fields = MemberByField.ToDictionary(pair => pair.Key, pair => info.Get(pair.Value));
            fields["ID"] = lan.Text("list_id") ?? Hashes.Short($"muster address {address}:{info.Get("port")}");
            fields["IP"] = address.ToString();
            fields["HasPassword"] = info.Text("visibility") == "password";
            fields["QueryProtocol"] = lan.Get("query_protocol");
            fields["SQPPort"] = lan.Get("query_port");
            fields["SQPStatus"] = "online";
            return ServerEntry.Read(fields, isLan: true);
        }
    }
}
