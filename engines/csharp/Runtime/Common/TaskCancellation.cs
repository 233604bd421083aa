using System;
using System.Threading;
using System.Threading.Tasks;

namespace Muster
{
    static class TaskCancellation
    {
        /// <summary>Stops waiting for work that takes no token, or that ignores it, as Mono's streams do.</summary>
        public static async Task<T> OrCancel<T>(this Task<T> work, CancellationToken cancel)
        {
            var cancelled = new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);
            using (cancel.Register(() => cancelled.TrySetResult(true)))
            {
                if (await Task.WhenAny(work, cancelled.Task) == work) return await work;
                throw new OperationCanceledException(cancel);
            }
        }
    }
}
