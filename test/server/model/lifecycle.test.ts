import test from 'ava';
import * as lifecycle from '../../../server/model/lifecycle.ts';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const DAY = 24 * 60 * MINUTE;
const now = {nowMs: 100 * DAY, timeoutMs: MINUTE, isSecondTier: false, nextVersion: 2};

const posted = (lifetime, {listing, ...more} = {}) => ({
  id: 'id',
  lifetime,
  primaryEpoch: 'same epoch',
  isOfficialOnPrimary: false,
  listing: {IP: '127.0.0.1', Port: 1, QueryProtocol: 'ping', SQPPort: 7980, ...listing},
  ...more,
});
/** `silent` and `hidden` say how long ago the server posted and left the list. */
const server = (lifetime, status, {silent = 0, hidden, ...more} = {}) => ({
  ...lifecycle.afterPost(undefined, posted(lifetime, more), now),
  postedMs: now.nowMs - silent,
  hiddenMs: hidden === undefined ? undefined : now.nowMs - hidden,
  check: {targetVersion: 1, status},
});
const describe = (result) =>
  result ? `${result.hiddenMs ? 'hidden' : 'listed'} ${result.lifetime} ${result.check.status}` : 'removed';

const time = (before) => lifecycle.afterTimePassed(before, now);
const post = (lifetime, more) => (before) => lifecycle.afterPost(before, posted(lifetime, more), now);
const shutdown = (isSecondTier) => (before) => lifecycle.afterShutdown(before, {...now, isSecondTier});
const check =
  (status, targetVersion = 1) =>
  (before) =>
    lifecycle.afterCheck(before, {targetVersion, status}, now);
const dropped = (before) => lifecycle.afterPrimaryLacksIt(before, 'same epoch');
const forgotten = (before) => time(lifecycle.afterPrimaryLacksIt(before, 'new epoch'));
const shared = (other) => (before) => time(lifecycle.afterSharingQueryPort(before, other));
const unwatched = (gapMs) => (before) => time(lifecycle.afterUnwatchedTime(before, gapMs));
const nextMatch = {listing: {Port: 2}};
const banned = (before) => lifecycle.afterBan(before, now);
const reviewed = (before) => lifecycle.afterReview(before, now);
const keptByPrimary = (before) => time(lifecycle.afterPrimaryKeptIt(before, now));

// prettier-ignore
const TABLE = [
  ['a first post', undefined, post('timed'), 'listed timed pending'],
  ['a later post', server('event', 'offline', {hidden: 1}), post('timed'), 'listed timed offline'],
  ['a post with a new query port', server('timed', 'online'), post('event', {listing: {SQPPort: 1}}), 'listed event pending'],
  ['a post after a shutdown', server('stopped', 'online', {hidden: 1}), post('timed'), 'listed timed pending'],
  ['a copy of a server that posts here', server('timed', 'online'), post('copy'), 'listed timed online'],
  ['a copy of a hidden server', server('event', 'offline', {hidden: 1}), post('copy'), 'listed copy offline'],
  ['a copy of a stopped server', server('stopped', 'online', {hidden: 1}), post('copy'), 'hidden stopped online'],
  ['a shutdown', server('event', 'online'), shutdown(false), 'removed'],
  ['a shutdown on a second tier', server('copy', 'online'), shutdown(true), 'hidden stopped online'],
  ['an answer', server('event', 'offline', {hidden: 1}), check('online'), 'listed event online'],
  ['an answer from an earlier query port', server('event', 'pending'), check('online', 0), 'listed event pending'],
  ['an answer after a shutdown', server('stopped', 'offline', {hidden: 1}), check('online'), 'hidden stopped offline'],
  ['failed checks', server('timed', 'online'), check('offline'), 'listed timed offline'],
  ['less than a timeout', server('timed', 'offline', {silent: MINUTE - 1}), time, 'listed timed offline'],
  ['a timeout after a timed heartbeat', server('timed', 'online', {silent: MINUTE}), time, 'removed'],
  ['a timeout after a shutdown', server('stopped', 'online', {silent: MINUTE, hidden: MINUTE}), time, 'removed'],
  ['less than a day after an event', server('event', 'online', {silent: DAY - 1}), time, 'listed event online'],
  ['a day after an event', server('event', 'online', {silent: DAY}), time, 'removed'],
  ['a timeout after an event, offline', server('event', 'offline', {silent: MINUTE}), time, 'hidden event offline'],
  ['less than ten minutes hidden', server('event', 'offline', {silent: DAY / 2, hidden: 10 * MINUTE - 1}), time, 'hidden event offline'],
  ['ten minutes hidden', server('event', 'offline', {silent: DAY / 2, hidden: 10 * MINUTE}), time, 'removed'],
  ['days without the primary', server('copy', 'online', {silent: 50 * DAY}), time, 'listed copy online'],
  ['a timeout without the primary, offline', server('copy', 'offline', {silent: MINUTE}), time, 'hidden copy offline'],
  ['the primary keeps an offline copy', server('copy', 'offline', {silent: MINUTE}), keptByPrimary, 'listed copy offline'],
  ['the primary drops a copy', server('copy', 'online'), dropped, 'removed'],
  ['the primary drops a server that posts here', server('timed', 'online'), dropped, 'listed timed online'],
  ['the primary has forgotten a copy', server('copy', 'online', {silent: DAY - 1}), forgotten, 'listed copy online'],
  ['the primary has forgotten a copy for a day', server('copy', 'online', {silent: DAY}), forgotten, 'removed'],
  ['a shutdown without the Secret', server('event', 'online'), lifecycle.afterUnprovenShutdown, 'listed leaving online'],
  ['an answer after that', server('leaving', 'online'), check('online'), 'listed leaving online'],
  ['a failed check after that', server('leaving', 'online'), check('offline'), 'removed'],
  ['a timeout after that', server('leaving', 'online', {silent: MINUTE}), time, 'removed'],
  ['a post after that', server('leaving', 'online'), post('timed'), 'listed timed online'],
  ['another match loads on its query port', server('event', 'online', {silent: 59 * MINUTE}), shared(server('event', 'pending', nextMatch)), 'listed event online'],
  ['the same, an hour into its match', server('event', 'online', {silent: 60 * MINUTE}), shared(server('event', 'pending', nextMatch)), 'removed'],
  ['another server names its query port', server('event', 'online', {silent: MINUTE}), shared(server('timed', 'pending', nextMatch)), 'listed event online'],
  ['the same, after its mapEnd', server('ended', 'online', {silent: MINUTE}), shared(server('timed', 'pending', nextMatch)), 'removed'],
  ['an earlier match ends on its query port', server('event', 'online', {silent: MINUTE}), shared(server('ended', 'online', nextMatch)), 'listed event online'],
  ['a post that cannot be asked', undefined, post('event', {listing: {QueryProtocol: 'none'}}), 'listed event online'],
  ['a timeout after that post', server('event', 'online', {silent: MINUTE, listing: {QueryProtocol: 'none'}}), time, 'removed'],
  ['a timeout after a room’s event', server('event', 'online', {silent: MINUTE, listing: {Room: 'a'}}), time, 'removed'],
  ['a step of the clock', server('event', 'online', {silent: 2 * DAY}), unwatched(1.5 * DAY), 'listed event online'],
  ['three heartbeats after a challenge', server('challenged', 'online', {silent: 15 * MINUTE}), time, 'listed challenged online'],
  ['sixteen minutes after a challenge', server('challenged', 'online', {silent: 16 * MINUTE}), time, 'removed'],
  ['a timeout after a challenge, offline', server('challenged', 'offline', {silent: MINUTE}), time, 'hidden challenged offline'],
  ['a challenge of a server that posts over HTTP', server('event', 'online'), post('challenged'), 'listed event online'],
  ['a challenge of a copy', server('copy', 'online'), post('challenged'), 'listed challenged online'],
  ['a ban', server('event', 'online'), banned, 'removed'],
  ['a ban on a tracked server', server('tracked', 'online'), banned, 'hidden tracked online'],
  ['an answer during that ban', server('tracked', 'offline', {hidden: 1}), check('online'), 'hidden tracked offline'],
  ['the end of that ban', server('tracked', 'offline', {hidden: 1}), reviewed, 'listed tracked offline'],
  ['days offline while tracked', server('tracked', 'offline', {silent: 50 * DAY}), time, 'listed tracked offline'],
  ['track remove', server('tracked', 'online'), lifecycle.afterUntracking, 'removed'],
  ['a copy of a tracked server', server('tracked', 'online', {hidden: 1}), post('copy'), 'hidden tracked online'],
];

for (const [title, before, event, expected] of TABLE) {
  test(`${title}: ${expected}`, (t) => t.is(describe(event(before)), expected));
}

const claim = {hostname: 'a.test'};
const claiming = (more) => posted('event', {endpoint: '127.0.0.1:1', nameClaim: claim, ...more});
const named = (proof, unanswered) =>
  server('event', 'online', {
    endpoint: '127.0.0.1:1',
    nameClaim: {...claim, proof, unansweredSinceMs: unanswered && now.nowMs - unanswered},
    listing: {IP: '127.0.0.5', Hostname: 'a.test'},
  });
const lookup = (finding) => (before) => lifecycle.afterLookup(before, finding, now);
const foundAt = (...ips) => lookup({kind: 'verified', proof: 'record', locations: ips.map((IP) => ({IP}))});
const postInOutage = (more) => (before) =>
  lifecycle.afterPost(before, lifecycle.namedPost(before, claiming(more), {kind: 'unanswered'}), now);
const revoked = (before) => lifecycle.afterKeyRevoked(before, now);
const [KEPT, LOST] = ['a.test 127.0.0.5 online', 'unnamed 127.0.0.1 pending'];

// prettier-ignore
const NAME_TABLE = [
  ['its name moves', named('record'), foundAt('127.0.0.6'), 'a.test 127.0.0.6 pending'],
  ['its name gains an address', named('record'), foundAt('127.0.0.4', '127.0.0.5'), KEPT],
  ['its name is refuted', named('record'), lookup({kind: 'refuted'}), LOST],
  ['less than an hour without DNS', named('record', 59 * MINUTE), lookup({kind: 'unanswered'}), KEPT],
  ['an hour without DNS', named('record', 60 * MINUTE), lookup({kind: 'unanswered'}), LOST],
  ['a post without DNS', named('key'), postInOutage({keyHash: 'key'}), KEPT],
  ['the same, without its key', named('key'), postInOutage(), LOST],
  ['the same, with another ID', named('record'), postInOutage({id: 'other'}), LOST],
  ['the same, with another name', named('record'), postInOutage({nameClaim: {hostname: 'b.test'}}), LOST],
  ['the key that proved its name is revoked', named('key'), revoked, LOST],
  ['a key that its name did not need is revoked', named('record'), revoked, KEPT],
];

for (const [title, before, event, expected] of NAME_TABLE) {
  test(`${title}: ${expected}`, (t) => {
    const {listing, check} = event(before);
    t.is(`${listing.Hostname ?? 'unnamed'} ${listing.IP} ${check.status}`, expected);
  });
}

test('hidden servers give way to a newcomer, and so do offline ones that are not official', (t) => {
  t.true(lifecycle.givesWay(server('event', 'offline', {hidden: 1, keyHash: 'key'}), now));
  t.true(lifecycle.givesWay(server('timed', 'offline'), now));
  t.false(lifecycle.givesWay(server('timed', 'offline', {keyHash: 'key'}), now));
  t.false(lifecycle.givesWay(server('tracked', 'offline', {hidden: 1}), now));
  t.false(lifecycle.givesWay(server('timed', 'pending'), now));
  t.false(lifecycle.givesWay(server('ended', 'online'), now));
});
