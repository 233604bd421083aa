const POLL_MS = 50;

/** Measures the longest time without progress in acknowledged posts, each list's revision and each server's pings. */
export function watchPauses(t, {fleet, readers, machines}) {
  const moves = new WeakMap();
  let longest = {};

  function observe(kind, owner, count, nowMs) {
    const last = moves.get(owner);
    if (last) longest[kind] = Math.max(longest[kind] ?? 0, nowMs - last.atMs);
    if (last?.count !== count) moves.set(owner, {count, atMs: nowMs});
  }

  const timer = setInterval(() => {
    const nowMs = performance.now();
    observe('posts', fleet, fleet.acknowledged, nowMs);
    for (const machine of machines)
      observe('list', machine, readers.latest.get(machine.name)?.Revision, nowMs);
    for (const server of fleet.live.values()) {
      // A delay before a server's first check is caused by the database, so it does not count against the checker.
      if (server.responder.pings > 0) observe('checks', server, server.responder.pings, nowMs);
    }
  }, POLL_MS);
  t.teardown(() => clearInterval(timer));

  return {
    /** The longest pauses since the last call, in milliseconds. */
    takeLongest() {
      const taken = longest;
      longest = {};
      return taken;
    },
    /** Whether every live server has been asked since `sinceMs`. */
    allCheckedSince: (sinceMs) =>
      [...fleet.live.values()].every((server) => !moves.has(server) || moves.get(server).atMs > sinceMs),
  };
}
