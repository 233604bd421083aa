const EDGE_BYTES = [0, 1, 2, 0x10, 0x7f, 0x80, 0xc0, 0xed, 0xfe, 0xff];

// prettier-ignore
const TEXT_PIECES = [
  '[B]', '[/b]', '[S]', '[/S]', '[CENTER]', '[/CENTER]', '[LIST]', '[/LIST]', '[*]', '[LF]', '[lr]', '[COLOR=#ff00AA]',
  '[/COLOR]', '[COLOR=', '[', ']', '<', '>', '<b>', '<size=9', '</', '<#fff>', '<a ', ' ', '\n', '\0', '\x1b[2J', '\u202e',
  '\ud800', '\ufeff', '\u200d', '\u0301', '🔥', 'İ', 'ſ', 'K', '"', '\\', '$&', '__proto__', '::', '.', '0',
];

// prettier-ignore
const JSON_VALUES = [
  'null', 'true', '0', '-0', '-1', '0.5', '65535', '65536', '4294967296', '1e308', '1e999', '12345678901234567890', '""',
  '" "', '"7777"', '[]', '{}', '[null]', '[[]]', '{"__proto__":{"Port":1}}', '{"toString":1}', '{"length":1e9}',
  '"constructor"', '"shutdown"', '"::ffff:127.0.0.1"', '"http://["', '"+275760-09-13T00:00:00Z"',
];
const JSON_KEYS = ['__proto__', 'constructor', 'toString', 'toJSON', 'length', 'error', '', '0'];

/** Makes a few changes to a valid sample. `inputs` holds what was made since it was last emptied. */
export function makeMutator({below, chance, pick, many}) {
  const inputs = [];
  /** Returns a count that is usually small, and occasionally in the thousands. */
  const amount = () => 1 + below(2 ** below(chance(0.05) ? 14 : 4));
  const repeatedly = (change, sample) =>
    many(1 + below(1 + below(4)), () => change).reduce((value, step) => step(value), sample);

  function changeBytes(bytes) {
    const start = below(chance(0.3) ? Math.min(32, bytes.length) : bytes.length + 1);
    const end = start + amount();
    const replace = (length, ...pieces) =>
      Buffer.concat([bytes.subarray(0, start), ...pieces, bytes.subarray(start + length)]);
    return pick([
      () => replace(1, Buffer.of(bytes[start] ^ (1 << below(8)))),
      () => replace(1, Buffer.of(bytes[start] + pick([-1, 1]))),
      () => replace(1, Buffer.of(pick(EDGE_BYTES))),
      () => replace(4, Buffer.alloc(4, pick(EDGE_BYTES))),
      () => replace(0, Buffer.from(many(1 + below(8), () => below(256)))),
      () => replace(0, ...many(amount(), () => bytes.subarray(start, start + 8))),
      () => replace(0, bytes.subarray(below(bytes.length))),
      () => replace(end - start),
      () => bytes.subarray(0, start),
    ])();
  }

  function changeText(text) {
    const start = below(text.length + 1);
    const replace = (length, piece) => text.slice(0, start) + piece + text.slice(start + length);
    const [opening, closing] = pick([
      ['[B]', '[/B]'],
      ['[LIST][*]', '[/LIST]'],
      ['[LIST]', '[/LIST]'],
    ]);
    const depth = amount();
    return pick([
      () => replace(0, pick(TEXT_PIECES)),
      () => replace(0, pick(TEXT_PIECES).repeat(amount())),
      () => replace(0, text.slice(below(text.length))),
      () => replace(amount(), ''),
      () => opening.repeat(depth) + text + closing.repeat(depth),
      () => text.toUpperCase(),
    ])();
  }

  /** Works on the text, since `JSON.stringify` cannot write 1e999, a key twice, or very deep nesting. */
  function changeJson(text) {
    const tokens = [...text.matchAll(/"(?:[^"\\]|\\.)*"(:?)|[\w.+-]+|\{/g)];
    if (tokens.length === 0) return text;
    const {0: token, 1: colon, index} = pick(tokens);
    const replace = (piece) => text.slice(0, index) + piece + text.slice(index + token.length);
    const key = () =>
      chance(0.5) ? `"${pick(JSON_KEYS)}":` : (pick(tokens.filter((match) => match[1]))?.[0] ?? '"":');
    const depth = amount();
    if (token === '{') return replace(`{${key()}${pick(JSON_VALUES)}${text[index + 1] === '}' ? '' : ','}`);
    if (colon) {
      return replace(pick([key, () => token.toLowerCase(), () => `${token}${pick(JSON_VALUES)},"moved":`])());
    }
    return replace(
      pick([
        () => pick(JSON_VALUES),
        () => pick(tokens.filter((match) => !match[1] && match[0] !== '{'))[0],
        () => JSON.stringify(changeText(token.replaceAll('"', ''))),
        () => '['.repeat(depth) + token + ']'.repeat(depth),
        () => '{"a":'.repeat(depth) + token + '}'.repeat(depth),
      ])(),
    );
  }

  function record(input) {
    inputs.push(input);
    return input;
  }

  return {
    inputs,
    bytes: (sample) => record(repeatedly(changeBytes, sample).subarray(0, 65_507)),
    text: (sample) => record(repeatedly(changeText, sample)),
    json: (sample) =>
      record(
        chance(0.1)
          ? repeatedly(changeBytes, Buffer.from(sample))
          : Buffer.from(repeatedly(changeJson, sample)),
      ),
  };
}
