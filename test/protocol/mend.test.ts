import test from 'ava';
import fc from 'fast-check';
import {bbCodeToText, parseBBCode} from '../../protocol/bb-code.ts';
import {readHeartbeat} from '../../protocol/heartbeat.ts';
import {readEntry} from '../../sdk/list/read-entry.ts';
import {entry} from '../helpers/scripted-master.ts';

const read = (fields, options) => readHeartbeat({Port: 7777, Name: 'Dockside', ...fields}, options);
const mend = (fields) => read(fields, {mend: true});
/** What a player sees, for whom a zero-width space is nothing. */
const shown = (value) => JSON.parse(JSON.stringify(value).replaceAll('\u200B', ''));

for (const [name, sent, expected = sent] of [
  ['Description', 'one\ntwo\r\n\r\nthree', 'one[LF]two[LF][LF]three'],
  ['Description', '[color=red]Hi[/color]', 'Hi'],
  ['Description', 'Press [B] to buy'],
  ['Description', '[*] be kind'],
  ['Description', 'Type /help <page>'],
  ['Description', '<b>one\ntwo</b><br>three', 'one[LF]two[LF]three'],
  ['Name', '<A Team> EU'],
  ['Name', '<S> Sam <3'],
  ['Name', '<BR> Brasil <#1 EU>'],
  ['Name', 'Harbour\tEU', 'Harbour EU'],
  ['Name', '<color=green>Green</color> Vale', 'Green Vale'],
  ['Name', '<#f00><b>Red</b> <sprite name="x"> Sea\u202E\u0007', 'Red Sea'],
  ['Name', '<<b>b>bold</b>', '<b>bold'],
  ['Name', '\u001B[1;32mGreen\u001B[0m Vale', 'Green Vale'],
  ['Name', '<size=900>'],
  ['Name', '\\u003Csize=900\\u003E'],
  ['Name', `${'x'.repeat(126)}👨‍👩‍👧`, 'x'.repeat(126)],
  ['Map', 'docks\r', 'docks'],
  ['Map', 'maps\\train'],
  ['Tags', ['pve', 'x'.repeat(40), '<i>eu</i>'], ['pve', 'eu']],
  ['Tags', Array(40).fill('x'), Array(32).fill('x')],
  ['Custom', {'a\tb': ['one\ntwo', ' kept ', 1]}, {'a b': ['one two', ' kept ', 1]}],
]) {
  test(`${name} ${JSON.stringify(sent).slice(0, 50)} is refused with a hint, or mended with a warning`, (t) => {
    t.throws(() => read({[name]: sent}), {code: 'invalid_field', message: /\?mend=1/});
    const {fields, warnings} = mend({[name]: sent});
    t.deepEqual(shown(fields[name]), expected);
    t.like(warnings, [{code: 'text_mended'}]);
    t.regex(warnings[0].message, new RegExp(`of ${name} was`));
    t.deepEqual(read(fields).fields, fields);
  });
}

test('BB-Code that is properly nested keeps its effect beside a stray tag', (t) => {
  const {Description} = mend({Description: '[S] [b]Rules[/b]\n[list][*]one\n[*]two[/list] [*]'}).fields;
  t.is(shown(bbCodeToText(parseBBCode(Description))), '[S] Rules\n\n- one\n\n- two\n [*]');
});

test('a long description of short lines is cut by no more than it takes', (t) => {
  t.true(mend({Description: 'a\n'.repeat(1024)}).fields.Description.length > 2030);
});

test('mending does not take Custom over its limit, and the limit still holds', (t) => {
  const custom = (bytes) => ({a: '\\t<b>'.repeat(169).padEnd(bytes - 169 - '{"a":""}'.length, 'x')});
  const {fields} = mend({Custom: custom(1024)});
  t.deepEqual(shown(fields.Custom), custom(1024));
  t.deepEqual(read(fields).fields, fields);
  t.throws(() => mend({Custom: custom(1025)}), {message: /^Custom takes 1025 bytes/});
  t.throws(() => read({Custom: {a: '\u200B'.repeat(400)}}), {message: /^Custom takes 1208 bytes/});
});

test('the guard knows what TextMeshPro 3.2 acts on, and leaves what it shows', (t) => {
  const markup =
    '<scale=50>|<cr>|<nbsp>|<zwsp>|<zwj>|<shy>|<action=1>|<#xyz>|<br x|</a x|<a href|\\u003C|\\U0000003C|\\n|\\v';
  for (const text of markup.split('|'))
    t.throws(() => read({Name: `x${text}`}), {message: /TextMeshPro/}, text);
  for (const Name of ['<EU> <3', '<#1>', 'a <b', '< b>', '<brave>', 'C:\\users\\N', '\\o/'])
    t.like(mend({Name}), {fields: {Name}, warnings: {length: 0}});
});

test('a secret may look like markup, and is never mended', (t) => {
  const Secret = 'sixteen \\n <cr> characters';
  t.is(read({Secret}).secret, Secret);
  t.throws(() => mend({Secret: `${Secret}\t`}), {message: /^Secret holds the control character U\+0009\.$/});
});

test('labels and tags are trimmed, and flags and versions are read as engines write them', (t) => {
  const {fields, warnings} = read({
    Map: ' docks ',
    Mode: ' ',
    Tags: ['pve', ' casual', '', ' '],
    Version: 146,
  });
  t.like(fields, {Map: 'docks', Mode: undefined, Version: '146'});
  t.deepEqual([fields.Tags, warnings], [['pve', 'casual'], []]);
  t.is(read({Tags: ['']}).fields.Tags, undefined);
  const flags = [1, '1', 'true', 'True', 0, '0', 'false'].map(
    (HasPassword) => read({HasPassword}).fields.HasPassword,
  );
  t.deepEqual(flags, [true, true, true, true, false, false, false]);
});

test('a refusal names every problem, and suggests mending only where that helps', (t) => {
  const body = {Mapp: 1, Name: undefined, Players: -1, Description: '[b]\n<b>', Tags: ['\t', 5]};
  const {message} = t.throws(() => read(body), {code: 'unknown_field'});
  const parts = [
    '"Mapp"',
    'Name is',
    'Players',
    'U+000A',
    '<b>',
    'never closed',
    'Tags[0]',
    'Tags[1]',
    '?mend=1',
  ];
  for (const part of parts) t.true(message.includes(part), part);
  t.notRegex(t.throws(() => mend(body)).message, /Description|mend=1/);
  t.notRegex(t.throws(() => read({Players: -1, Name: 7})).message, /mend=1/);
  const junk = Object.fromEntries(Array.from({length: 1000}, (_, index) => [index, 1]));
  t.regex(t.throws(() => read(junk)).message, /^.{0,2500}Further problems: 968\.$/);
});

test("the list client keeps an entry that an older master's rules let through", (t) => {
  const older = {Name: '<scale=50>', Map: '\\n'.repeat(32), Tags: ['<cr>x'], Custom: {path: 'C:\\temp'}};
  const kept = readEntry(entry('older', older));
  t.like(shown(kept), {Name: '<scale=50>', Tags: ['x'], Custom: older.Custom});
  t.notThrows(() => read({Name: kept.Name, Map: kept.Map, Custom: kept.Custom}));
});

const PIECES =
  `< > </ <# = / [ ] \\ n u 003C # f00 b a br color <b> </b> <color=red> <br> [b] [/b] [s] [/S] [list] [/list] [*] [LF]
  [color=#ff0000] [color=red] [/color] é 👨‍👩‍👧 word`.split(/\s+/);
const unit = fc.constantFrom(
  ...PIECES,
  ' ',
  '\n',
  '\r',
  '\t',
  '\0',
  '\u0301',
  '\u202E',
  '\u200B',
  '\uD83D',
  '\uDD25',
);
const anyText = fc.oneof(
  fc.string({unit, maxLength: 12}),
  fc.string({unit, maxLength: 1500, size: 'max'}),
  fc.string({unit: 'binary'}),
);
const PLACES = {
  Name: (text) => `x${text}`,
  Map: (text) => text,
  Description: (text) => text,
  Tags: (text) => [text, text.slice(3)],
  Details: (text) => ({[text]: [text]}),
};

test('mending any text gives one that the plain rules accept, and leaves accepted text alone', (t) => {
  const counts = {mended: 0, accepted: 0};
  const property = fc.property(fc.constantFrom(...Object.keys(PLACES)), anyText, (name, text) => {
    const sent = {[name]: PLACES[name](text)};
    const mended = mend(sent);
    const again = read({...mended.fields, Details: mended.details});
    t.deepEqual([again.fields, again.details], [mended.fields, mended.details]);
    const isMended = mended.warnings.length > 0;
    if (isMended) t.throws(() => read(sent));
    else t.deepEqual(mended, read(sent));
    counts[isMended ? 'mended' : 'accepted']++;
  });
  fc.assert(property, {seed: 12, numRuns: 2000});
  t.true(counts.mended > 500 && counts.accepted > 300, JSON.stringify(counts));
});
