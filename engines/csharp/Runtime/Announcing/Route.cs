using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Http;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Muster
{
    /// <summary>One IP family's way to a master. A master lists the address that a post comes from.</summary>
    sealed class Route
    {
        const int MaxReplyBytes = 65536;
        readonly string master;
        readonly Uri url;
        readonly AddressFamily family;
        int failures;

        Route(string master, AddressFamily family)
        {
            this.master = master;
            this.family = family;
            url = new Uri(master + "/heartbeat?mend=1");
        }

        /// <summary>
        /// A master that is given by its address has one route, and one that is given by name may have two.
        /// </summary>
        public static IEnumerable<Route> To(string master, bool useIPv6)
        {
            var kind = new Uri(master).HostNameType;
            if (kind != UriHostNameType.IPv6) yield return new Route(master, AddressFamily.InterNetwork);
            if (kind != UriHostNameType.IPv4 && useIPv6) yield return new Route(master, AddressFamily.InterNetworkV6);
        }

        /// <summary>Posts once, and never throws.</summary>
        public async Task<PostOutcome> Post(Dictionary<string, object> heartbeat, CancellationToken cancel)
        {
            try
            {
                // HttpClient cannot be told which family to use, so the name is resolved here. TLS goes by Host.
                var target = new UriBuilder(url) { Host = (await Resolve(cancel)).ToString() };
                var request = new HttpRequestMessage(HttpMethod.Post, target.Uri)
                {
                    Content = new StringContent(Json.Write(heartbeat), Encoding.UTF8, "application/json"),
                    Headers = { Host = url.Authority, ConnectionClose = true, ExpectContinue = false },
                };
                return PostOutcome.Of(master, await Http.Send(request, MaxReplyBytes, cancel));
            }
            catch (Exception error)
            {
                failures++;
                return PostOutcome.Failure(master, (error as MusterException)?.Code ?? "unreachable", error.Message);
            }
        }

        /// <summary>Each failure moves on to the name's next address.</summary>
        async Task<IPAddress> Resolve(CancellationToken cancel)
        {
            var all = await Dns.GetHostAddressesAsync(url.IdnHost).OrCancel(cancel);
            var usable = all.Where(address => address.AddressFamily == family).ToArray();
            if (usable.Length == 0) throw new SocketException((int)SocketError.HostNotFound);
            return usable[failures % usable.Length];
        }
    }
}
