import test from 'ava';
import {parseRange} from '../../../protocol/ip.ts';
import {ClientAddresses} from '../../../server/api/client-address.ts';

const trustedProxies = ['127.0.0.0/8', '10.0.0.0/8'].map(parseRange);
const [FORWARDED, REAL] = ['x-forwarded-for', 'x-real-ip'];

function addressOf(headers, {proxyHeader = null, peer = '127.0.0.1'} = {}) {
  return new ClientAddresses({trustedProxies, proxyHeader}).of({socket: {remoteAddress: peer}, headers});
}

test('of X-Forwarded-For, the last hop that is not trusted counts', (t) => {
  for (const [value, expected] of Object.entries({
    '192.0.2.1': '192.0.2.1',
    '192.0.2.9, 192.0.2.1,10.0.0.1': '192.0.2.1',
    'unknown, ::ffff:192.0.2.1': '192.0.2.1',
    '192.0.2.1:4711': '192.0.2.1',
    '[2001:DB8::1]:4711, 10.0.0.1': '2001:db8::1',
    '2001:db8::1:80': '2001:db8::1:80',
    '10.0.0.2, 10.0.0.1': '10.0.0.2',
  }))
    t.is(addressOf({[FORWARDED]: value}), expected, value);
  for (const value of ['', '192.0.2.1, unknown', '192.0.2.1, 127.1, 10.0.0.1'])
    t.throws(() => addressOf({[FORWARDED]: value}), {message: /X-Forwarded-For must be/});
});

test('two headers must agree, unless proxyHeader picks one', (t) => {
  t.is(addressOf({[FORWARDED]: '192.0.2.9, 192.0.2.1', [REAL]: '192.0.2.1'}), '192.0.2.1');
  const headers = {[FORWARDED]: '192.0.2.1', [REAL]: '192.0.2.2', 'fly-client-ip': '192.0.2.3'};
  t.throws(() => addressOf(headers), {code: 'invalid_request', message: /\[SERVER\] proxyHeader/});
  t.deepEqual(
    ['x-forwarded-for', 'X-Real-IP', 'Fly-Client-IP', 'Absent'].map((proxyHeader) =>
      addressOf(headers, {proxyHeader}),
    ),
    ['192.0.2.1', '192.0.2.2', '192.0.2.3', '127.0.0.1'],
  );
  t.is(addressOf(headers, {peer: '192.0.2.7'}), '192.0.2.7', 'an untrusted peer’s headers are not read');
});

test('a request through Cloudflare is refused, not listed at its address, until the settings name it', (t) => {
  const headers = {'cf-connecting-ip': '192.0.2.1', [REAL]: '198.51.100.1'};
  t.throws(() => addressOf(headers), {message: /198\.51\.100\.1 is a CDN's.*cdnRanges/});
  t.throws(() => addressOf(headers, {peer: '198.51.100.1', proxyHeader: 'CF-Connecting-IP'}), {
    message: /CDN/,
  });
  t.is(addressOf({...headers, [REAL]: '192.0.2.1'}), '192.0.2.1');
  t.is(addressOf(headers, {proxyHeader: 'CF-Connecting-IP'}), '192.0.2.1');
});
