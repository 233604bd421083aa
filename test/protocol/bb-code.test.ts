import test from 'ava';
import fc from 'fast-check';
import {bbCodeToText, parseBBCode} from '../../protocol/bb-code.ts';

fc.configureGlobal({seed: 5, numRuns: 500});

const {nodes} = fc.letrec((tie) => ({
  // Text next to text would be one node, so each piece of text is followed by a tag.
  nodes: fc
    .array(fc.tuple(fc.constantFrom('a', ' [EU] ', '<3', ']', '東京'), tie('element')), {maxLength: 2})
    .map((pairs) => pairs.flat()),
  element: fc.oneof(
    {maxDepth: 4},
    fc.constant({tag: 'break'}),
    fc.tuple(fc.constantFrom('b', 's', 'center'), tie('nodes')).map(([tag, children]) => ({tag, children})),
    tie('nodes').map((children) => ({tag: 'color', color: '#A0b1C2', children})),
    fc
      .array(tie('nodes'), {maxLength: 2})
      .map((items) => ({tag: 'list', children: items.map((children) => ({tag: 'item', children}))})),
  ),
}));

function write(node) {
  if (typeof node === 'string') return node;
  if (node.tag === 'break') return '[LF]';
  const inside = node.children.map(write).join('');
  if (node.tag === 'item') return `[*]${inside}`;
  const name = node.tag.toUpperCase();
  return `[${name}${node.color ? `=${node.color}` : ''}]${inside}[/${name}]`;
}

test('a tree that is written out parses to the same tree', (t) => {
  fc.assert(fc.property(nodes, (tree) => void t.deepEqual(parseBBCode(tree.map(write).join('')), tree)));
});

test('any run of tags is refused, or parses and loses no text', (t) => {
  const piece = fc.constantFrom(
    ...'[B] [/B] [s] [/S] [LIST] [/list] [*] [LR] [COLOR=#112233] [/COLOR] x x'.split(' '),
  );
  fc.assert(
    fc.property(fc.array(piece, {maxLength: 6}), (pieces) => {
      const source = pieces.join('');
      let tree;
      try {
        tree = parseBBCode(source);
      } catch (error) {
        return void t.is(error.code, 'invalid_bb_code');
      }
      t.is(bbCodeToText(tree).replace(/[^x]/g, ''), source.replace(/[^x]/g, ''));
    }),
  );
});

test('tags nest 16 deep and no deeper', (t) => {
  const nested = (depth) => '[B]'.repeat(depth) + 'x' + '[/B]'.repeat(depth);
  t.is(bbCodeToText(parseBBCode(nested(16))), 'x');
  t.throws(() => parseBBCode(nested(17)), {message: /more than 16 deep/});
});

test('each mistake is named', (t) => {
  t.throws(() => parseBBCode('[B]x'), {message: '[B] is never closed'});
  t.throws(() => parseBBCode('x[/S]'), {message: '[/S] has no [S] before it'});
  t.throws(() => parseBBCode('[B][S]x[/B][/S]'), {message: '[S] must be closed before [/B]'});
  t.throws(() => parseBBCode('[*]x'), {message: '[*] must stand directly inside [LIST]'});
});

test('plain text has a line for each break and item', (t) => {
  t.is(bbCodeToText(parseBBCode('[b]Rules[/b][LR][LIST] [*]one[*]two[/LIST]')), 'Rules\n\n- one\n- two\n');
});
