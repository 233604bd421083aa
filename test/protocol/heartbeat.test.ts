import test from 'ava';
import fc from 'fast-check';
import {HEARTBEAT_FIELDS} from '../../protocol/fields.ts';
import {Refusal} from '../../protocol/reply.ts';
import {parseHeartbeat} from '../helpers/parse-heartbeat.ts';

fc.configureGlobal({seed: 4, numRuns: 400});

const parse = (body) => parseHeartbeat(Buffer.from(JSON.stringify(body)));
const text = (maxLength) =>
  fc.string({unit: fc.constantFrom(...'aZ9 &"\\>ü東ع🔥'), minLength: 1, maxLength: Math.min(maxLength, 40)});
const label = (maxLength) => text(maxLength).map((written) => written.trim() || 'x');
const port = fc.integer({min: 1, max: 65_535});

const validBody = fc.record(
  {
    Port: port,
    Name: text(100).map((name) => `x${name}x`),
    SQPPort: port,
    QueryProtocol: fc.constantFrom('ping', 'a2s', 'dqp', 'sqp'),
    Map: label(64),
    Players: fc.nat(8),
    MaxPlayers: fc.integer({min: 8, max: 65_535}),
    HasPassword: fc.boolean(),
    Description: text(2048),
    Tags: fc.array(label(32), {minLength: 1, maxLength: 32}),
    Custom: fc.record({level: fc.nat(), names: fc.array(text(9), {maxLength: 5})}, {noNullPrototype: true}),
  },
  {requiredKeys: ['Port', 'Name'], noNullPrototype: true},
);

function outcomeOf(bytes) {
  try {
    return parseHeartbeat(bytes).event;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.code;
  }
}

test('a valid heartbeat keeps every value as it was sent', (t) => {
  fc.assert(fc.property(validBody, (body) => void t.like(parse(body).fields, body)));
});

test('the way in which an engine writes a heartbeat makes no difference', (t) => {
  const respell = fc.constantFrom(
    (name) => name.toUpperCase(),
    (name) => name.toLowerCase(),
    (name) => name[0].toLowerCase() + name.slice(1),
  );
  fc.assert(
    fc.property(validBody, respell, (body, spell) => {
      const padded = {Game: '', Mode: null, QueryWebSocketPort: 0, Details: [], Tags: {}, ...body};
      const entries = Object.entries(padded).map(([name, value]) => [
        spell(name),
        typeof value === 'number' ? String(value) : name === 'QueryProtocol' ? spell(value) : value,
      ]);
      const written = JSON.stringify(Object.fromEntries(entries.reverse()), null, '\t');
      const messy = parseHeartbeat(Buffer.from(`\uFEFF ${written.replaceAll('\n', ' \r\n')}\r\n\r\n`));
      t.is(JSON.stringify(messy), JSON.stringify(parse(body)));
    }),
  );
});

test('what a heartbeat lists is itself a heartbeat that lists the same', (t) => {
  fc.assert(fc.property(validBody, (body) => void t.deepEqual(parse(parse(body).fields), parse(body))));
});

test('any value in any field is accepted, or refused by the name of the field', (t) => {
  const field = fc.constantFrom(...Object.keys(HEARTBEAT_FIELDS));
  fc.assert(
    fc.property(field, fc.jsonValue({stringUnit: 'binary'}), (name, value) => {
      try {
        t.truthy(parse({Port: 1, Name: 'x', [name]: value}).event);
      } catch (error) {
        t.is(error.code, 'invalid_field');
        t.true(error.message.startsWith(name), error.message);
      }
    }),
    {numRuns: 2000},
  );
});

test('damaged bytes are accepted or refused, and never crash the parser', (t) => {
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), {minLength: 1, maxLength: 3});
  fc.assert(
    fc.property(validBody, damage, (body, edits) => {
      const bytes = Buffer.from(JSON.stringify(body));
      for (const [position, byte] of edits) bytes[position % bytes.length] = byte;
      t.regex(outcomeOf(bytes), /^(timed|invalid_json|invalid_field|unknown_field)$/);
    }),
  );
});

test('a body of nothing but brackets is refused', (t) => {
  const nested = '['.repeat(8000) + '1234567890123456789' + ']'.repeat(8000);
  t.regex(outcomeOf(Buffer.from(`{"Port":1,"Name":"x","Details":{"a":${nested}}}`)), /^invalid_/);
});
