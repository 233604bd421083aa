using System;
using System.Threading;
using Mono.Unix;
using Mono.Unix.Native;
using Muster;

/// <summary>A dedicated server with no game in it. It stays listed until it gets SIGTERM or Ctrl+C.</summary>
static class Server
{
    static void Main(string[] args)
    {
        // An engine catches these itself, and tells the game that it is quitting.
        var stopSignals = new[] { new UnixSignal(Signum.SIGTERM), new UnixSignal(Signum.SIGINT) };
        var mainThread = GameLoopContext.Install();

        var port = int.Parse(args[1]);
        var status = new ServerStatus { Port = port, Name = "C# example", Game = "example", MaxPlayers = 8 };
        using (var responder = new Responder(status))
        using (var announcer = new Announcer(status, args[0]))
        {
            status.Players = 0;
            announcer.MapLoaded("docks");
            Console.WriteLine($"Announcing as {announcer.Id}, and answering pings on UDP port {responder.Port}.");
            while (!Array.Exists(stopSignals, signal => signal.IsSet))
            {
                mainThread.RunPending();
                Thread.Sleep(50);
            }
        }
    }
}
