import test from 'ava';
import fc from 'fast-check';
import {normalizeTarget} from '../../../server/access/ban-targets.ts';
import {BanList} from '../../../server/access/bans.ts';
import {Globs} from '../../../server/access/globs.ts';

const listOf = (...targets) => new BanList(targets.map((target) => ({target: normalizeTarget(target)})));

// prettier-ignore
for (const [pattern, hit, missed] of [
  ['*villain*', [
    'The VILLAIN', 'víllàin', 'vil\u200Bla\u00ADin', '^1vil^0lain', '§avill§1ain', 'ｖｉｌｌａｉｎ', '𝐯𝐢𝐥𝐥𝐚𝐢𝐧', 'vіllаіn',
    'VΙLLΑΙΝ', 'ᴠɪʟʟᴀɪɴ', '🆅🅸🅻🅻🅰🅸🅽', 'ⓥⓘⓛⓛⓐⓘⓝ', 'v1lla1n', 'viIIain', 'vlllaln', 'v\u20DDi\u1AB0llain',
  ], ['villa in', 'village', 'viiiain']],
  ['*сука*', ['СУКА', 'CYKA', 'cyкa'], ['сумка']],
  ['*porn*', ['P0RN', 'ΡΟRΝ'], ['Pomerania']],
  ['*scam*', ['SCAM', 'scaМ', 'sca𝐦'], ['scarn']],
  ['free  gold', ['Free Gold', ' free\u2800\u00A0gold '], ['free gold here', 'not free gold']],
  ['b?d*(x)', ['bad (x)', 'B*D(X)'], ['bd (x)', 'bad x']],
  ['*垃圾*', ['这是垃圾服'], ['垃']],
]) {
  test(`name:${pattern} sees through disguises, and no further`, (t) => {
    const bans = listOf(`name:${pattern}`);
    t.deepEqual([...hit, ...missed].filter((Name) => bans.ofTexts({Name})), hit);
  });
}

test('a name pattern covers the description, without its styles, and each tag', (t) => {
  const bans = listOf('name:*villain*', 'name:cheat');
  t.truthy(bans.ofTexts({Name: 'a', Description: 'The vil[b]l[/b][color=#FF0000]ain[/color]'}));
  t.truthy(bans.ofTexts({Name: 'a', Tags: ['pvp', 'Cheat']}));
  t.falsy(bans.ofTexts({Name: 'vil', Description: 'lain vil[lf]lain', Tags: ['anticheat']}));
});

test('a pattern that has ended hides no other', (t) => {
  const ended = {target: 'name:*bad*', until: '2020-01-01'};
  t.is(new BanList([ended]).ofTexts({Name: 'bad word'}), undefined);
  t.is(new BanList([ended, {target: 'name:*word'}]).ofTexts({Name: 'bad word'}).target, 'name:*word');
});

test('a host pattern matches whole names, letter for letter', (t) => {
  const bans = listOf('HOST: *.Evil.example.', 'host:bücher.example');
  const hit = ['a.evil.example', 'a.b.evil.example', 'xn--bcher-kva.example'];
  const missed = ['evil.example', 'a.evll.example', 'a.evil.example.org', 'a.evil-example'];
  t.deepEqual(
    [...hit, ...missed].filter((name) => bans.ofHost(name)),
    hit,
  );
});

test('a pattern that would match everything, or is not text, is no target', (t) => {
  const patterns = ['', '*', '* ?', '*\u200B*', 'a\u001B', 'a'.repeat(257)];
  for (const pattern of patterns) t.is(normalizeTarget(`name:${pattern}`), undefined, pattern);
  for (const pattern of ['*.*', 'a b', 'a..b', 'https://a.example'])
    t.is(normalizeTarget(`host:${pattern}`), undefined);
});

test('globs match exactly what the same regular expressions do', (t) => {
  const textOf = (units) => fc.string({unit: fc.constantFrom(...units), maxLength: 7});
  const patterns = fc.uniqueArray(textOf('ail😀**?').filter((glob) => /[^*?]/.test(glob)));
  const agrees = (all, text) => {
    const globs = new Globs();
    for (const glob of all) globs.add(glob, glob);
    const expected = all.filter((glob) =>
      RegExp(`^${glob.replaceAll('?', '.').replaceAll('*', '.*')}$`, 'u').test(text),
    );
    return globs.matching(text).sort().join() === expected.sort().join();
  };
  t.notThrows(() => fc.assert(fc.property(patterns, textOf('ail😀'), agrees), {seed: 17, numRuns: 1000}));
});

test('a pattern that a backtracking matcher would never finish is answered', (t) => {
  t.falsy(listOf(`name:${'*a'.repeat(100)}*b`).ofTexts({Name: 'x', Description: 'a'.repeat(2048)}));
});
