import test from 'ava';
import {ListClient} from '../../../sdk/list/index.ts';
import {startMaster} from '../../helpers/master.ts';
import {runMuster} from '../../helpers/process.ts';
import {entry, listFile, scriptedMaster} from '../../helpers/scripted-master.ts';

const hideout = entry('hideout');

test('a code is read as players type it, and looked up on each known master', async (t) => {
  const second = await scriptedMaster(t, {'join/K7QM2XPD': hideout});
  const primary = await scriptedMaster(t, {'list.json': listFile([], {Masters: [second.url]})});
  const client = new ListClient({masters: primary.url});
  await client.refresh();
  t.deepEqual(await client.join(' k7qm-2xpd\n'), hideout);
  t.is(await client.join('AAAA-BBBB'), undefined);
  second.stop();
  t.is(
    await client.join('AAAA-BBBB'),
    undefined,
    'a learned master that is gone does not turn a typo into an error',
  );
});

test("a real master's code leads to an unlisted room with a hidden address", async (t) => {
  const master = await startMaster(t, {roles: ['api', 'publisher'], nginx: true});
  const JoinUrl = `wss://127.0.0.1/${'x'.repeat(80)}`;
  const room = {Name: 'Hideout', Room: 'cellar', JoinUrl, HideAddress: true, Unlisted: true};
  const {joinCode} = (await master.post(room)).json;
  const client = new ListClient({masters: master.url});
  t.like(await client.join(joinCode.toLowerCase()), {
    Name: 'Hideout',
    Room: 'cellar',
    JoinUrl,
    IP: undefined,
  });
  t.is(await client.join('K7QM-2XPD'), undefined);
  const {stdout} = await runMuster(t, ['join', joinCode, master.url]);
  t.regex(stdout, /^Hideout +wss:\S+ +cellar /m);
  t.true(stdout.endsWith(`Join at ${JoinUrl}\n`));
});

test('text that is no code reaches no master', async (t) => {
  const master = await scriptedMaster(t);
  for (const code of ['', '../list.json', 'K7QM'])
    t.is(await new ListClient({masters: master.url}).join(code), undefined);
  t.deepEqual(master.requests, []);
});

test('a master that cannot answer is not taken to lack the code', async (t) => {
  const [busy, broken] = [await scriptedMaster(t), await scriptedMaster(t, {'join/K7QM2XPD': {Name: 'x'}})];
  busy.answer = (response) => response.writeHead(429).end();
  const masters = [busy, broken, await scriptedMaster(t)].map(({url}) => url);
  await t.throwsAsync(new ListClient({masters}).join('K7QM2XPD'), {
    code: 'no_master',
    message: /429.*not a list entry/,
  });
});

test('muster join prints the server, or fails in one line', async (t) => {
  const {url} = await scriptedMaster(t, {'join/K7QM2XPD': hideout});
  t.regex((await runMuster(t, ['join', 'k7qm-2xpd', url])).stdout, /^hideout +127\.0\.0\.1:7777 /m);
  t.deepEqual(JSON.parse((await runMuster(t, ['join', 'K7QM2XPD', url, '--json'])).stdout), hideout);
  t.like(await runMuster(t, ['join', 'AAAA-BBBB', url]), {
    code: 1,
    stderr: 'muster: No server has the join code "AAAA-BBBB".\n',
  });
});
