import test from 'ava';
import {startMaster} from '../../helpers/master.ts';

test('a JoinUrl may not hold the public address that HideAddress hides', async (t) => {
  // No checker runs, so nothing is sent to these addresses.
  const master = await startMaster(t, {roles: ['api']});
  const post = async (ip, JoinUrl, HideAddress = true) =>
    (await master.post({Name: 'Ada', Port: 1, JoinUrl, HideAddress}, {headers: {'X-Real-IP': ip}})).json;
  for (const [ip, url] of [
    ['44.0.0.1', 'ws://44.0.0.1:7777/a'],
    ['44.0.0.1', 'game://join?host=44.0.0.1'],
    ['2a00::1', 'ws://[2A00:0::1]:7777'],
  ]) {
    const {code, message} = await post(ip, url);
    t.is(code, 'invalid_field');
    t.regex(message, /^JoinUrl holds the address/);
  }
  t.like(await post('44.0.0.1', 'noray://44.0.0.12/a'), {status: 'success'});
  t.like(await post('44.0.0.1', 'ws://44.0.0.1', false), {status: 'success'});
  t.like(await post('127.0.0.1', 'ws://127.0.0.1'), {status: 'success'});
});
