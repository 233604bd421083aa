import test from 'ava';
import {inRanges, networkOf, normalizeIP, parseRange, siteOf} from '../../protocol/ip.ts';

test('an address has one spelling', (t) => {
  t.is(normalizeIP('::ffff:127.0.0.9'), '127.0.0.9');
  t.is(normalizeIP('::FFFF:7f00:9'), '127.0.0.9');
  t.is(normalizeIP('2001:0DB8:0:0:0:0:0:1'), '2001:db8::1');
});

test('legacy notations and zones are not addresses', (t) => {
  for (const text of ['010.0.0.1', '127.1', '2130706433', 'fe80::1%eth0', 'localhost', '']) {
    t.is(normalizeIP(text), undefined, text);
  }
});

test('a range holds only addresses of its own family', (t) => {
  t.false(inRanges('10.0.0.1', [parseRange('::/0')]));
  t.true(inRanges('10.0.0.1', [parseRange('::ffff:10.0.0.0/104')]));
  t.true(inRanges('10.0.0.1', [parseRange('10.0.0.1')]));
  t.is(parseRange('10.0.0.0/33'), undefined);
});

test('the units of the limits are the IPv4 address, and the IPv6 /64 and /48', (t) => {
  t.deepEqual([networkOf('10.0.0.1'), siteOf('10.0.0.1')], ['10.0.0.1', '10.0.0.1']);
  t.deepEqual(
    [networkOf('2001:db8:1:2:3::4'), siteOf('2001:db8:1:2:3::4')],
    ['2001:db8:1:2::/64', '2001:db8:1::/48'],
  );
});
