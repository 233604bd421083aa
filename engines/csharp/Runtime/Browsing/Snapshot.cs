using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Muster
{
    /// <summary>One master's list at one revision. Applying a change file makes a new one.</summary>
    sealed class Snapshot
    {
        const double StaleAfterSeconds = 120;
        const int MaxServers = 250000;

        public string Master { get; private set; }
        public string Epoch { get; private set; }
        public double Revision { get; private set; }
        public DateTimeOffset GeneratedAt { get; private set; }
        public string[] Masters { get; private set; }
        public ServerEntry[] Servers { get; private set; }
        /// <summary>When the whole list was last fetched, by this machine's clock.</summary>
        public DateTime WholeAt { get; private set; }
        /// <summary>How old the list was on arrival, by its master's clock.</summary>
        public double AgeSeconds { get; private set; }
        /// <summary>The ETag of the narrowest change file, if that brought the list to this revision.</summary>
        public string ChangesTag { get; private set; }

        /// <summary>Malformed entries are kept here too, because a later change may mend one.</summary>
        Dictionary<string, Row> rowsById;

        struct Row
        {
            public Dictionary<string, object> Fields;
            public ServerEntry Entry;
        }

        public int Skipped => rowsById.Count - Servers.Length;
        public bool IsFresh => AgeSeconds <= StaleAfterSeconds;

        /// <summary>
        /// Gives null if the file is not a list. Measured pings carry over from <paramref name="previous"/>.
        /// </summary>
        public static Snapshot Read(string master, Dictionary<string, object> file, Snapshot previous, DateTime wholeAt)
        {
            if (!IsPublishedFile(file)) return null;
            var list = new Snapshot { Master = master, WholeAt = wholeAt, rowsById = new Dictionary<string, Row>() };
            foreach (var fields in file.Objects("Servers")) list.Put(fields, previous);
            return list.Finish(file);
        }

        /// <summary>
        /// Gives null when the changes do not fit, so that only the whole list can tell what is right.
        /// </summary>
        public Snapshot Apply(Dictionary<string, object> changes)
        {
            if (!IsPublishedFile(changes) || changes.Text("Epoch") != Epoch || !(changes.Number("Since") <= Revision))
                return null;
            // A lower revision in an older file is a publisher that lags; in a newer one, a restored database.
            if (changes.Number("Revision") < Revision) return TimeOf(changes) > GeneratedAt ? null : this;
            var list = (Snapshot)MemberwiseClone();
            if (changes.Number("Revision") == Revision) return list.Finish(changes);

            list.rowsById = new Dictionary<string, Row>(rowsById);
            foreach (var id in changes.Texts("Removed")) list.rowsById.Remove(id);
            foreach (var fields in changes.Objects("Servers")) list.Put(fields, this);
            foreach (var patch in changes.Objects("Changed"))
            {
                if (!list.rowsById.TryGetValue(patch.Text("ID") ?? "", out var row)) return null;
                var fields = new Dictionary<string, object>(row.Fields);
                foreach (var change in patch)
                {
                    if (change.Value == null) fields.Remove(change.Key);
                    else fields[change.Key] = change.Value;
                }
                list.Put(fields, this);
            }
            return list.Finish(changes);
        }

        /// <summary>
        /// A copy that knows its age from the reply that confirmed it. The player's clock has no say.
        /// </summary>
        public Snapshot ConfirmedBy(HttpReply reply, string changesTag)
        {
            var list = (Snapshot)MemberwiseClone();
            // A cache keeps the origin's Date, and tells in Age how long ago that was.
            var masterTime = reply.Headers.Date + (reply.Headers.Age ?? TimeSpan.Zero);
            list.AgeSeconds = (masterTime - GeneratedAt)?.TotalSeconds ?? 0;
            list.ChangesTag = changesTag;
            return list;
        }

        /// <summary>The list as <see cref="Read"/> takes it.</summary>
        public Dictionary<string, object> ToFile() => new Dictionary<string, object>
        {
            ["Epoch"] = Epoch,
            ["Revision"] = Revision,
            ["GeneratedAt"] = GeneratedAt.ToString("o"),
            ["Servers"] = rowsById.Values.Select(row => row.Fields),
        };

        static bool IsPublishedFile(Dictionary<string, object> file) =>
            file.Text("Epoch") != null && file.Number("Revision") != null && TimeOf(file) != null
            && file.Get("Servers") is List<object>;

        static DateTimeOffset? TimeOf(Dictionary<string, object> file) =>
            DateTimeOffset.TryParse(
                file.Text("GeneratedAt"), CultureInfo.InvariantCulture, DateTimeStyles.None, out var time)
                ? time
                : (DateTimeOffset?)null;

        void Put(Dictionary<string, object> fields, Snapshot previous)
        {
            var id = fields.Text("ID");
            if (id == null) return;
            var entry = ServerEntry.Read(fields);
            rowsById[id] = new Row { Fields = fields, Entry = entry };
            if (entry == null || previous == null || !previous.rowsById.TryGetValue(id, out var before)) return;
            if (before.Entry?.IP == entry.IP) entry.PingMs = before.Entry?.PingMs;
        }

        Snapshot Finish(Dictionary<string, object> file)
        {
            Epoch = file.Text("Epoch");
            Revision = file.Number("Revision").Value;
            GeneratedAt = TimeOf(file).Value;
            Masters = file.Texts("Masters").ToArray();
            Servers = rowsById.Values.Select(row => row.Entry).Where(entry => entry != null).ToArray();
            return rowsById.Count <= MaxServers ? this : null;
        }
    }
}
