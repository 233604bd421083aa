import test from 'ava';
import {RateLimiter} from '../../common/rate-limiter.ts';

test('a key gets its burst, and then its rate', (t) => {
  const limiter = new RateLimiter({perSecond: 5, burst: 3});
  const take = (nowMs) => limiter.take('a', nowMs);
  t.deepEqual([1000, 1000, 1000, 1000, 1150, 1200, 1200].map(take), [0, 0, 0, 200, 50, 0, 200]);
  t.is(limiter.take('b', 1200), 0);
});

test('a million keys neither grow it nor free a key that keeps asking', (t) => {
  const limiter = new RateLimiter({perSecond: 1, burst: 1});
  let allowed = 0;
  for (let key = 0; key < 1_000_000; key++) {
    limiter.take(String(key), 0);
    if (key % 1000 === 0 && limiter.take('persistent', 0) === 0) allowed++;
  }
  t.is(allowed, 1);
  t.true(limiter.size <= 65_536);
  t.is(limiter.take('newcomer', 0), 0);
});
