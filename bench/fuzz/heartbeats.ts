import assert from 'node:assert/strict';
import {MusterError} from '../../common/errors.ts';
import {bbCodeToText, parseBBCode} from '../../protocol/bb-code.ts';
import {MAX_HEARTBEAT_BYTES} from '../../protocol/fields.ts';
import {Refusal} from '../../protocol/reply.ts';
import {harmless} from '../../protocol/text.ts';
import {readEntry} from '../../sdk/list/read-entry.ts';
import {parseHeartbeat} from '../../test/helpers/parse-heartbeat.ts';
import {makeFleet} from '../fleet.ts';

const DESCRIPTIONS = [
  'Cats & Dogs [EU] <3',
  '[CENTER][B]Dockside[/B][/CENTER][LF][COLOR=#ff8800]No [S]camping[/S][/COLOR]',
  '[LIST][*]one[LR][*][b]two[/b][LIST][*]deeper[/LIST][/LIST] after',
];
const RARER_FIELDS = {
  Event: 'mapLoad',
  QueryProtocol: 'a2s',
  SQPPort: '27015',
  Description: DESCRIPTIONS[1],
  Custom: {rules: {pvp: true, rates: [1.5, 2]}},
  Details: {mods: [{name: 'Zürich', id: 76_561_197}]},
  APIKey: 'a-key',
  Secret: 'sixteen characters',
  IP: '127.0.0.1',
};
const FLAWED_FIELDS = {
  Name: '<A Team> <color=green>Green</color>\tVale \\u003C <#1 EU>',
  Map: 'docks\r',
  Description: `Press [B] to buy\r\n[*] [color=red]Hi[/color] <br> ${DESCRIPTIONS[2]}`.repeat(20),
  Tags: [' pve', '', '<b>x</b>', 'x'.repeat(40)],
  Details: {'<page>': ['one\ntwo']},
};
const UNMENDED =
  /(^|\. )(Name|Game|Version|Map|Mode|Region|Description|Tags\S*) (holds|may hold|is not valid)/;

/** The fields that the master adds to a heartbeat's own to make a list entry. */
export const DERIVED_FIELDS = {
  ID: 'mJ3kq0Zr8wT1xVbA',
  IP: '127.0.0.1',
  IsOfficial: false,
  SQPStatus: 'online',
  LastSeen: '2025-07-01T07:39:58Z',
};

/**
 * Checks that a refusal is safe to log, and that an accepted heartbeat parses the same again and suits the list
 * client.
 */
export const fuzzHeartbeat = (tools) => fuzzHeartbeats(tools, RARER_FIELDS, {mend: false});

/** Checks the same of mended heartbeats, which must pass the plain rules the second time. */
export const fuzzMending = (tools) => fuzzHeartbeats(tools, FLAWED_FIELDS, {mend: true});

function fuzzHeartbeats({random, mutate, seed}, addedFields, options) {
  const samples = makeFleet(100, seed).map(({body}, at) =>
    JSON.stringify(at % 2 ? body : {...body, ...addedFields}),
  );
  return () => {
    let heartbeat;
    try {
      heartbeat = parseHeartbeat(mutate.json(random.pick(samples)).subarray(0, MAX_HEARTBEAT_BYTES), options);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      assert(harmless(error.message) === error.message, 'a refusal holds a forbidden character');
      assert(error.message.length < 10_000, 'a refusal is very long');
      assert(!options.mend || !UNMENDED.test(error.message), 'mending left text that is refused');
      return false;
    }
    if (heartbeat.event === 'shutdown') return true;
    const stored = JSON.stringify({...heartbeat.fields, Details: heartbeat.details});
    const {fields, details} = parseHeartbeat(Buffer.from(stored));
    assert(JSON.stringify({...fields, Details: details}) === stored, 'it reads differently a second time');
    assert(typeof readEntry({...fields, ...DERIVED_FIELDS}) === 'object', 'the list client skips it');
    return true;
  };
}

/** Checks that a parsed tree, written out again, parses to the same text and tags. */
export function fuzzBBCode({random, mutate}) {
  return () => {
    let tree;
    try {
      tree = parseBBCode(mutate.text(random.pick(DESCRIPTIONS)));
    } catch (error) {
      if (error instanceof MusterError) return false;
      throw error;
    }
    bbCodeToText(tree);
    assert(spell(parseBBCode(spell(tree))) === spell(tree), 'it reads differently a second time');
    return true;
  };
}

function spell(nodes, parent) {
  const pieces = nodes.map((node) => {
    assert((parent === 'list') === (node.tag === 'item'), 'a list holds items, and nothing else does');
    if (typeof node === 'string') return node;
    if (node.tag === 'break') return '[lf]';
    const inside = spell(node.children, node.tag);
    if (node.tag === 'item') return `[*]${inside}`;
    assert(node.tag !== 'color' || /^#[0-9a-f]{6}$/i.test(node.color), 'a colour is not #RRGGBB');
    return `[${node.tag}${node.color ? `=${node.color}` : ''}]${inside}[/${node.tag}]`;
  });
  return pieces.join('');
}
