using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Muster
{
    /// <summary>
    /// Keeps posting over one route, off the game's thread. One post at a time, so they arrive in order.
    /// </summary>
    sealed class Reporter
    {
        const int ShutdownTimeoutMs = 3000;
        static readonly string[] IdentityFields = { "Port", "Room", "Secret" };

        readonly Route route;
        readonly PostSchedule schedule;
        readonly Func<Dictionary<string, object>> makeHeartbeat;
        readonly Action<PostOutcome> onOutcome;
        readonly SemaphoreSlim wakeUp = new SemaphoreSlim(0);
        readonly CancellationTokenSource giveUp = new CancellationTokenSource();
        readonly Task posting;
        volatile bool isStopped;
        /// <summary>The post that removes the server as it was last posted.</summary>
        Dictionary<string, object> farewell;

        public volatile PostOutcome LastOutcome;

        public Reporter(
            Route route,
            PostSchedule schedule,
            Func<Dictionary<string, object>> makeHeartbeat,
            Action<PostOutcome> onOutcome)
        {
            this.route = route;
            this.schedule = schedule;
            this.makeHeartbeat = makeHeartbeat;
            this.onOutcome = onOutcome;
            posting = Task.Run(() => KeepPosting());
        }

        public void NoteChange(string gameEvent)
        {
            lock (schedule) schedule.NoteChange(gameEvent);
            if (wakeUp.CurrentCount == 0) wakeUp.Release();
        }

        public void Stop()
        {
            isStopped = true;
            wakeUp.Release();
        }

        /// <summary>Stops, and spends at most three seconds on telling the master.</summary>
        public async Task ShutDown()
        {
            Stop();
            using (var deadline = new CancellationTokenSource(ShutdownTimeoutMs))
            {
                // A heartbeat that arrived after the shutdown would list the server again.
                giveUp.CancelAfter(ShutdownTimeoutMs / 2);
                await posting;
                await SendFarewell(deadline.Token);
            }
        }

        async Task KeepPosting()
        {
            while (!isStopped)
            {
                double waitMs;
                lock (schedule) waitMs = schedule.MsUntilDue;
                if (waitMs > 0) await wakeUp.WaitAsync((int)Math.Ceiling(waitMs));
                else await Post();
            }
        }

        async Task Post()
        {
            string gameEvent;
            lock (schedule) gameEvent = schedule.BeginPost();
            var heartbeat = makeHeartbeat();
            if (gameEvent != null) heartbeat["Event"] = gameEvent;

            // With another Port or Room this is another server, and the old one would linger in the list.
            if (IdentityFields.Any(name => !Equals(heartbeat.Get(name), farewell.Get(name))))
                await SendFarewell(giveUp.Token);
            farewell = IdentityFields.Where(heartbeat.ContainsKey).ToDictionary(name => name, name => heartbeat[name]);
            farewell["Event"] = "shutdown";

            var outcome = await route.Post(heartbeat, giveUp.Token);
            lock (schedule) schedule.EndPost(gameEvent, outcome);
            LastOutcome = outcome;
            if (!isStopped) onOutcome(outcome);
        }

        async Task SendFarewell(CancellationToken cancel)
        {
            for (var waitedMs = 0.0; farewell != null;)
            {
                var retryAfterMs = (await route.Post(farewell, cancel)).RetryAfterMs;
                waitedMs += retryAfterMs;
                if (retryAfterMs <= 0 || waitedMs >= ShutdownTimeoutMs) return;
                await Task.WhenAny(Task.Delay((int)retryAfterMs, cancel));
            }
        }
    }
}
