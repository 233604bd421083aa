import test from 'ava';
import {makeRandom} from '../../../bench/random.ts';
import {PostLimiter} from '../../../server/intake/post-limiter.ts';
import {postRates} from '../../../server/settings/post-rates.ts';

const DEFAULTS = {
  heartbeatRatePerSecond: 5,
  heartbeatBurst: 20,
  maxServersPerIP: 64,
  maxServersPerHostingIP: 1024,
  serverTimeoutSeconds: 60,
};

/** A limiter with the default settings, on a clock that the test sets. `post` says how a request ended. */
function startLimiter(isHosting = false) {
  const clock = {nowMs: 0};
  const limiter = new PostLimiter(postRates(DEFAULTS, isHosting), () => clock.nowMs);
  function post(server, {secret, isShutdown = false, bytes = 200} = {}) {
    let failure = 'unread';
    try {
      const allowance = limiter.begin('127.0.0.1', bytes);
      failure = 'refused';
      allowance.admit(String(server), secret, isShutdown);
      return 'accepted';
    } catch (error) {
      if (error.code !== 'rate_limited') throw error;
      return failure;
    }
  }
  return {clock, post};
}

const count = (results, wanted) => results.filter((result) => result === wanted).length;
const times = (length, act) => Array.from({length}, (_, index) => act(index));

/** How long clients wait after their nth refusal in a row. */
const CLIENTS = {
  'the SDK, backing off': (failures, random) =>
    Math.max(1000, Math.min(1000 * 2 ** failures, 30_000) * (0.5 + random / 2)),
  'a kit that waits exactly as told': () => 1000,
};

for (const [client, waitMs] of Object.entries(CLIENTS)) {
  for (const [size, isHosting] of [
    [64, false],
    [1024, true],
  ]) {
    test(`${size} busy servers are all listed in 30 s, never expire, and all shut down: ${client}`, (t) => {
      const {below} = makeRandom(size);
      const {clock, post} = startLimiter(isHosting);
      const servers = times(size, (port) => ({port, nextMs: 0, failures: 0, acceptedMs: undefined}));
      let longestGapMs = 0;
      for (; clock.nowMs < 150_000; clock.nowMs += 50) {
        for (const server of servers.filter(({nextMs}) => nextMs <= clock.nowMs)) {
          if (post(server.port) === 'accepted') {
            longestGapMs = Math.max(longestGapMs, clock.nowMs - (server.acceptedMs ?? 0));
            // A few servers post far more often than the rest.
            const gapMs = server.port % 8 === 0 ? 100 : 5000;
            Object.assign(server, {acceptedMs: clock.nowMs, failures: 0, nextMs: clock.nowMs + gapMs});
          } else server.nextMs = clock.nowMs + waitMs(server.failures++, below(1000) / 1000);
        }
        if (clock.nowMs === 30_000) t.true(servers.every(({acceptedMs}) => acceptedMs !== undefined));
      }
      t.true(longestGapMs < 50_000, `${longestGapMs} ms`);
      t.true(servers.every(({acceptedMs}) => clock.nowMs - acceptedMs < 50_000));
      t.is(
        count(
          times(size, (port) => post(port, {isShutdown: true})),
          'accepted',
        ),
        size,
      );
    });
  }
}

test('ordinary posts get a burst of 20 and then 5 a second, from one port or from new ones', (t) => {
  for (const portOf of [() => 7777, (index) => index]) {
    const {clock, post} = startLimiter();
    t.is(
      count(
        times(60, (index) => post(portOf(index))),
        'accepted',
      ),
      20,
    );
    const later = times(500, (index) => ((clock.nowMs += 20), post(portOf(60 + index))));
    t.is(count(later, 'accepted'), 50);
  }
});

test('ports that wait their turn gain no more than the cap in each quarter of the timeout', (t) => {
  const {clock, post} = startLimiter();
  for (const isShutdown of [false, true]) {
    const results = times(
      6000,
      (index) => ((clock.nowMs += 10), post(`${isShutdown} ${index % 500}`, {isShutdown})),
    );
    t.true(count(results, 'accepted') <= 20 + 5 * 60 + 64 + 64 * 4);
  }
});

test('a flood is refused unread, and large bodies sooner', (t) => {
  const small = startLimiter();
  t.is(count(times(10_000, small.post), 'unread'), 10_000 - 20 - 128);
  const large = startLimiter();
  t.is(
    count(
      times(10_000, (port) => large.post(port, {bytes: 2 ** 20})),
      'unread',
    ),
    10_000 - 20 - 2,
  );
});

test("a neighbour that keeps posting a server's port takes neither its turn nor its shutdown", (t) => {
  const {clock, post} = startLimiter();
  const owner = {secret: 'the owner of this port'};
  const crowdOut = (options) => times(25, () => post(7777, options));
  post(7777, owner);
  for (; clock.nowMs < 20_000; clock.nowMs += 1000) crowdOut({secret: 'the neighbour next door'});
  crowdOut();
  t.is(post(7777, owner), 'accepted');
  crowdOut({isShutdown: true});
  t.is(post(7777, {...owner, isShutdown: true}), 'accepted');
});

test('over the limit, a shutdown that leaves out the Secret still passes once', (t) => {
  const {post} = startLimiter();
  times(25, (port) => post(port, {secret: `the secret of port ${port}`}));
  t.deepEqual(
    times(2, () => post(0, {isShutdown: true})),
    ['accepted', 'refused'],
  );
});
