using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;

namespace Muster
{
    /// <summary>Tells players on this machine's own networks about one server, from a port of its own.</summary>
    sealed class Beacon : IDisposable
    {
        public const int FirstPort = 7948;
        public const int PortCount = 32;
        const int CookiePeriodMs = 30000;
        const int RelistNetworksMs = 1000;

        readonly ServerStatus status;
        readonly IPAddress onlyAddress;
        readonly UdpPort socket;
        readonly string instance = Guid.NewGuid().ToString();
        readonly string cookieKey = Hashes.RandomKey();
        readonly Stopwatch clock = Stopwatch.StartNew();
        LanNetwork[] networks;
        long networksListedAtMs;
        uint revision;

        Beacon(ServerStatus status, IPAddress onlyAddress, UdpPort socket)
        {
            this.status = status;
            this.onlyAddress = onlyAddress;
            this.socket = socket;
            socket.Listen(Answer);
        }

        /// <summary>
        /// Gives null for a server with no IPv4 address, and on a machine that has 32 beacons already.
        /// </summary>
        public static Beacon Start(ServerStatus status, IPAddress address)
        {
            var isEverywhere = address.Equals(IPAddress.Any) || address.Equals(IPAddress.IPv6Any);
            if (!isEverywhere && address.AddressFamily != AddressFamily.InterNetwork) return null;
            // Only a socket on all addresses hears broadcasts, but a server on loopback must stay there.
            var listenOn = IPAddress.IsLoopback(address) ? address : IPAddress.Any;
            var socket = UdpPort.FirstFree(listenOn, FirstPort, PortCount);
            return socket == null ? null : new Beacon(status, isEverywhere ? null : address, socket);
        }

        public void Dispose() => socket.Dispose();

        void Answer(byte[] datagram, IPEndPoint peer)
        {
            var request = DqpPacket.Decode(datagram);
            if (request == null || status.Unlisted || status.HideAddress || !IsNeighbour(peer.Address)) return;
            var reply = new DqpPacket { Type = DqpType.Pong, Transaction = request.Transaction };
            if (request.Type == DqpType.Ping) socket.Send(reply.Encode(), peer);
            if (request.Type != DqpType.Query) return;

            // A sender can be forged, so a large reply goes only to one that has sent its cookie back.
            reply.Cookie = Cookie(peer, periodsAgo: 0);
            reply.Type = DqpType.Challenge;
            if (request.Cookie == reply.Cookie || request.Cookie == Cookie(peer, periodsAgo: 1)) SendInfo(reply, peer);
            else socket.Send(reply.Encode(), peer);
        }

        void SendInfo(DqpPacket reply, IPEndPoint peer)
        {
            var info = BeaconInfo.Describe(status, instance, onlyAddress);
            var body = Encoding.UTF8.GetBytes(Json.Write(new Dictionary<string, object>
            {
                ["rev"] = reply.Response = ++revision,
                ["etag"] = $"{instance} {revision}",
                ["ts"] = DateTimeOffset.UtcNow.ToUnixTimeSeconds(),
                ["sections"] = new Dictionary<string, object> { ["info"] = info },
            }));
            if (body.Length > DqpPacket.MaxFragments * DqpPacket.FragmentBytes) return;
            reply.Type = DqpType.Result;
            reply.FragmentCount = (ushort)Math.Ceiling((double)body.Length / DqpPacket.FragmentBytes);
            for (; reply.FragmentIndex < reply.FragmentCount; reply.FragmentIndex++)
            {
                var start = reply.FragmentIndex * DqpPacket.FragmentBytes;
                reply.Payload = body.Skip(start).Take(DqpPacket.FragmentBytes).ToArray();
                socket.Send(reply.Encode(), peer);
            }
        }

        /// <summary>Godot's integers are signed, so the top bit stays clear.</summary>
        ulong Cookie(IPEndPoint peer, int periodsAgo)
        {
            var period = clock.ElapsedMilliseconds / CookiePeriodMs - periodsAgo;
            return BitConverter.ToUInt64(Hashes.Sign(cookieKey, $"{peer} {period}"), 0) >> 1;
        }

        /// <summary>Interfaces come and go, but listing them is too slow to do for each datagram.</summary>
        bool IsNeighbour(IPAddress address)
        {
            if (networks == null || clock.ElapsedMilliseconds - networksListedAtMs > RelistNetworksMs)
            {
                networks = LanNetwork.Own();
                networksListedAtMs = clock.ElapsedMilliseconds;
            }
            return networks.Any(network => network.Contains(address));
        }
    }
}
