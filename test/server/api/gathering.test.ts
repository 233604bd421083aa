import test from 'ava';
import {Gathering} from '../../../server/api/gathering.ts';
import {until} from '../../helpers/wait.ts';

test('a lone post passes at once, and those that follow it pass together and in order', async (t) => {
  const gathering = new Gathering();
  const handled = [];
  for (const post of [1, 2, 3]) gathering.add(() => handled.push(post));
  t.deepEqual(handled, [1]);
  await until(() => handled.length > 1);
  t.deepEqual(handled, [1, 2, 3]);
});

test('a full group does not wait', (t) => {
  const gathering = new Gathering();
  let handled = 0;
  for (let post = 0; post < 1 + 64; post++) gathering.add(() => handled++);
  t.is(handled, 65);
});
