using System;
using System.Collections.Generic;
using System.Linq;

namespace Muster
{
    /// <summary>What became of one heartbeat.</summary>
    sealed class PostOutcome
    {
        const int MaxWarnings = 8;
        const double MaxRetryAfterMs = 3600000;

        public bool IsAccepted;
        /// <summary>The heartbeat itself was at fault, so a changed one may do better at once.</summary>
        public bool IsInvalid;
        /// <summary>The warnings that came with an acceptance, or the one reason for a failure.</summary>
        public AnnouncerWarning[] Problems;
        public double RetryAfterMs;
        public IEnumerable<string> Masters;
        /// <summary>What the master calls itself.</summary>
        public string OwnUrl;
        public string JoinCode;

        public string FailureCode => IsAccepted ? null : Problems[0].Code;

        public static PostOutcome Failure(string master, string code, string message) =>
            new PostOutcome { Problems = new[] { new AnnouncerWarning(code, message, master) } };

        public static PostOutcome Of(string master, HttpReply reply)
        {
            var body = reply.Body;
            if (reply.Status == 200 && body.Text("status") == "success") return Acceptance(master, reply);

            var isRefusal = body.Text("status") == "error";
            var otherwise = reply.Headers.Location != null
                ? $"The master redirects to {reply.Headers.Location}: give that URL instead."
                : reply.NotFromMaster;
            var outcome = isRefusal
                ? Failure(master, body.Text("code"), body.Text("message"))
                : Failure(master, "bad_reply", otherwise);
            outcome.IsInvalid = isRefusal && (reply.Status == 400 || reply.Status == 413);
            var retryAfter = reply.Headers.RetryAfter?.Delta ?? reply.Headers.RetryAfter?.Date - reply.Headers.Date;
            outcome.RetryAfterMs = Math.Min(retryAfter?.TotalMilliseconds ?? 0, MaxRetryAfterMs);
            return outcome;
        }

        static PostOutcome Acceptance(string master, HttpReply reply) => new PostOutcome
        {
            IsAccepted = true,
            Problems = reply.Body.Objects("warnings").Take(MaxWarnings)
                .Select(warning => new AnnouncerWarning(warning.Text("code"), warning.Text("message"), master))
                .ToArray(),
            Masters = reply.Body.Texts("masters"),
            OwnUrl = reply.Headers.TryGetValues("X-Muster-Url", out var urls)
                ? KnownMasters.Normalize(urls.First())
                : null,
            JoinCode = reply.Body.Text("joinCode") is string code ? ServerText.Plain(code) : null,
        };
    }
}
