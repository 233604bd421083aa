import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {inRanges, normalizeIP, parseRange} from '../../../protocol/ip.ts';
import {normalizeTarget} from '../../../server/access/ban-targets.ts';
import {BanList, readBans} from '../../../server/access/bans.ts';
import {readKeys} from '../../../server/access/whitelist.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';

const path = join(scratchDirectory(), 'list.json');

function fileWith(content) {
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

test('a whitelist as Windows saves it reads as a clean one, and keys keep their case', (t) => {
  t.deepEqual(readKeys(fileWith('\uFEFF[\r\n\t" One ",\r\n\r\n  "one", ""\r\n]  \r\n')), ['One', 'one']);
});

for (const [text, message] of [
  ['', /it is empty; write \[\]/],
  ['["hunter2",]', /stray comma/],
  ['[hunter2]', /outside double quotes/],
  ['["hunter2" "b"]', /not JSON.*line 1/],
  ['[\r\n"a",\r\n// hunter2\r\n"b"\r\n]\r\n', /line 3 holds/],
  ['[\n"hunter2",\n]', /line 3 holds/],
  ['{"keys": ["hunter2"]}', /must hold a JSON array/],
  ['["hunter2", 5]', /item 2 is not a string/],
]) {
  test(`the whitelist ${JSON.stringify(text)} is refused, with no key in the message`, (t) => {
    t.notRegex(t.throws(() => readKeys(fileWith(text)), {code: 'bad_file', message}).message, /hunter2/);
  });
}

test('bans are strings or objects, as people write them', (t) => {
  const text = `\uFEFF[\r\n" 203.0.113.5 ",\r\n{"Target": "2001:DB8::/32", "REASON": " spam ", "until": null},
    {"target": "203.0.113.6", "reason": "", "until": ""}, {"target": "203.0.113.7", "until": "2030-01-01"}]`;
  t.deepEqual(JSON.parse(JSON.stringify(readBans(fileWith(text)))), [
    {target: '203.0.113.5'},
    {target: '2001:db8::/32', reason: 'spam'},
    {target: '203.0.113.6'},
    {target: '203.0.113.7', until: '2030-01-01'},
  ]);
});

for (const [item, message] of [
  ['example.com', /item 1 needs a target/],
  [{target: '203.0.113.5', untill: '2030-01-01'}, /unknown member "untill"/],
  [{target: '203.0.113.5', Target: '203.0.113.6'}, /member twice/],
  [{target: '203.0.113.5', reason: 5}, /reason that is not a string/],
  [{target: '203.0.113.5', until: '01/02/2030'}, /until that is not a time/],
  [{target: '203.0.113.5', until: '2030-01-01T12:00'}, /until that is not a time/],
  [{target: '203.0.113.5', until: '2030-02-31'}, /until that is not a time/],
]) {
  test(`the ban ${JSON.stringify(item)} is refused`, (t) => {
    t.throws(() => readBans(fileWith([item])), {code: 'bad_file', message});
  });
}

test('each target has one spelling', (t) => {
  for (const [written, expected] of Object.entries({
    '::ffff:203.0.113.5': '203.0.113.5',
    '203.0.113.5/32': '203.0.113.5',
    '203.0.113.5/24': '203.0.113.0/24',
    '::ffff:203.0.113.5/120': '203.0.113.0/24',
    '2001:DB8:0:1::5/48': '2001:db8::/48',
    '[2001:0DB8::5]:07777': '[2001:db8::5]:7777',
    '-J3kq0Zr8wT1xVb_': '-J3kq0Zr8wT1xVb_',
    '010.0.0.1': undefined,
    '203.0.113.5:0': undefined,
    '203.0.113.0/33': undefined,
    7777: undefined,
  })) {
    t.is(normalizeTarget(written), expected, written);
  }
});

test('a range bans exactly the addresses in it', (t) => {
  const ip = fc.oneof(fc.ipV4(), fc.ipV6()).map(normalizeIP);
  const ranges = fc.array(fc.tuple(ip, fc.oneof(fc.nat(4), fc.nat(128))), {maxLength: 4});
  const agrees = (pairs, other) => {
    const targets = pairs.map((pair) => pair.join('/')).filter(parseRange);
    const list = new BanList(targets.map((target) => ({target: normalizeTarget(target)})));
    return [other, ...pairs.map(([own]) => own)].every(
      (address) => Boolean(list.ofAddress(address)) === inRanges(address, targets.map(parseRange)),
    );
  };
  t.notThrows(() => fc.assert(fc.property(ranges, ip, agrees), {seed: 6, numRuns: 300}));
});

test('a ban that has ended hides no other', (t) => {
  const list = new BanList([
    {target: '203.0.113.5', until: '2020-01-01'},
    {target: '203.0.113.0/24', until: '2020-01-01'},
    {target: '203.0.113.0/29', reason: 'still'},
  ]);
  t.is(list.ofAddress('203.0.113.5').reason, 'still');
  t.is(list.ofAddress('203.0.113.9'), undefined);
});
