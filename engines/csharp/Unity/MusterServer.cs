using UnityEngine;

namespace Muster
{
    /// <summary>
    /// Lists this game as a server while the component is enabled, so enable it when hosting starts. This is the only
    /// file of the kit that uses UnityEngine, and it has not been run in Unity.
    /// </summary>
    public sealed class MusterServer : MonoBehaviour
    {
        [SerializeField] string[] masters = { "http://127.0.0.1:5001" };
        [SerializeField] string serverName = "My server";
        [SerializeField] string game = "";
        [SerializeField] int port = 7777;
        [SerializeField] int maxPlayers = 8;
        [Tooltip("Answer pings and LAN discovery, on a second UDP port from 7980 up.")]
        [SerializeField] bool answerPings = true;
        [Tooltip("Switch this on only if the game's transport listens on IPv6 too.")]
        [SerializeField] bool useIPv6 = false;

        ServerStatus status;
        Responder responder;

        /// <summary>Starts with the inspector's values. Whatever the game sets here reaches the masters.</summary>
        public ServerStatus Status => status ?? (status = new ServerStatus
        {
            Name = serverName, Game = game, Version = Application.version, Port = port, MaxPlayers = maxPlayers,
        });

        /// <summary>Null while the component is disabled.</summary>
        public Announcer Announcer { get; private set; }

        void OnEnable()
        {
            if (answerPings) responder = new Responder(Status);
            Announcer = new Announcer(Status, new AnnouncerOptions
            {
                Masters = masters,
                Folder = Application.persistentDataPath,
                UseIPv6 = useIPv6,
                OnWarning = warning => Debug.LogWarning(warning.ToString()),
            });
        }

        /// <summary>The process is about to end, so this is the one place that waits for the masters.</summary>
        void OnApplicationQuit() => Announcer?.Dispose();

        void OnDisable()
        {
            Announcer?.ShutdownAsync();
            Announcer = null;
            responder?.Dispose();
            responder = null;
        }
    }
}
