using System.Collections.Generic;
using System.Linq;

namespace Muster
{
    /// <summary>How a server stands with one master, over all routes to it.</summary>
    sealed class MasterLink
    {
        public readonly List<Reporter> Reporters = new List<Reporter>();
        /// <summary>What the master calls itself.</summary>
        public string OwnUrl;
        /// <summary>Each master gives a code of its own.</summary>
        public string JoinCode;
        string[] knownProblems = new string[0];

        /// <summary>
        /// The problems that have arisen since the last call. One family may fail if the other gets through.
        /// </summary>
        public IEnumerable<AnnouncerWarning> TakeNewProblems()
        {
            var outcomes = Reporters.Select(reporter => reporter.LastOutcome).ToArray();
            var telling = outcomes.Where(outcome => outcome != null && outcome.IsAccepted);
            if (!telling.Any())
            {
                if (outcomes.Contains(null)) return Enumerable.Empty<AnnouncerWarning>();
                // A refusal says more than silence does.
                telling = outcomes.OrderBy(outcome => outcome.FailureCode == "unreachable").Take(1);
            }
            var problems = telling.SelectMany(outcome => outcome.Problems)
                .GroupBy(warning => warning.Problem)
                .ToArray();
            var before = knownProblems;
            knownProblems = problems.Select(same => same.Key).ToArray();
            return problems.Where(same => !before.Contains(same.Key)).Select(same => same.First());
        }
    }
}
