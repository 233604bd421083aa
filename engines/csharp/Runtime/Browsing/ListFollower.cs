using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Muster
{
    /// <summary>
    /// Brings a list up to date from one master, through its change files where they reach back far enough.
    /// </summary>
    static class ListFollower
    {
        const int MaxWiderFiles = 4;
        static readonly TimeSpan WholeListEvery = TimeSpan.FromHours(1);

        public static bool IsWholeListDue(Snapshot list) =>
            (DateTime.UtcNow - list.WholeAt).Duration() > WholeListEvery;

        /// <exception cref="MusterException">The master gave no list.</exception>
        public static async Task<Snapshot> Refresh(MasterAttempt master, Snapshot held)
        {
            HttpReply narrowest = null;
            if (held?.Master == master.Url && !IsWholeListDue(held))
            {
                narrowest = await master.Get("changes/5.json", held.ChangesTag);
                if (narrowest.Status == 304) return held.ConfirmedBy(narrowest, held.ChangesTag);
                var followed = await CatchUp(master, held, narrowest.Body);
                if (followed != null) return followed.ConfirmedBy(narrowest, narrowest.Headers.ETag?.ToString());
            }
            var reply = await master.Get("list.json");
            var whole = Snapshot.Read(master.Url, reply.Body, held, DateTime.UtcNow);
            if (whole == null) throw MasterAttempt.Unexpected(reply);
            // The whole list can lag the narrowest change file.
            return (whole.Apply(narrowest?.Body) ?? whole).ConfirmedBy(reply, null);
        }

        static async Task<Snapshot> CatchUp(MasterAttempt master, Snapshot held, Dictionary<string, object> narrowest)
        {
            Func<Dictionary<string, object>, bool> reachesBack = file => file.Number("Since") <= held.Revision;
            var wider = narrowest.Objects("Wider").Take(MaxWiderFiles);
            if (narrowest.Text("Epoch") != held.Epoch) return null;
            if (!reachesBack(narrowest) && !wider.Any(reachesBack)) return null;

            // They are fetched in turn, so that each file is new enough to reach the one before it.
            var widestFirst = new Stack<Dictionary<string, object>>();
            widestFirst.Push(narrowest);
            foreach (var window in wider)
            {
                if (reachesBack(widestFirst.Peek())) break;
                widestFirst.Push((await master.Get($"changes/{window.Number("Seconds")}.json")).Body);
            }
            return widestFirst.Aggregate(held, (list, changes) => list?.Apply(changes));
        }
    }
}
