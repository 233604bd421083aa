import {QueryHost} from '../../sdk/host/host.ts';
import {ServerStatus} from '../../sdk/status.ts';

/** A game server on loopback that answers queries, and tells no master. */
export async function startGame(t, facts, options) {
  const status = new ServerStatus(facts);
  const host = await QueryHost.start(status, {address: '127.0.0.1', port: 0, lan: false, ...options});
  t.teardown(() => host.close());
  return {status, host, port: host.port};
}
