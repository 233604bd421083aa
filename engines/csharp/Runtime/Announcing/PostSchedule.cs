using System;
using System.Diagnostics;

namespace Muster
{
    /// <summary>Decides when the next heartbeat is due on one route, and which event it carries.</summary>
    sealed class PostSchedule
    {
        const double EventGapMs = 500;
        const double FirstRetryMs = 1000;

        readonly Stopwatch clock = Stopwatch.StartNew();
        readonly Random random = new Random(Guid.NewGuid().GetHashCode());
        readonly double intervalMs;
        readonly double updateGapMs;
        string waitingEvent;
        bool hasChange;
        int failures;
        double postedAtMs, dueAtMs, notBeforeMs;

        public PostSchedule(AnnouncerOptions options)
        {
            intervalMs = options.Interval.TotalMilliseconds;
            updateGapMs = options.UpdateGap.TotalMilliseconds;
        }

        public double MsUntilDue
        {
            get
            {
                var gapMs = waitingEvent == null ? updateGapMs : Math.Min(EventGapMs, updateGapMs);
                var wantedAtMs = hasChange ? Math.Min(dueAtMs, postedAtMs + gapMs) : dueAtMs;
                return Math.Max(wantedAtMs, notBeforeMs) - NowMs;
            }
        }

        double NowMs => clock.Elapsed.TotalMilliseconds;

        /// <summary>Of several events that wait for one post, the last counts.</summary>
        public void NoteChange(string gameEvent)
        {
            hasChange = true;
            waitingEvent = gameEvent ?? waitingEvent;
        }

        /// <summary>Gives the event that this post carries, if any.</summary>
        public string BeginPost()
        {
            var gameEvent = waitingEvent;
            waitingEvent = null;
            hasChange = false;
            postedAtMs = NowMs;
            return gameEvent;
        }

        public void EndPost(string gameEvent, PostOutcome outcome)
        {
            if (outcome.IsAccepted)
            {
                failures = 0;
                dueAtMs = postedAtMs + intervalMs * Between(0.8, 1);
                return;
            }
            waitingEvent = waitingEvent ?? gameEvent;
            // A master that was down waits three intervals before it drops anyone, so retries must come sooner.
            // After not_owner, the place falls free when its holder expires, and should be taken soon after.
            var longestMs = intervalMs * (outcome.FailureCode == "not_owner" ? 0.25 : 1.5);
            var backOffMs = Math.Min(FirstRetryMs * Math.Pow(2, failures++), longestMs);
            dueAtMs = NowMs + Math.Max(backOffMs * Between(0.5, 1), outcome.RetryAfterMs * Between(1, 1.2));
            if (!outcome.IsInvalid) notBeforeMs = dueAtMs;
        }

        /// <summary>
        /// Servers that started together, or lost their master together, must not keep posting together.
        /// </summary>
        double Between(double low, double high) => low + random.NextDouble() * (high - low);
    }
}
