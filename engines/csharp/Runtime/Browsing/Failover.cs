using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Muster
{
    /// <summary>
    /// Asks masters in turn until an answer is good enough, without waiting for a silent one to time out.
    /// </summary>
    sealed class Failover<TAnswer>
    {
        const int HeadStartMs = 400;
        /// <summary>Masters that name ever more masters must not hold a player for ever.</summary>
        const int MaxTurns = 32;

        /// <summary>In order of arrival. If one is good enough, it is the last.</summary>
        public readonly List<TAnswer> Answers = new List<TAnswer>();
        readonly List<string> failures = new List<string>();
        readonly HashSet<string> asked = new HashSet<string>();

        /// <param name="masters">Called before each turn, because an answer may have named more masters.</param>
        public async Task Ask(
            Func<IEnumerable<string>> masters, Func<MasterAttempt, Task<TAnswer>> ask, Func<TAnswer, bool> isGoodEnough)
        {
            var running = new Dictionary<Task<TAnswer>, MasterAttempt>();
            var losers = new CancellationTokenSource();
            while (!Answers.Any(isGoodEnough))
            {
                var isOneSending = running.Values.Any(attempt => attempt.HasReplied);
                var next = masters().Except(asked).FirstOrDefault();
                if (!isOneSending && next != null && asked.Count < MaxTurns)
                {
                    asked.Add(next);
                    var attempt = new MasterAttempt(next, losers.Token);
                    running.Add(ask(attempt), attempt);
                }
                if (running.Count == 0) break;
                await Task.WhenAny(Task.WhenAny(running.Keys), Task.Delay(HeadStartMs));
                var finished = running.Keys.FirstOrDefault(task => task.IsCompleted);
                if (finished == null) continue;
                var master = running[finished].Url;
                running.Remove(finished);
                try { Answers.Add(await finished); }
                catch (MusterException error) { failures.Add($"{master} ({error.Message})"); }
            }
            losers.Cancel();
        }

        public MusterException NoMaster(string wanted) =>
            new MusterException("no_master", $"No master gave {wanted}: {string.Join(", ", failures)}.");
    }
}
