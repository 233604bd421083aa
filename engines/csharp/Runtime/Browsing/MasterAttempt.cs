using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;

namespace Muster
{
    /// <summary>One master's turn at answering a player.</summary>
    sealed class MasterAttempt
    {
        /// <summary>Room for 10,000 entries of the largest size, so that spam cannot make a list unreadable.</summary>
        const int MaxBytes = 160 * 1024 * 1024;

        public readonly string Url;
        /// <summary>Whether a reply has begun, which shows that the master is alive.</summary>
        public volatile bool HasReplied;
        readonly CancellationToken cancel;

        public MasterAttempt(string url, CancellationToken cancel)
        {
            Url = url;
            this.cancel = cancel;
        }

        public Task<HttpReply> Get(string path, string etag = null)
        {
            var request = new HttpRequestMessage(HttpMethod.Get, $"{Url}/{path}");
            if (etag != null) request.Headers.TryAddWithoutValidation("If-None-Match", etag);
            return Http.Send(request, MaxBytes, cancel, () => HasReplied = true);
        }

        public static MusterException Unexpected(HttpReply reply) => new MusterException(
            "bad_reply",
            ServerText.Plain(reply.Body.Text("message") ?? reply.NotFromMaster));
    }
}
