using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;
using Muster;
using Members = System.Collections.Generic.Dictionary<string, object>;

/// <summary>
/// Drives the C# kit by the protocol in ../README.md, from a game loop, and ends if a result misses its thread.
/// </summary>
static class Driver
{
    static readonly List<string> warnings = new List<string>();
    static Thread gameThread;
    static ServerStatus status;
    static Announcer announcer;
    static string joinCode;
    static ListClient client;
    static IReadOnlyList<ServerEntry> servers;

    static void Main(string[] args)
    {
        gameThread = Thread.CurrentThread;
        // Turkish has a decimal comma and a dotless i, which break code that forgets the invariant culture.
        System.Globalization.CultureInfo.DefaultThreadCurrentCulture = new System.Globalization.CultureInfo("tr-TR");
        var loop = GameLoopContext.Install();
        var serving = Serve(new TcpClient("127.0.0.1", int.Parse(args.Last())) { NoDelay = true }.GetStream());
        for (; !serving.IsCompleted; Thread.Sleep(2)) loop.RunPending();
        serving.Wait();
    }

    static async Task Serve(Stream stream)
    {
        var input = new StreamReader(stream);
        var output = new StreamWriter(stream) { AutoFlush = true };
        for (string line; (line = await input.ReadLineAsync()) != null;)
        {
            Members answer;
            try { answer = await Run(JsonReader.ReadObjectOrNull(line)); }
            catch (MusterException error) { answer = One("error", error.Code); }
            OnGameThread(() => output.WriteLine(Json.Write(answer ?? new Members())));
        }
    }

    static async Task<Members> Run(Members command)
    {
        if (command.Text("do") == "announce") status = new ServerStatus();
        foreach (var field in command.Object("status") ?? new Members()) status[field.Key] = field.Value;
        var server = servers?.FirstOrDefault(entry => entry.Id == command.Text("id"));
        switch (command.Text("do"))
        {
            case "announce": Announce(command); return null;
            case "update": return null;
            case "mapLoaded": announcer.MapLoaded(status.Map); return null;
            case "mapEnded": announcer.MapEnded(); return null;
            case "state":
                return new Members { ["id"] = announcer.Id, ["joinCode"] = joinCode, ["warnings"] = warnings };
            case "shutdown": announcer.Dispose(); return null;
            case "browse": client = new ListClient(command.Texts("masters"), command.Text("folder")); return null;
            case "refresh": return Describe(await client.RefreshAsync());
            case "count":
                servers = (await client.RefreshAsync()).Servers;
                return One("count", servers.Count);
            case "view": return One("names", View(command).Select(entry => entry.Fields["Name"]));
            case "shown": return One("texts", servers.Select(entry => new[] { entry.Name, entry.Description }));
            case "details": return One("details", await client.DetailsAsync(server));
            case "join":
                var joined = await client.JoinAsync(command.Text("code"));
                return One("server", joined?.Fields);
            case "ping":
                await Pinger.PingAsync(new[] { server });
                return One("pingMs", server.PingMs);
            case "discover":
                var found = await LanSearch.FindAsync(IPAddress.Parse(command.Text("address")));
                return One("servers", found.Select(entry => entry.Fields));
            default: throw new ArgumentException("Unknown command " + command.Text("do"));
        }
    }

    static void Announce(Members command)
    {
        if (command.Text("responder") != null) new Responder(status, 0, IPAddress.Parse(command.Text("responder")));
        announcer = new Announcer(status, new AnnouncerOptions
        {
            Masters = command.Texts("masters").ToArray(),
            Folder = command.Text("folder"),
            ApiKey = command.Text("apiKey"),
            Interval = TimeSpan.FromMilliseconds(command.Number("intervalMs").Value),
            UpdateGap = TimeSpan.FromMilliseconds(command.Number("updateGapMs").Value),
            OnWarning = warning => OnGameThread(() => warnings.Add(warning.Code)),
            OnJoinCode = code => OnGameThread(() => joinCode = code),
        });
    }

    static Members Describe(ServerList list)
    {
        servers = list.Servers;
        return new Members
        {
            ["servers"] = servers.Select(entry => entry.Fields),
            ["master"] = list.Master,
            ["source"] = list.IsSaved ? "saved" : "master",
            ["skipped"] = list.Skipped,
        };
    }

    static List<ServerEntry> View(Members command)
    {
        var filter = command.Object("filter");
        return new ServerFilter
        {
            Search = filter.Text("search"),
            Game = filter.Text("game"),
            Map = filter.Text("map"),
            Tags = filter.Texts("tags").ToArray(),
            NotEmpty = filter.Flag("notEmpty"),
            NotFull = filter.Flag("notFull"),
            NoPassword = filter.Flag("noPassword"),
            NotOffline = filter.Flag("notOffline"),
        }.Apply(servers).Sorted(command.Text("by") == "name" ? SortBy.Name : SortBy.Players);
    }

    static Members One(string name, object value) => new Members { [name] = value };

    static void OnGameThread(Action action)
    {
        if (Thread.CurrentThread != gameThread) Environment.FailFast("A result arrived on another thread.");
        action();
    }
}
