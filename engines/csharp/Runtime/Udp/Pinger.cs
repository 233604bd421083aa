using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading.Tasks;

namespace Muster
{
    /// <summary>
    /// Measures the round trip to servers. Filter first: each one that is asked sees the player's address.
    /// </summary>
    public static class Pinger
    {
        const int AtOnce = 64;
        const int Attempts = 2;
        const int TimeoutMs = 1000;

        /// <summary>A first request in each protocol. Any answer will do, even a challenge.</summary>
        static readonly Dictionary<string, byte[]> RequestByProtocol = new Dictionary<string, byte[]>
        {
            ["ping"] = Encoding.ASCII.GetBytes("ping"),
            ["dqp"] = new DqpPacket { Type = DqpType.Ping }.Encode(),
            ["sqp"] = new byte[5],
            ["a2s"] = new byte[] { 255, 255, 255, 255 }
                .Concat(Encoding.ASCII.GetBytes("TSource Engine Query\0")).ToArray(),
        };

        /// <summary>
        /// Sets each server's <see cref="ServerEntry.PingMs"/>, or clears it if the server is silent.
        /// </summary>
        public static async Task PingAsync(IEnumerable<ServerEntry> servers)
        {
            var waiting = new ConcurrentQueue<ServerEntry>(servers);
            var results = new ConcurrentDictionary<ServerEntry, double?>();
            await Task.WhenAll(Enumerable.Range(0, AtOnce).Select(_ => Task.Run(async () =>
            {
                ServerEntry server;
                while (waiting.TryDequeue(out server)) results[server] = await Measure(server);
            })));
            // This runs on the caller's thread, so the entries never change while the game is sorting them.
            foreach (var result in results) result.Key.PingMs = result.Value;
        }

        static async Task<double?> Measure(ServerEntry server)
        {
            var port = (int)(server.Fields.Number("SQPPort") ?? 0);
            var protocol = server.Fields.Text("QueryProtocol") ?? "";
            if (server.IP == null || port == 0 || !RequestByProtocol.ContainsKey(protocol)) return null;
            var request = RequestByProtocol[protocol];
            var target = new IPEndPoint(IPAddress.Parse(server.IP), port);
            for (var attempt = 0; attempt < Attempts; attempt++)
            {
                try
                {
                    using (var socket = new UdpClient(target.AddressFamily))
                    {
                        socket.Connect(target);
                        var clock = Stopwatch.StartNew();
                        socket.Send(request, request.Length);
                        var answer = socket.ReceiveAsync();
                        await Task.WhenAny(answer, Task.Delay(TimeoutMs));
                        if (answer.Status == TaskStatus.RanToCompletion) return clock.Elapsed.TotalMilliseconds;
                    }
                }
                // This machine has no route to the server, as when it lacks IPv6.
                catch (SocketException) { break; }
            }
            return null;
        }
    }
}
