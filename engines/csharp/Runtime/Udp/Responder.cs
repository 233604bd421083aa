using System;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;

namespace Muster
{
    /// <summary>Answers the pings of masters and players, and LAN discovery. Start it before the announcer.</summary>
    public sealed class Responder : IDisposable
    {
        const int FirstPort = 7980;
        const int PortCount = 64;
        static readonly byte[] Ping = Encoding.ASCII.GetBytes("ping");
        static readonly byte[] Pong = Encoding.ASCII.GetBytes("pong");

        readonly ServerStatus status;
        readonly UdpPort socket;
        readonly Beacon beacon;

        /// <summary>The UDP port that a host behind a router must forward, beside the game's.</summary>
        public int Port { get; }

        /// <param name="port">By default the first free one from 7980. Zero takes any free port.</param>
        /// <param name="address">By default all of them, over IPv4 and IPv6.</param>
        /// <param name="lan">Whether players on this machine's own networks can find the server.</param>
        /// <exception cref="SocketException">The port is taken.</exception>
        public Responder(ServerStatus status, int? port = null, IPAddress address = null, bool lan = true)
        {
            this.status = status ?? throw new ArgumentNullException(nameof(status));
            address = address ?? (Socket.OSSupportsIPv6 ? IPAddress.IPv6Any : IPAddress.Any);
            socket = port == null ? UdpPort.FirstFree(address, FirstPort, PortCount) : new UdpPort(address, port.Value);
            if (socket == null) throw new SocketException((int)SocketError.AddressAlreadyInUse);
            socket.Listen((datagram, peer) =>
            {
                if (datagram.SequenceEqual(Ping)) socket.Send(Pong, peer);
            });
            status["SQPPort"] = Port = socket.Number;
            status["QueryProtocol"] = "ping";
            if (lan) beacon = Beacon.Start(status, address);
        }

        public void Dispose()
        {
            socket.Dispose();
            beacon?.Dispose();
            status["QueryProtocol"] = null;
            status["SQPPort"] = null;
        }
    }
}
