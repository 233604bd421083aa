import test from 'ava';
import {decodePlayers, encodePlayers} from '../../protocol/a2s/lists.ts';

test('an A2S player’s duration that is not a finite number reads as 0', (t) => {
  const players = [NaN, Infinity, 1.5].map((durationSeconds) => ({name: 'n', score: 0, durationSeconds}));
  t.deepEqual(
    decodePlayers(encodePlayers(players)).entries.map(({durationSeconds}) => durationSeconds),
    [0, 0, 1.5],
  );
});
