import test from 'ava';
import {ServerStatus} from '../../sdk/status.ts';

test('an update that fails changes nothing, and later ones work', (t) => {
  const status = new ServerStatus({Name: 'Dockside', Port: 7777});
  const heard = [];
  status.subscribe((changed) => heard.push(changed));
  t.throws(() => status.update({Map: 'docks', rules: {a: 1}, Custom: {toJSON() {}}}), {
    code: 'invalid_option',
    message: /^Custom/,
  });
  t.deepEqual(status.facts, {Name: 'Dockside', Port: 7777});
  status.update({Players: 3});
  t.deepEqual(status.heartbeatFields, {Name: 'Dockside', Port: 7777, Players: 3});
  t.deepEqual(heard, [['Players']]);
});
