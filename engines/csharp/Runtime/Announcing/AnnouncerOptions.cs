using System;

namespace Muster
{
    public sealed class AnnouncerOptions
    {
        /// <summary>The base URLs of one or more masters.</summary>
        public string[] Masters;
        /// <summary>
        /// Makes the server official. It goes only to <see cref="Masters"/>, never to a learned master.
        /// </summary>
        public string ApiKey;
        /// <summary>
        /// 16 to 128 characters that give the ID. By default they follow from a key in <see cref="Folder"/>.
        /// </summary>
        public string Secret;
        /// <summary>Where the key is kept. By default that is "muster" in the user's local application data.</summary>
        public string Folder;
        /// <summary>
        /// Set this to false if the game listens on IPv4 only, so that it is not listed at an IPv6 address.
        /// </summary>
        public bool UseIPv6 = true;
        /// <summary>The longest time between heartbeats. Keep it at a third of the master's timeout.</summary>
        public TimeSpan Interval = TimeSpan.FromSeconds(20);
        /// <summary>The shortest time between posts that changes to the status cause.</summary>
        public TimeSpan UpdateGap = TimeSpan.FromSeconds(5);
        /// <summary>Hears each problem once, and again only if it had cleared.</summary>
        public Action<AnnouncerWarning> OnWarning = warning => Console.Error.WriteLine(warning);
        /// <summary>Hears an unlisted server's join code when it is first known, and if it changes.</summary>
        public Action<string> OnJoinCode;

        internal AnnouncerOptions CheckedCopy()
        {
            CheckDuration(nameof(Interval), Interval);
            CheckDuration(nameof(UpdateGap), UpdateGap);
            return (AnnouncerOptions)MemberwiseClone();
        }

        static void CheckDuration(string name, TimeSpan duration)
        {
            if (duration < TimeSpan.FromMilliseconds(1) || duration > TimeSpan.FromDays(1))
                throw new ArgumentException($"{name} must be from a millisecond to a day.");
        }
    }
}
