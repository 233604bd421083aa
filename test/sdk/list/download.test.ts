import test from 'ava';
import {DEFAULT_MAX_BYTES} from '../../../sdk/list/download.ts';
import {makePublisher, makeStore} from '../../helpers/registry.ts';

test('by default a client has room for a full list of the largest entries', async (t) => {
  const text = (length) => '𠀀'.repeat(length);
  const {registry, post} = await (await makeStore(t, null)).open();
  await post(65_535, {
    Name: text(128),
    ...Object.fromEntries(['Game', 'Version', 'Map', 'Mode', 'Region'].map((name) => [name, text(64)])),
    Description: text(2048),
    Tags: Array.from({length: 32}, () => text(32)),
    Custom: {a: text(254)},
  });

  const [entry] = (await makePublisher(registry).publish()).Servers;

  t.true(10_000 * Buffer.byteLength(JSON.stringify(entry)) < DEFAULT_MAX_BYTES);
});
