import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {ROLES} from '../../server/roles/role.ts';
import {startMaster} from '../../test/helpers/master.ts';
import {startPingResponder} from '../../test/helpers/ping-responder.ts';
import {freePort} from '../../test/helpers/scratch.ts';
import {byEndpoint} from './auditor.ts';
import {TIMES} from './machines.ts';

const SERVERS = 40;
const key = 'the key that the masters share';

/**
 * A primary and a second tier of their own, with servers that post once. When the primary returns with an empty
 * store, the second tier's copies are the only record of them. One of the servers crashes at the same time.
 */
export function emptyPrimary({t, auditor}, ms) {
  const name = 'Return a primary with no data';

  async function startTier(masters) {
    const port = await freePort();
    return startMaster(t, {
      roles: ROLES,
      server: {port, publicUrl: `http://127.0.0.1:${port}`, ...TIMES},
      masters,
    });
  }

  async function startGame(primary, index) {
    const ip = `127.200.${index % 8}.${1 + index}`;
    let close;
    const {port} = await startPingResponder({teardown: (action) => (close = action)}, ip);
    await primary.post({Event: 'mapLoad', Port: 1, SQPPort: port, Name: `game ${index}`}, {from: ip});
    return {endpoint: `${ip}:1`, close};
  }

  async function begin() {
    const primary = await startTier({key});
    const second = await startTier({key, primary: primary.url});
    const games = await Promise.all(Array.from({length: SERVERS}, (_, index) => startGame(primary, index)));
    await second.listed(
      (servers) => servers.filter(({SQPStatus}) => SQPStatus === 'online').length === SERVERS,
    );

    await Promise.all(ROLES.map((role) => primary.programs[role].stop('SIGKILL')));
    rmSync(join(primary.home, 'data'), {recursive: true});
    const crashed = games.pop();
    crashed.close();
    await Promise.all(ROLES.map((role) => primary.start(role)));
    // The copy of this one shows that the second tier has read the primary's new list.
    games.push(await startGame(primary, SERVERS));

    return async () => {
      await second
        .listed((_, list) => !byEndpoint(list).has(crashed.endpoint))
        .catch(() => auditor.note('lingering', crashed.endpoint, 'still on the second tier'));
      const copies = byEndpoint(await second.list());
      for (const {endpoint, close} of games) {
        if (copies.get(endpoint)?.SQPStatus !== 'online')
          auditor.note('dropped', endpoint, 'not online on the second tier');
        close();
      }
      await Promise.all(
        [primary, second].flatMap(({programs}) => ROLES.map((role) => programs[role].stop())),
      );
    };
  }
  return {name, ms, begin};
}
