using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading.Tasks;

namespace Muster
{
    /// <summary>
    /// Gets the server list from whichever master can give a fresh one. All work is done off the game's thread, and
    /// an awaited result arrives back on it.
    /// </summary>
    public sealed class ListClient
    {
        static readonly Regex Separators = new Regex(@"[\s-]");
        static readonly Regex JoinCode = new Regex(@"^[A-Za-z0-9]{8}\z");

        readonly KnownMasters known;
        readonly SavedList saved;
        readonly Lazy<Snapshot> fromLastRun;
        Snapshot fromThisRun;
        Task<ServerList> refreshing;

        /// <param name="masters">Base URLs, the preferred one first.</param>
        public ListClient(params string[] masters) : this(masters, null) { }

        /// <param name="folder">Where the list is saved. Null is "muster" in the user's local application data.</param>
        public ListClient(IEnumerable<string> masters, string folder)
        {
            known = new KnownMasters(masters);
            saved = new SavedList(new DataFolder(folder), known);
            fromLastRun = new Lazy<Snapshot>(saved.Load);
        }

        Snapshot Held => fromThisRun ?? fromLastRun.Value;

        /// <summary>
        /// Call it again to poll: it then fetches only what changed. Calls that overlap share one result.
        /// </summary>
        /// <exception cref="MusterException"><c>no_master</c>, when no master answers and no list is held.</exception>
        public Task<ServerList> RefreshAsync()
        {
            lock (saved)
            {
                if (refreshing == null || refreshing.IsCompleted) refreshing = Task.Run(() => Refresh());
                return refreshing;
            }
        }

        /// <summary>The last list without any request, to show while a refresh runs; or null.</summary>
        public Task<ServerList> SavedAsync() =>
            Task.Run(() => Held == null ? null : new ServerList(Held, isSaved: true));

        /// <summary>A server's Details, or null if it has none.</summary>
        /// <exception cref="MusterException"><c>no_master</c>, when no master answers.</exception>
        public Task<Dictionary<string, object>> DetailsAsync(ServerEntry server) => Task.Run(async () =>
            server.Fields.Get("DetailsRevision") == null
                ? null
                : await Find($"servers/{server.Id}.json", "the details"));

        /// <summary>The server that has this code, as a player typed it; or null if there is none.</summary>
        /// <exception cref="MusterException"><c>no_master</c>, when no master answers.</exception>
        public Task<ServerEntry> JoinAsync(string code) => Task.Run(async () =>
        {
            var bare = Separators.Replace(code ?? "", "");
            return JoinCode.IsMatch(bare) ? ServerEntry.Read(await Find($"join/{bare}", "the server")) : null;
        });

        async Task<ServerList> Refresh()
        {
            var held = Held;
            var failover = new Failover<Snapshot>();
            await failover.Ask(MastersInOrder, async master =>
            {
                var list = await ListFollower.Refresh(master, held);
                lock (known) known.Learn(list.Master, list.Masters);
                return list;
            }, list => list.IsFresh);

            var best = failover.Answers.OrderBy(list => list.AgeSeconds).FirstOrDefault();
            if (best == null && held == null) throw failover.NoMaster("a list");
            if (best == null || (!best.IsFresh && best.GeneratedAt < held?.GeneratedAt))
                return new ServerList(held, isSaved: true);
            saved.Save(fromThisRun = best);
            return new ServerList(best, isSaved: false);
        }

        /// <summary>
        /// Staying with one master keeps its change files of use, until the whole list is due anyway.
        /// </summary>
        IEnumerable<string> MastersInOrder()
        {
            var held = Held;
            var current = held != null && !ListFollower.IsWholeListDue(held) ? held.Master : null;
            return known.All.OrderByDescending(master => master == current);
        }

        /// <summary>Gives null only when every configured master has said that it does not have it.</summary>
        async Task<Dictionary<string, object>> Find(string path, string wanted)
        {
            var failover = new Failover<Dictionary<string, object>>();
            var lacking = new ConcurrentBag<string>();
            await failover.Ask(MastersInOrder, async master =>
            {
                var reply = await master.Get(path);
                if (reply.Status == 404) lacking.Add(master.Url);
                if (reply.Status == 200 && reply.Body != null) return reply.Body;
                throw MasterAttempt.Unexpected(reply);
            }, found => true);
            if (failover.Answers.Count > 0) return failover.Answers[0];
            if (known.Configured.All(lacking.Contains)) return null;
            throw failover.NoMaster(wanted);
        }
    }
}
