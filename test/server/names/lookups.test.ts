import test from 'ava';
import {readHeartbeat} from '../../../protocol/heartbeat.ts';
import {BanList} from '../../../server/access/bans.ts';
import {Admission} from '../../../server/intake/admission.ts';
import {Intake} from '../../../server/intake/intake.ts';
import {NameLookups} from '../../../server/names/lookups.ts';
import {dnsServer} from '../../../server/settings/kinds.ts';
import {startDns} from '../../helpers/dns.ts';
import {makeStore} from '../../helpers/registry.ts';

async function startLookups(t, zone) {
  const dns = await startDns(t, zone);
  const lookups = new NameLookups({dnsServers: [dns.address], serverTimeoutSeconds: 60});
  t.teardown(() => lookups.close());
  return {dns, lookups};
}

test('a name is looked up once, however many posts hold it', async (t) => {
  const {dns, lookups} = await startLookups(t, {'one.test': {A: ['127.0.0.1']}});
  await Promise.all(
    Array.from({length: 500}, (_, site) => lookups.lookUpForPost('one.test', `site ${site}`)),
  );
  t.deepEqual(await lookups.lookUp('one.test'), {ipv4: ['127.0.0.1'], ipv6: [], ids: []});
  // The resolver may repeat a question whose answer is slow.
  t.true(dns.asked.length <= 6);
});

test('a flood of names gets few lookups, and one site leaves some for the others', async (t) => {
  const {lookups} = await startLookups(t);
  const flood = (siteOf) => {
    const names = Array.from({length: 2000}, (_, index) => `${index}.${siteOf(index)}.test`);
    names.forEach((name, index) => void lookups.lookUpForPost(name, siteOf(index)));
    return names.filter((name) => lookups.isCached(name)).length;
  };
  t.true(flood(() => 'one') < 100);
  t.true(flood(() => 'other') >= 64);
  t.true(flood((index) => `site${index}`) < 1000);
});

test('a post is listed although DNS is silent, and a shutdown does not overtake it', async (t) => {
  const {lookups} = await startLookups(t, {'silent.test': 'silent'});
  const {registry, ports, games} = await (await makeStore(t, null)).open();
  const admission = new Admission(
    {allowPrivateIPs: true, hostingRanges: []},
    {bans: new BanList([])},
    () => {},
    '',
    games,
  );
  const intake = new Intake(admission, registry, lookups);
  const post = (fields) => intake.take(intake.sender('127.0.0.1'), readHeartbeat({Name: 'a', ...fields}));
  const [reply] = await Promise.all([
    post({Port: 1, Hostname: 'silent.test'}),
    post({Port: 2, Hostname: 'silent.test'}),
    post({Port: 2, Event: 'shutdown'}),
  ]);
  t.regex(reply.warnings[0].message, /no answer from DNS/);
  t.deepEqual(await ports(), [1]);
});

test('dnsServers takes addresses, with or without a port', (t) => {
  const read = (texts) => texts.map((text) => dnsServer.read(text));
  t.deepEqual(read(['10.0.0.2', '::1', '[::1]:5353']), ['10.0.0.2:53', '[::1]:53', '[::1]:5353']);
  t.deepEqual(read(['dns.test:53', '53', '10.0.0.2:0']), [undefined, undefined, undefined]);
});
