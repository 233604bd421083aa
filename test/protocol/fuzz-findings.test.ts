import test from 'ava';
import {decodePlayers, encodePlayers} from '../../protocol/a2s/lists.ts';
import {parseBody} from '../../protocol/dqp/body.ts';

test('an A2S player’s duration that is not a finite number reads as 0', (t) => {
  const players = [NaN, Infinity, 1.5].map((durationSeconds) => ({name: 'n', score: 0, durationSeconds}));
  t.deepEqual(
    decodePlayers(encodePlayers(players)).entries.map(({durationSeconds}) => durationSeconds),
    [0, 0, 1.5],
  );
});

test('a DQP reply that is nested too deep to print is refused', (t) => {
  const nested = (depth) => `{"sections":{"game":${'['.repeat(depth)}${']'.repeat(depth)}}}`;
  t.truthy(parseBody(nested(62)).sections.game);
  for (const depth of [63, 9000]) t.throws(() => parseBody(nested(depth)), {code: 'bad_reply'});
});
