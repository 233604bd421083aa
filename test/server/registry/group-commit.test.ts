import {setTimeout as sleep} from 'node:timers/promises';
import test from 'ava';
import {GroupCommit} from '../../../server/registry/group-commit.ts';

test('items that trickle in share commits, and each gets its own result', async (t) => {
  let commits = 0;
  const group = new GroupCommit(async (items) => (commits++, items.map((item) => -item)));
  const items = Array.from({length: 200}, (_, index) => index + 1);
  const results = [];
  // The pauses are the input: without a wait, each item would be committed before the next arrives.
  for (const item of items) results.push(group.submit(item, 1), await sleep(1));
  t.deepEqual(
    (await Promise.all(results)).filter(Boolean),
    items.map((item) => -item),
  );
  t.true(commits < items.length / 2);
});
