import test from 'ava';
import {ByteReader} from '../../../protocol/bytes.ts';
import {pingServers} from '../../../sdk/ping-servers.ts';
import {detectProtocol} from '../../../sdk/query/detect.ts';
import {probe} from '../../../server/checker/probe.ts';
import {PATIENT, startHost} from '../../helpers/query.ts';

/** Plants a bug in the decoders, and gives the error that it throws. */
function breakReader(t, method) {
  const bug = new TypeError('a bug of ours');
  const original = ByteReader.prototype[method];
  ByteReader.prototype[method] = () => {
    throw bug;
  };
  t.teardown(() => (ByteReader.prototype[method] = original));
  return bug;
}

test.serial('a bug in a decoder reaches the caller, and is not blamed on the server', async (t) => {
  const {ask, client, host, target} = await startHost(t);
  host.setEnabled('dqp', false);
  const bug = breakReader(t, 'terminatedText');
  await t.throwsAsync(ask('a2s'), {is: bug});
  await t.throwsAsync(detectProtocol(client, target, PATIENT), {is: bug});
  await t.throwsAsync(pingServers([{IP: target.host, SQPPort: target.port, QueryProtocol: 'a2s'}], PATIENT), {
    is: bug,
  });
  t.like(await probe(client, {...target, protocol: 'a2s'}, PATIENT.timeoutMs), {
    kind: 'inconclusive',
    error: bug,
  });
});

test.serial('a bug while a list is read does not pass for a list that was cut short', async (t) => {
  const {ask} = await startHost(t, {playerList: [{name: 'Ann'}]});
  const bug = breakReader(t, 'f32');
  await t.throwsAsync(ask('a2s', {players: true}), {is: bug});
});
