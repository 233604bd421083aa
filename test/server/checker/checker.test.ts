import {setImmediate as nextTurn} from 'node:timers/promises';
import test from 'ava';
import {MusterError} from '../../../common/errors.ts';
import {Checker} from '../../../server/checker/checker.ts';
import {probe} from '../../../server/checker/probe.ts';

const INTERVAL_MS = 20_000;
const row = (index, {IP = '127.0.0.1', QueryProtocol = 'ping', SQPPort = index, ...check} = {}) => ({
  endpoint: `127.0.0.1:${index}`,
  lifetime: 'timed',
  listing: {IP, Port: index, SQPPort, QueryProtocol},
  check: {targetVersion: 1, status: 'online', ...check},
});

/** A checker whose clock and answers the test holds. */
function makeChecker() {
  const asked = [];
  const ask = ({port}) => new Promise((answer) => asked.push({port, answer}));
  const checker = new Checker({name: 'only', intervalMs: INTERVAL_MS, failureThreshold: 3, probe: ask});
  let nowMs = 0;
  checker.tick(nowMs);
  return {
    checker,
    asked,
    pass: (ms) => checker.tick((nowMs += ms)),
    async answer(kind, info, error) {
      for (const {answer} of asked.splice(0)) answer({kind, info, error});
      await nextTurn();
      const saved = [];
      await checker.save((results) => saved.push(...results));
      return saved.map(({check}) => check.status).join();
    },
  };
}

test('each server is asked once an interval, and they are spread over it', async (t) => {
  const {checker, asked, pass, answer} = makeChecker();
  for (let index = 1; index <= 1000; index++) checker.take(row(index).endpoint, row(index));
  const ports = new Set();
  for (let tenth = 0; tenth < 10; tenth++) {
    pass(INTERVAL_MS / 10);
    t.true(Math.abs(asked.length - 100) <= 5);
    for (const {port} of asked) ports.add(port);
    await answer('answered');
  }
  t.is(ports.size, 1000);
});

test('a server is asked at once when it is new or its target changed, and not otherwise', async (t) => {
  const {checker, asked, answer} = makeChecker();
  const portsAskedAfter = async (changes) => {
    checker.take('127.0.0.1:1', row(1, changes));
    checker.caughtUp();
    const ports = asked.map(({port}) => port);
    await answer('failed');
    return ports;
  };
  t.deepEqual(await portsAskedAfter({status: 'pending'}), [1]);
  t.deepEqual(await portsAskedAfter({status: 'pending'}), []);
  t.deepEqual(
    await portsAskedAfter({status: 'pending', QueryProtocol: 'a2s', SQPPort: 2, targetVersion: 2}),
    [2],
  );
});

test('only failures in a row count, and never our own trouble', async (t) => {
  const {checker, pass, answer} = makeChecker();
  checker.take('127.0.0.1:1', row(1));
  const verdicts = [];
  for (const kind of ['failed', 'failed', 'answered', 'failed', 'inconclusive', 'failed', 'failed']) {
    pass(INTERVAL_MS);
    verdicts.push(await answer(kind));
  }
  t.deepEqual(verdicts, ['', '', '', '', '', '', 'offline']);
});

test('a server has one check at a time, and all together are bounded', (t) => {
  const {checker, asked, pass} = makeChecker();
  for (let index = 1; index <= 20_000; index++) checker.take(row(index).endpoint, row(index));
  for (let round = 0; round < 12; round++) pass(INTERVAL_MS);
  t.is(asked.length, 8192);
  t.is(new Set(asked.map(({port}) => port)).size, 8192);
});

test('many new servers are asked in bursts, each let out by answers or by the next tick', async (t) => {
  const {checker, asked, pass, answer} = makeChecker();
  for (let index = 1; index <= 5000; index++)
    checker.take(row(index).endpoint, row(index, {status: 'pending'}));
  checker.caughtUp();
  t.is(asked.length, 768);
  await answer('answered');
  t.is(asked.length, 768);
  pass(0);
  t.is(asked.length, 2 * 768);
});

test('a server that has gone is not asked, and its late answer is dropped', async (t) => {
  const {checker, asked, pass, answer} = makeChecker();
  checker.take('127.0.0.1:1', row(1, {status: 'pending'}));
  checker.caughtUp();
  checker.take('127.0.0.1:1', undefined);
  t.is(await answer('answered'), '');
  pass(INTERVAL_MS);
  t.deepEqual(asked, []);
});

test('an answer that states the game port of another server is no sign of life', async (t) => {
  const {checker, pass, answer} = makeChecker();
  for (const Port of [1, 2]) checker.take(`127.0.0.1:${Port}`, row(Port, {QueryProtocol: 'a2s', SQPPort: 9}));
  const verdictsOn = async (statedPort) => {
    const verdicts = [];
    for (let round = 0; round < 3; round++) {
      pass(INTERVAL_MS);
      verdicts.push(await answer('answered', {Port: statedPort}));
    }
    return verdicts.join('');
  };
  t.is(await verdictsOn(27_015), '', 'a port behind a router that forwards another one');
  t.is(await verdictsOn(2), 'offline');
  t.is(await verdictsOn(3), 'offline', 'the second server had stated its own port before');
});

for (const [what, addressOf, count, isOwnTrouble] of [
  ['servers on many networks', (index) => `127.${index}.0.1`, 10, true],
  ['the only two servers', (index) => `127.${index}.0.1`, 2, false],
  ['many servers on one network', (index) => `127.0.0.${index}`, 10, false],
]) {
  test(`when ${what} fall silent together, ${isOwnTrouble ? 'no status changes' : 'they go offline'}`, async (t) => {
    const {checker, pass, answer} = makeChecker();
    for (let index = 1; index <= count; index++)
      checker.take(row(index).endpoint, row(index, {IP: addressOf(index)}));
    let verdicts = '';
    for (let round = 0; round < 5; round++) {
      pass(INTERVAL_MS);
      verdicts ||= await answer('failed');
    }
    t.is(verdicts, isOwnTrouble ? '' : Array(count).fill('offline').join());
    if (!isOwnTrouble) return;
    t.deepEqual(checker.findCutOff(), ['IPv4']);
    pass(INTERVAL_MS / 2);
    await answer('answered');
    t.deepEqual(checker.findCutOff(), []);
    pass(INTERVAL_MS / 2);
    t.is(await answer('failed'), '', 'the failures during the outage do not count afterwards');
  });
}

test('TCP checks that never end do not hold up a UDP check', (t) => {
  const {checker, asked, pass} = makeChecker();
  for (let index = 1; index <= 9000; index++)
    checker.take(row(index).endpoint, row(index, {status: 'pending', QueryProtocol: 'tcp'}));
  for (let tick = 0; tick < 20; tick++) pass(1);
  checker.take('127.0.0.1:9001', row(9001, {status: 'pending'}));
  pass(1);
  t.is(asked.at(-1).port, 9001);
});

test('a checker that is cut off notices it, even if it has just taken over the share of another', async (t) => {
  const {checker, pass, answer} = makeChecker();
  checker.shareWith({IPv4: ['other'], IPv6: []});
  for (let index = 1; index <= 64; index++)
    checker.take(row(index).endpoint, row(index, {IP: `127.0.${index % 8}.1`}));
  for (let round = 1; round <= 3; round++) {
    pass(INTERVAL_MS);
    if (round === 3) checker.shareWith({IPv4: [], IPv6: []});
    t.is(await answer('failed'), '');
  }
  t.deepEqual(checker.findCutOff(), ['IPv4']);
});

test('a checker with no route calls nobody offline, and takes itself for cut off', async (t) => {
  const noRoute = new MusterError('unreachable', 'This machine cannot send there.');
  const {kind, error} = await probe({query: () => Promise.reject(noRoute)}, {protocol: 'ping'}, 1000);
  const {checker, pass, answer} = makeChecker();
  for (let index = 1; index <= 5; index++)
    checker.take(row(index).endpoint, row(index, {IP: `127.${index}.0.1`}));
  checker.take(row(6).endpoint, row(6, {IP: '::1', status: 'pending'}));
  for (let round = 0; round < 5; round++) {
    pass(INTERVAL_MS);
    t.is(await answer(kind, undefined, error), '');
  }
  t.deepEqual(checker.findCutOff(), ['IPv4']);
});
