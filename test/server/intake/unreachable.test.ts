import test from 'ava';
import {request} from '../../helpers/http.ts';
import {prepareMaster} from '../../helpers/master.ts';
import {freePort} from '../../helpers/scratch.ts';
import {until} from '../../helpers/wait.ts';

test('sqp_unreachable names the transport, and suggests IPv4 only to a post that came over IPv6', async (t) => {
  const [port, Port] = [await freePort(), await freePort()];
  const master = await prepareMaster(t, {
    server: {port, sqpFailureThreshold: 1, sqpTimeoutMilliseconds: 200},
  });
  await Promise.all([
    master.start('api', {env: {MUSTER_SERVER_PORT: `[::]:${port}`}}),
    master.start('checker'),
  ]);
  const warningAt = (host, QueryProtocol) => {
    const body = JSON.stringify({Port, Name: 'Silent', QueryProtocol});
    return until(
      async () => (await request(`http://${host}:${port}/heartbeat`, {body})).json.warnings[0].message,
    );
  };
  t.regex(await warningAt('[::1]', 'a2s'), /a2s over UDP.*came over IPv6.*post over IPv4/);
  t.regex(await warningAt('127.0.0.1', 'minecraft'), /minecraft over TCP.*pass TCP port \d+\.$/);
});
