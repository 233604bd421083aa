import assert from 'node:assert/strict';
import {codeOf} from '../../common/errors.ts';
import {readHeartbeat} from '../../protocol/heartbeat.ts';
import {changeFile, LIST_FILE} from '../../protocol/published.ts';
import {filterServers, ListClient, sortServers} from '../../sdk/list/index.ts';
import {SORT_KEYS} from '../../sdk/list/labels.ts';
import {readEntry} from '../../sdk/list/read-entry.ts';
import {makeFleet} from '../fleet.ts';
import {DERIVED_FIELDS} from './heartbeats.ts';

const MASTER = 'http://127.0.0.1';

/**
 * Serves one mutated file among good ones. The client must return valid entries or `no_master`, and be able to read
 * its own cache.
 */
function fuzzListClient({random, mutate, seed}, targets) {
  const {first, later} = sampleFiles(seed);
  return async () => {
    const target = random.pick(targets);
    let files = first;
    const stored = new Map();
    const options = {
      masters: MASTER,
      storage: {getItem: (key) => stored.get(key) ?? null, setItem: (key, text) => stored.set(key, text)},
      async fetch(url) {
        const name = url.slice(MASTER.length + 1);
        if (!files[name]) return new Response('', {status: 404});
        return new Response(name === target ? mutate.json(files[name]) : files[name]);
      },
    };
    const client = new ListClient(options);
    try {
      const results = [await client.refresh()];
      files = later;
      results.push(await client.refresh(), await new ListClient(options).saved());
      for (const result of results) if (result) checkResult(result);
      return results.every((result) => !result?.skipped && !result?.failures.length);
    } catch (error) {
      if (codeOf(error) === 'no_master') return false;
      throw error;
    }
  };
}

export const fuzzList = (tools) => fuzzListClient(tools, [LIST_FILE]);
export const fuzzChanges = (tools) => fuzzListClient(tools, [changeFile(5), changeFile(40)]);

function checkResult({servers, ageSeconds, failures}) {
  assert(ageSeconds >= 0, 'the age is not a number');
  assert(
    !failures.some(({message}) => /Cannot read|is not a function|Invalid|call stack/.test(message)),
    'a failure is a bug of ours',
  );
  assert(new Set(servers.map(({ID}) => ID)).size === servers.length, 'an ID is listed twice');
  for (const entry of servers) {
    assert(JSON.stringify(readEntry(entry)) === JSON.stringify(entry), 'an entry is not valid');
  }
  filterServers(servers, {search: 'ka', tags: ['x'], game: 'y', notFull: true});
  for (const by of SORT_KEYS) sortServers(servers, {by});
}

function sampleFiles(seed) {
  const [a, b, c, d] = makeFleet(4, seed).map(({ip, body}, at) => ({
    ...DERIVED_FIELDS,
    ...readHeartbeat(body).fields,
    ID: String(at).repeat(16),
    IP: ip,
  }));
  Object.assign(a, {Country: 'DE', DetailsRevision: 7, Custom: {pvp: true}, Tags: ['x']});
  b.Addresses = ['127.0.0.1', '::1'].map((IP) => ({IP, Port: 1, SQPPort: 2, SQPStatus: 'pending'}));
  const file = (Revision, members) =>
    JSON.stringify({Epoch: '7c1f09ab', Revision, GeneratedAt: a.LastSeen, Masters: [MASTER], ...members});
  return {
    first: {[LIST_FILE]: file(10, {Servers: [a, b, c]})},
    later: {
      [LIST_FILE]: file(14, {Servers: [a, b, d]}),
      [changeFile(40)]: file(12, {
        Since: 8,
        Wider: [{Seconds: 300, Since: 1}],
        Servers: [d],
        Changed: [{ID: a.ID, Players: 3, Map: null}],
        Removed: [],
      }),
      [changeFile(5)]: file(14, {
        Since: 12,
        Wider: [{Seconds: 40, Since: 8}],
        Servers: [b],
        Changed: [{ID: d.ID, SQPStatus: 'offline', Custom: {pvp: false}}],
        Removed: [c.ID],
      }),
    },
  };
}
