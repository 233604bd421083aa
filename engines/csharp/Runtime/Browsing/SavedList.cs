using System;
using System.Diagnostics;
using System.Linq;

namespace Muster
{
    /// <summary>
    /// Keeps the last list and the learned masters between runs. A failure costs only the next run's head start.
    /// </summary>
    sealed class SavedList
    {
        const int LargeListServers = 1000;
        static readonly TimeSpan SaveLargeListEvery = TimeSpan.FromMinutes(1);

        readonly DataFolder folder;
        readonly KnownMasters masters;
        readonly string fileName;
        Stopwatch sinceSave;

        public SavedList(DataFolder folder, KnownMasters masters)
        {
            this.folder = folder;
            this.masters = masters;
            var owners = string.Join(" ", masters.Configured.OrderBy(url => url, StringComparer.Ordinal));
            fileName = $"list-{Hashes.Short(owners)}.json";
        }

        /// <summary>Restores the learned masters, and gives the list, or null if there is none.</summary>
        public Snapshot Load()
        {
            try
            {
                var file = JsonReader.ReadObjectOrNull(folder.Read(fileName));
                masters.Restore(file.Texts("Learned"));
                return Snapshot.Read(file.Text("Master"), file, previous: null, wholeAt: DateTime.MinValue);
            }
            catch (Exception error) when (DataFolder.IsFileError(error)) { return null; }
        }

        public void Save(Snapshot list)
        {
            if (list.Servers.Length > LargeListServers && sinceSave?.Elapsed < SaveLargeListEvery) return;
            sinceSave = Stopwatch.StartNew();
            var file = list.ToFile();
            file["Master"] = list.Master;
            file["Learned"] = masters.Learned;
            try { folder.Replace(fileName, Json.Write(file)); }
            catch (Exception error) when (DataFolder.IsFileError(error)) { }
        }
    }
}
