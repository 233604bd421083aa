import test from 'ava';
import {pino} from 'pino';
import {AccessFiles} from '../../../server/access/access-files.ts';
import {Access} from '../../../server/access/access.ts';
import {enforcer} from '../../../server/access/enforcer.ts';
import {audited, MAX_AUDIT_ENTRIES, readAudit} from '../../../server/admin/audit.ts';
import {storeBan} from '../../../server/admin/ban-changes.ts';
import {addModerator} from '../../../server/admin/moderators.ts';
import {findSuspects} from '../../../server/admin/suspects.ts';
import {Games} from '../../../server/model/games.ts';
import {OFFICIAL_KEY, onBothStores} from '../../helpers/registry.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';
import {until} from '../../helpers/wait.ts';

const storeTest = onBothStores(test);
const ADA = {moderator: 'Ada'};
const HOUR_MS = 3_600_000;

async function enforcing(registry) {
  const files = new AccessFiles(scratchDirectory(), pino({enabled: false}));
  return enforcer(await Access.open(files, registry), registry, new Games({games: []}));
}

storeTest('a master that has no moderator makes no query for them', async (t, store) => {
  const {registry} = await store.open();
  registry.moderationSession.use = () => t.fail();
  await t.notThrowsAsync(await enforcing(registry));
});

storeTest(
  'a ban reaches an API that commits nothing, and a server that renames itself by its answers',
  async (t, store) => {
    const other = (await store.open()).registry.moderationSession;
    await addModerator(other, 'Ada');
    const {registry, post, check, ports} = await store.open();
    await Promise.all([post(1, {Name: 'Villain'}), post(2), post(3)]);
    await store.sql('UPDATE muster_servers SET describedByAnswers = 1');
    const enforce = await enforcing(registry);
    const leaves = (expected) => until(async () => (await enforce(), (await ports()).join() === expected));

    await storeBan(other, ADA, {target: 'name:*villain*'}, []);
    await leaves('2,3');
    await check(2, 'online', {Name: 'Now a ^1villain'});
    await t.notThrowsAsync(leaves('3'));
  },
);

storeTest("a restored backup is vetted with its moderators' bans", async (t, store) => {
  const {registry, post, ports} = await store.open();
  await Promise.all([post(1, {Name: 'Villain'}), post(2)]);
  const enforce = await enforcing(registry);
  await storeBan(registry.moderationSession, ADA, {target: 'name:villain'}, []);
  await store.sql("UPDATE muster_state SET epoch = 'restored'");
  await registry.sweep();
  await enforce();
  t.deepEqual([registry.unvettedEpoch, await ports()], [undefined, [2]]);
});

storeTest(
  'the log numbers what is done at once, drops its oldest entries, and is read in pages',
  async (t, store) => {
    const sessions = [await store.open(), await store.open()].map(({registry}) => registry.moderationSession);
    const signIn = (session) => audited(session, ADA, () => ({action: 'sign_in'}));
    const idsBefore = async (id) => (await readAudit(sessions[0], id)).map((entry) => entry.id);
    await Promise.all([...sessions, ...sessions].map(signIn));
    t.deepEqual(await idsBefore(4), [3, 2, 1]);
    await store.sql('UPDATE muster_audit SET id = ? WHERE id = 4', MAX_AUDIT_ENTRIES + 1);
    await signIn(sessions[0]);
    t.deepEqual(await idsBefore(), [MAX_AUDIT_ENTRIES + 2, MAX_AUDIT_ENTRIES + 1, 3]);
  },
);

storeTest(
  'suspects share a name or a range, contradict the checker, or never change their count',
  async (t, store) => {
    const {registry, post, check} = await store.open();
    const names = ['Free gold', 'FREE G0LD', '^1Frée gold #2', 'free gold 3', 'Frее gold'];
    await Promise.all([
      ...names.map((Name, index) => post(10 + index, {Name}, `127.1.${index}.1`)),
      ...[...'abcdefghij'].map((Name, index) => post(20 + index, {Name}, `127.2.0.${index + 1}`)),
      ...[1, 2, 3].map((port) => post(port, {Players: 30})),
      post(4, {Players: 30, APIKey: OFFICIAL_KEY}),
      post(5, {Players: 0}),
    ]);
    store.skip(5 * HOUR_MS);
    await check(1, 'online', {Players: 2});
    await check(2, 'online', {Players: 27});
    await post(3, {Players: 30, Map: 'another'});
    const suspects = findSuspects(await registry.servers('1'), Date.UTC(2030, 0) + 7 * HOUR_MS);
    t.deepEqual(
      suspects.map(({suspicion, servers}) => [
        suspicion,
        servers.length,
        Math.min(...servers.map(({listing}) => listing.Port)),
      ]),
      [
        ['same_name', 5, 10],
        ['same_range', 10, 20],
        ['contradicted_count', 1, 1],
        ['unmoving_count', 1, 3],
      ],
    );
  },
);
