import {setTimeout as sleep} from 'node:timers/promises';
import {serverId} from '../../protocol/server-id.ts';
import {request} from '../../test/helpers/http.ts';

export const LOBBY_GAME = 'lobbies';
const ROOMS_AT_ONCE = 30;

/**
 * One host whose rooms come and go in batches, in a game with a section of its own, and their visitors. Every second
 * a room opens and one closes. A third of them are unlisted, and a third hide their address.
 */
export function startLobbies(t, url) {
  const stopping = new AbortController();
  const from = '127.200.0.1';
  const Secret = 'the secret of the lobbies';
  const room = (index, more) => ({
    Port: 7777,
    Room: `room ${index}`,
    Name: `<b>Lobby</b> ${index}`,
    Game: LOBBY_GAME,
    QueryProtocol: 'none',
    Secret,
    JoinUrl: `wss://example.com/${index}`,
    Unlisted: index % 3 === 0,
    HideAddress: index % 3 === 1,
    ...more,
  });

  async function expect(status, path, options) {
    const reply = await request(url + path, {from, ...options});
    if (reply.status !== status) throw new Error(`${path} got ${reply.status} ${reply.bytes}`);
    return reply;
  }

  async function turn(second) {
    const open = Array.from({length: ROOMS_AT_ONCE}, (_, offset) =>
      room(second + 1 + offset, {Players: second % 5}),
    );
    const body = JSON.stringify([room(second, {Event: 'shutdown'}), ...open]);
    const {results} = (await expect(200, `/games/${LOBBY_GAME}/heartbeats?mend=1`, {body})).json;
    const refusal = results.find(({status}) => status !== 'success');
    if (refusal) throw new Error(refusal.message);
    await expect(200, `/join/${results.find(({joinCode}) => joinCode).joinCode}`);
    await expect(200, `/games/${LOBBY_GAME}/list.json`);
    const listed = open.find(({Unlisted}) => !Unlisted);
    await expect(200, `/status/${serverId('', Secret, listed.Room)}.svg`);
    await expect(404, `/status/${serverId(`unknown ${second}`)}.json`);
  }

  t.teardown(() => stopping.abort());
  void (async () => {
    for (let second = 0; !stopping.signal.aborted; second++, await sleep(1000)) await turn(second);
  })().catch((error) => {
    if (!stopping.signal.aborted) throw error;
  });
}
