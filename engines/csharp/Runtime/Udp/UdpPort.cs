using System;
using System.Net;
using System.Net.Sockets;
using System.Threading.Tasks;

namespace Muster
{
    /// <summary>A UDP socket that no peer's failure can stop.</summary>
    sealed class UdpPort : IDisposable
    {
        readonly UdpClient client;
        volatile bool isClosed;

        /// <summary>Port 0 takes a free one. <see cref="IPAddress.IPv6Any"/> takes IPv4 as well.</summary>
        public UdpPort(IPAddress address, int port)
        {
            client = new UdpClient(address.AddressFamily);
            try
            {
                if (address.Equals(IPAddress.IPv6Any)) client.Client.DualMode = true;
                client.EnableBroadcast = address.Equals(IPAddress.Any);
                // Mono shares UDP ports by default, so two servers would both take the first free one.
                client.Client.SetSocketOption(SocketOptionLevel.Socket, SocketOptionName.ReuseAddress, false);
                client.Client.Bind(new IPEndPoint(address, port));
            }
            catch
            {
                client.Close();
                throw;
            }
        }

        public int Number => ((IPEndPoint)client.Client.LocalEndPoint).Port;

        /// <summary>Gives null if every port of the range is taken.</summary>
        public static UdpPort FirstFree(IPAddress address, int firstPort, int count)
        {
            for (var port = firstPort; port < firstPort + count; port++)
            {
                try { return new UdpPort(address, port); }
                // Windows denies access to a port that another program holds exclusively.
                catch (SocketException error) when (error.SocketErrorCode == SocketError.AddressAlreadyInUse
                    || error.SocketErrorCode == SocketError.AccessDenied) { }
            }
            return null;
        }

        /// <summary>
        /// Passes each datagram on, one at a time and off the game's thread, until the port is closed.
        /// </summary>
        public void Listen(Action<byte[], IPEndPoint> onDatagram) => Task.Run(async () =>
        {
            while (!isClosed)
            {
                try
                {
                    var datagram = await client.ReceiveAsync();
                    onDatagram(datagram.Buffer, datagram.RemoteEndPoint);
                }
                catch (Exception error) when (IsSocketError(error)) { }
            }
        });

        /// <summary>A datagram that cannot be sent is lost like any other.</summary>
        public void Send(byte[] datagram, IPEndPoint peer)
        {
            try { client.Client.SendTo(datagram, peer); }
            catch (Exception error) when (IsSocketError(error)) { }
        }

        public void Dispose()
        {
            isClosed = true;
            client.Client?.Close();
        }

        static bool IsSocketError(Exception error) => error is SocketException || error is ObjectDisposedException;
    }
}
