using System;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Threading;
using System.Threading.Tasks;

namespace Muster
{
    sealed class HttpReply
    {
        public int Status;
        public HttpResponseHeaders Headers;
        /// <summary>Null unless the body is a JSON object.</summary>
        public Dictionary<string, object> Body;

        public string NotFromMaster => $"The reply, with HTTP status {Status}, is not a master's.";
    }

    /// <summary>Makes one request, within bounds on its time and size.</summary>
    static class Http
    {
        const int SilenceTimeoutMs = 10000;
        const int TotalTimeoutMs = 120000;

        // A redirect could take a server's keys anywhere, and a master would list a proxy's address.
        static readonly HttpClient Poster = NewClient(
            new HttpClientHandler { AllowAutoRedirect = false, UseProxy = false });
        static readonly HttpClient Getter = NewClient(
            new HttpClientHandler { AutomaticDecompression = DecompressionMethods.GZip });

        /// <exception cref="MusterException">No complete reply arrived.</exception>
        public static async Task<HttpReply> Send(
            HttpRequestMessage request, int maxBytes, CancellationToken cancel, Action onReply = null)
        {
            var client = request.Method == HttpMethod.Post ? Poster : Getter;
            using (request)
            using (var total = new CancellationTokenSource(TotalTimeoutMs))
            using (var silence = CancellationTokenSource.CreateLinkedTokenSource(cancel, total.Token))
            {
                try
                {
                    silence.CancelAfter(SilenceTimeoutMs);
                    var sending = client.SendAsync(request, HttpCompletionOption.ResponseHeadersRead, silence.Token);
                    using (var response = await sending.OrCancel(silence.Token))
                    {
                        onReply?.Invoke();
                        var text = await ReadText(await response.Content.ReadAsStreamAsync(), maxBytes, silence);
                        var body = JsonReader.ReadObjectOrNull(text);
                        var status = (int)response.StatusCode;
                        return new HttpReply { Status = status, Headers = response.Headers, Body = body };
                    }
                }
                // Each runtime throws types of its own for a failed connection, certificate or gzip stream.
                catch (Exception error) when (!(error is MusterException))
                {
                    var reason = silence.IsCancellationRequested ? "timed out" : error.GetBaseException().Message;
                    throw new MusterException("unreachable", $"No answer: {reason}", error);
                }
            }
        }

        static async Task<string> ReadText(Stream body, int maxBytes, CancellationTokenSource silence)
        {
            var bytes = new MemoryStream();
            var buffer = new byte[16384];
            while (true)
            {
                silence.CancelAfter(SilenceTimeoutMs);
                var count = await body.ReadAsync(buffer, 0, buffer.Length, silence.Token).OrCancel(silence.Token);
                if (count == 0) break;
                if (bytes.Length + count > maxBytes)
                    throw new MusterException("bad_reply", $"The reply is over {maxBytes} bytes.");
                bytes.Write(buffer, 0, count);
            }
            bytes.Position = 0;
            return new StreamReader(bytes).ReadToEnd();
        }

        static HttpClient NewClient(HttpClientHandler handler)
        {
            handler.MaxConnectionsPerServer = 64;
            var client = new HttpClient(handler);
            // CDNs challenge or block a request that has none.
            client.DefaultRequestHeaders.UserAgent.ParseAdd("Muster-CSharp");
            return client;
        }
    }
}
