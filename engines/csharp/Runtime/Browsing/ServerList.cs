using System.Collections.Generic;

namespace Muster
{
    /// <summary>The result of a refresh.</summary>
    public sealed class ServerList
    {
        /// <summary>In no order. An entry that a change file did not touch is the same object as last time.</summary>
        public IReadOnlyList<ServerEntry> Servers { get; }
        /// <summary>The base URL of the master that the list came from.</summary>
        public string Master { get; }
        /// <summary>Whether this is an earlier list, because no master had a newer one.</summary>
        public bool IsSaved { get; }
        /// <summary>True for a saved list, and for one that its master has stopped updating.</summary>
        public bool IsStale { get; }
        /// <summary>How many malformed entries were left out.</summary>
        public int Skipped { get; }

        internal ServerList(Snapshot list, bool isSaved)
        {
            Servers = list.Servers;
            Master = list.Master;
            IsSaved = isSaved;
            IsStale = isSaved || !list.IsFresh;
            Skipped = list.Skipped;
        }
    }
}
