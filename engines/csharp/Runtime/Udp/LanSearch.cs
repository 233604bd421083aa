using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Net;
using System.Text;
using System.Threading.Tasks;

namespace Muster
{
    /// <summary>Finds the servers on this machine and its IPv4 networks, with no master.</summary>
    public sealed class LanSearch
    {
        /// <summary>Wi-Fi does not resend a lost broadcast.</summary>
        const int Rounds = 3;
        const int RoundMs = 200;
        const int MaxBeacons = 4096;

        /// <summary>The exchange with one beacon: a ping, a query for a cookie, and a query for its info.</summary>
        sealed class Exchange
        {
            public ulong Cookie;
            public readonly Stopwatch RoundTrip = new Stopwatch();
            public readonly List<DqpPacket> Fragments = new List<DqpPacket>();
            public ServerEntry Server;
        }

        readonly LanNetwork[] networks;
        readonly UdpPort socket = new UdpPort(IPAddress.Any, 0);
        readonly Dictionary<IPEndPoint, Exchange> exchanges = new Dictionary<IPEndPoint, Exchange>();
        readonly Dictionary<string, ServerEntry> byInstance = new Dictionary<string, ServerEntry>();

        LanSearch(LanNetwork[] networks) { this.networks = networks; }

        /// <summary>Broadcasts on every network, or asks only the given machines. It takes 0.6 seconds.</summary>
        public static Task<List<ServerEntry>> FindAsync(params IPAddress[] machines) => Task.Run(() =>
        {
            var given = machines.Select(machine => new LanNetwork(machine, mask: IPAddress.Broadcast));
            return new LanSearch(machines.Length > 0 ? given.ToArray() : LanNetwork.Own()).Run();
        });

        async Task<List<ServerEntry>> Run()
        {
            // A firewall may keep even this machine's own broadcasts from it, so its addresses are asked too.
            var addresses = networks.SelectMany(network => new[] { network.Address, network.Broadcast }).Distinct();
            var ping = new DqpPacket { Type = DqpType.Ping }.Encode();
            using (socket)
            {
                socket.Listen((datagram, peer) =>
                {
                    lock (exchanges) Take(DqpPacket.Decode(datagram), peer);
                });
                for (var round = 0; round < Rounds; round++)
                {
                    foreach (var address in addresses)
                        for (var index = 0; index < Beacon.PortCount; index++)
                            socket.Send(ping, new IPEndPoint(address, Beacon.FirstPort + index));
                    await Task.Delay(RoundMs);
                }
            }
            lock (exchanges) return byInstance.Values.ToList();
        }

        void Take(DqpPacket packet, IPEndPoint peer)
        {
            if (packet == null || !networks.Any(network => network.Contains(peer.Address))) return;
            if (!exchanges.TryGetValue(peer, out var exchange))
            {
                if (exchanges.Count == MaxBeacons) return;
                exchange = exchanges[peer] = new Exchange();
            }
            if (exchange.Server != null) return;
            if (packet.Type == DqpType.Result) TakeFragment(packet, peer, exchange);
            var isNewChallenge = packet.Type == DqpType.Challenge && packet.Cookie != exchange.Cookie;
            if (isNewChallenge) exchange.Cookie = packet.Cookie;
            if (!isNewChallenge && packet.Type != DqpType.Pong) return;
            exchange.RoundTrip.Restart();
            socket.Send(new DqpPacket { Type = DqpType.Query, Cookie = exchange.Cookie }.Encode(), peer);
        }

        void TakeFragment(DqpPacket packet, IPEndPoint peer, Exchange exchange)
        {
            if (packet.FragmentCount > DqpPacket.MaxFragments || packet.FragmentIndex >= packet.FragmentCount) return;
            var fragments = exchange.Fragments;
            fragments.RemoveAll(other =>
                other.Response != packet.Response || other.FragmentIndex == packet.FragmentIndex);
            fragments.Add(packet);
            if (fragments.Count < packet.FragmentCount) return;

            var roundTripMs = exchange.RoundTrip.Elapsed.TotalMilliseconds;
            var body = fragments.OrderBy(part => part.FragmentIndex).SelectMany(part => part.Payload).ToArray();
            var info = JsonReader.ReadObjectOrNull(Encoding.UTF8.GetString(body)).Object("sections").Object("info");
            exchange.Server = Add(info, peer.Address);
            if (exchange.Server != null) exchange.Server.PingMs = roundTripMs;
        }

        ServerEntry Add(Dictionary<string, object> info, IPAddress heardAt)
        {
            var instance = info.Object("lan").Text("instance");
            // A server that listens on one address is of use only if that is on the network where it was heard.
            if (!IPAddress.TryParse(info.Object("lan").Text("address") ?? "", out var address)) address = heardAt;
            if (instance == null || !networks.Any(network => network.Contains(heardAt) && network.Contains(address)))
                return null;
            var server = BeaconInfo.ToEntry(info, address);
            // Unlike loopback, a LAN address can be passed on to a friend.
            if (server != null && (!byInstance.ContainsKey(instance) || !IPAddress.IsLoopback(address)))
                byInstance[instance] = server;
            return server;
        }
    }
}
