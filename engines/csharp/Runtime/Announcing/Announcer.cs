using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Muster
{
    /// <summary>
    /// Keeps a server listed on every master, from its construction until it is shut down. It posts off the game's
    /// thread, and no failure of a master reaches the game. Callbacks arrive on the thread that constructed it.
    /// </summary>
    public sealed class Announcer : IDisposable
    {
        readonly ServerStatus status;
        readonly AnnouncerOptions options;
        readonly KnownMasters known;
        readonly Lazy<Secrets> secrets;
        readonly SynchronizationContext caller = SynchronizationContext.Current ?? new SynchronizationContext();
        readonly Dictionary<string, MasterLink> links = new Dictionary<string, MasterLink>();
        Task shuttingDown;

        public Announcer(ServerStatus status, params string[] masters)
            : this(status, new AnnouncerOptions { Masters = masters }) { }

        /// <exception cref="ArgumentException">An option is wrong.</exception>
        public Announcer(ServerStatus status, AnnouncerOptions options)
        {
            this.status = status ?? throw new ArgumentNullException(nameof(status));
            this.options = options.CheckedCopy();
            known = new KnownMasters(options.Masters);
            if (!known.Configured.Any(master => Route.To(master, options.UseIPv6).Any()))
                throw new ArgumentException("Every master has an IPv6 address, but UseIPv6 is false.");
            secrets = new Lazy<Secrets>(() => new Secrets(new DataFolder(this.options.Folder), Warn));
            status.ListId = () => Id;
            status.Changed += OnStatusChanged;
            lock (links) LinkMasters();
        }

        /// <summary>The server's ID in every master's list.</summary>
        public string Id
        {
            get
            {
                var room = string.IsNullOrEmpty(status.Room) ? "" : "\n" + status.Room;
                return Hashes.Short($"muster secret {SecretFor(status.Snapshot())}{room}");
            }
        }

        /// <summary>What players type to find an unlisted server. It is null until a master has answered.</summary>
        public string JoinCode { get; private set; }

        /// <summary>Tells the masters at once, with every change to the status so far.</summary>
        public void MapLoaded(string map)
        {
            status.Map = map;
            NoteChange("mapLoad");
        }

        public void MapEnded() => NoteChange("mapEnd");

        /// <summary>Takes the server off every list, within three seconds whatever the masters do.</summary>
        public Task ShutdownAsync()
        {
            status.Changed -= OnStatusChanged;
            lock (links)
            {
                var farewells = Reporters.Select(reporter => Task.Run(() => reporter.ShutDown()));
                return shuttingDown = shuttingDown ?? Task.WhenAll(farewells);
            }
        }

        /// <summary>Shuts down and waits for it, so that the post arrives even if the process ends next.</summary>
        public void Dispose() => ShutdownAsync().Wait();

        IEnumerable<Reporter> Reporters => links.Values.SelectMany(link => link.Reporters);

        string SecretFor(Dictionary<string, object> fields) =>
            string.IsNullOrEmpty(options.Secret) ? secrets.Value.For(fields) : options.Secret;

        void OnStatusChanged() => NoteChange(null);

        void NoteChange(string gameEvent)
        {
            lock (links)
                foreach (var reporter in Reporters) reporter.NoteChange(gameEvent);
        }

        void LinkMasters()
        {
            // A post without the key to a configured master under another name would make the server unofficial.
            var aliases = known.Configured.Where(links.ContainsKey).Select(master => links[master].OwnUrl);
            var wanted = known.Configured.Concat(known.Learned.Except(aliases)).ToArray();
            foreach (var master in links.Keys.Except(wanted).ToArray())
            {
                links[master].Reporters.ForEach(reporter => reporter.Stop());
                links.Remove(master);
            }
            foreach (var master in wanted.Except(links.Keys).ToArray())
            {
                var link = links[master] = new MasterLink();
                link.Reporters.AddRange(Route.To(master, options.UseIPv6).Select(route => new Reporter(
                    route,
                    new PostSchedule(options),
                    () => Heartbeat(master),
                    outcome => Take(master, link, outcome))));
            }
        }

        Dictionary<string, object> Heartbeat(string master)
        {
            var fields = status.Snapshot();
            fields["Secret"] = SecretFor(fields);
            if (!string.IsNullOrEmpty(options.ApiKey) && known.Configured.Contains(master))
                fields["APIKey"] = options.ApiKey;
            if (!fields.ContainsKey("QueryProtocol") && !fields.ContainsKey("SQPPort"))
                fields["QueryProtocol"] = "none";
            return fields;
        }

        void Take(string master, MasterLink link, PostOutcome outcome)
        {
            lock (links)
            {
                if (shuttingDown != null) return;
                // A learned master may have no section for this game, which is nothing that the server's host can mend.
                foreach (var problem in link.TakeNewProblems())
                    if (problem.Code != "not_found" || known.Configured.Contains(master)) Warn(problem);
                if (!outcome.IsAccepted) return;
                link.OwnUrl = outcome.OwnUrl ?? link.OwnUrl;
                link.JoinCode = outcome.JoinCode;
                known.Learn(master, outcome.Masters);
                LinkMasters();
                ChooseJoinCode();
            }
        }

        /// <summary>
        /// Players are given the same masters as the server, so the first of those to have a code counts.
        /// </summary>
        void ChooseJoinCode()
        {
            var code = known.Configured.Select(master => links[master].JoinCode).FirstOrDefault(given => given != null);
            if (code != null && code != JoinCode) caller.Post(_ => options.OnJoinCode?.Invoke(code), null);
            JoinCode = code;
        }

        void Warn(AnnouncerWarning warning) => caller.Post(_ => options.OnWarning?.Invoke(warning), null);
    }
}
