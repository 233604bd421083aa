using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Muster
{
    /// <summary>Where the kit keeps things between runs. A reader never sees half a file, and other users see none.</summary>
    sealed class DataFolder
    {
        readonly string folder;

        public DataFolder(string folder)
        {
            var userData = Environment.GetFolderPath(
                Environment.SpecialFolder.LocalApplicationData, Environment.SpecialFolderOption.DoNotVerify);
            this.folder = folder ?? Path.Combine(userData, "muster");
        }

        public static bool IsFileError(Exception error) => error is IOException || error is UnauthorizedAccessException;

        public string Read(string name) => File.ReadAllText(Path.Combine(folder, name));

        public void Replace(string name, string text) => Write(name, text, mayReplace: true);

        /// <summary>Of several processes that start together, the first one's text stays.</summary>
        public void CreateIfAbsent(string name, string text) => Write(name, text, mayReplace: false);

        void Write(string name, string text, bool mayReplace)
        {
            var path = Path.Combine(folder, name);
            if (!mayReplace && File.Exists(path)) return;
            Directory.CreateDirectory(folder);
            var temporary = $"{path}.{Guid.NewGuid():N}";
            try
            {
                CreatePrivateFile(temporary);
                File.WriteAllText(temporary, text);
                if (mayReplace && File.Exists(path)) File.Replace(temporary, path, null);
                else File.Move(temporary, path);
            }
            catch (IOException) when (!mayReplace && File.Exists(path)) { }
            finally { File.Delete(temporary); }
        }

        /// <summary>.NET Standard 2.0 cannot set a file's mode, so this calls the C library.</summary>
        static void CreatePrivateFile(string path)
        {
            const int ownerReadsAndWrites = 0x180; // This is 0600 in octal.
            try
            {
                var file = creat(path, ownerReadsAndWrites);
                if (file >= 0) close(file);
            }
            // Windows has no such library, and keeps each user's data folder private by itself.
            catch (Exception error) when (error is DllNotFoundException || error is EntryPointNotFoundException) { }
        }

        [DllImport("libc")]
        static extern int creat(string path, int mode);

        [DllImport("libc")]
        static extern int close(int file);
    }
}
