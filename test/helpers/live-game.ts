import {QueryHost} from '../../sdk/host/host.ts';
import {ServerStatus} from '../../sdk/status.ts';

/** A game server on loopback that tells a web page `facts` over WebSocket, until `t` ends. */
export async function startLiveGame(t, facts) {
  const status = new ServerStatus(facts);
  const host = await QueryHost.start(status, {
    address: '127.0.0.1',
    port: 0,
    webSocket: {port: 0},
    lan: false,
  });
  t.teardown(() => host.close());
  return {status, host};
}
