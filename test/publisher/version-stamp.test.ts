import test from 'ava';
import {nextVersionStamp} from '../../publisher/version-stamp.ts';

const nowMs = Date.UTC(2030, 0);

test('versions of one instant get different seconds, all in the past', (t) => {
  const first = nextVersionStamp(undefined, nowMs);
  t.is(nextVersionStamp(first * 1000, nowMs), first + 1);
  t.true(first < Date.UTC(2025, 0) / 1000);
});

test('a stamp is not used again after the directory was emptied, or the clock set back', (t) => {
  const first = nextVersionStamp(undefined, nowMs);
  t.true(nextVersionStamp(undefined, nowMs + 100) > first);
  t.true(nextVersionStamp(first * 1000, nowMs - 600_000) > first);
});
