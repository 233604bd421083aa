using System;
using System.Collections.Concurrent;
using System.Threading;

namespace Muster
{
    /// <summary>
    /// Brings awaited results and callbacks to the game's thread in an engine that does not do so itself, such as
    /// MonoGame. Unity and Godot have their own, which must not be replaced.
    /// </summary>
    public sealed class GameLoopContext : SynchronizationContext
    {
        readonly ConcurrentQueue<Action> pending = new ConcurrentQueue<Action>();

        GameLoopContext() { }

        /// <summary>Call this once on the game's thread, before anything else of the kit.</summary>
        public static GameLoopContext Install()
        {
            var context = new GameLoopContext();
            SetSynchronizationContext(context);
            return context;
        }

        /// <summary>Call this once a frame.</summary>
        public void RunPending()
        {
            for (var count = pending.Count; count > 0 && pending.TryDequeue(out var action); count--) action();
        }

        public override void Post(SendOrPostCallback callback, object state) => pending.Enqueue(() => callback(state));

        public override SynchronizationContext CreateCopy() => this;
    }
}
