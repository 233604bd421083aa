using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;

namespace Muster
{
    /// <summary>
    /// Gives each server a Secret, and so an ID, that lasts across restarts. It follows from one saved key, the
    /// machine and the server's place on it, so neither two servers nor two copies of a disk image share one.
    /// </summary>
    sealed class Secrets
    {
        const string KeyFile = "csharp-announcer-key";
        readonly string key;
        readonly string machine;
        string firstJoinUrl;

        public Secrets(DataFolder folder, Action<AnnouncerWarning> warn)
        {
            key = Hashes.RandomKey();
            try
            {
                machine = Environment.MachineName + "\n" + PermanentMacAddress();
                folder.CreateIfAbsent(KeyFile, key);
                var saved = folder.Read(KeyFile).Trim();
                if (saved.Length != key.Length) throw new IOException($"{KeyFile} is damaged, so delete it.");
                key = saved;
            }
            catch (Exception error) when (DataFolder.IsFileError(error))
            {
                var message = $"The ID will change at the next start: {error.Message}";
                warn(new AnnouncerWarning("id_not_kept", message, master: null));
            }
        }

        /// <summary>
        /// A server that hides its address gets another ID, which cannot be matched to the one it published.
        /// </summary>
        public string For(Dictionary<string, object> status)
        {
            // Without a Port, only the JoinUrl tells two lobbies apart. It may change later while the lobby stays.
            Interlocked.CompareExchange(ref firstJoinUrl, status.Text("JoinUrl"), null);
            var entrance = status.Get("Port") ?? firstJoinUrl;
            var place = new[] { machine, entrance, status.Get("Room"), status.Flag("HideAddress") };
            return Hashes.Hex(Hashes.Sign(key, Json.Write(place)));
        }

        /// <summary>Only Linux tells a card's permanent address from a virtual or random one.</summary>
        static string PermanentMacAddress()
        {
            const string interfaces = "/sys/class/net";
            if (!Directory.Exists(interfaces)) return null;
            return Directory.GetDirectories(interfaces)
                .OrderBy(path => path, StringComparer.Ordinal)
                .Where(path => Directory.Exists($"{path}/device"))
                .Where(path => File.ReadLines($"{path}/addr_assign_type").First() == "0")
                .Select(path => File.ReadLines($"{path}/address").First())
                .FirstOrDefault();
        }
    }
}
