import {isObject} from '../common/is-object.ts';
import {type FieldSchema, MAX_OBJECT_DEPTH} from './fields.ts';
import {Refusal} from './reply.ts';
import {countCodePoints, quote, textProblem} from './text.ts';

/** Checks one field against its schema. Gives `undefined` for an absent one, which includes `null` and `""`. */
export function readFieldValue(name: string, schema: FieldSchema, value: unknown): unknown {
  if (value === undefined || value === null || value === '') return undefined;
  switch (schema.type) {
    case 'integer':
      return readInteger(name, schema, value);
    case 'boolean':
      if (typeof value !== 'boolean') throw invalidField(name, 'must be true or false');
      return value;
    case 'string':
      return schema.enum ? readChoice(name, schema.enum, value) : readText(name, schema, value);
    case 'array':
      if (isEmptyTable(value)) return undefined;
      if (!Array.isArray(value)) throw invalidField(name, 'must be an array of strings');
      if (value.length > schema.maxItems)
        throw invalidField(name, `may hold at most ${schema.maxItems} strings`);
      return value.map((item, index) => readText(`${name}[${index}]`, schema.items, item));
    case 'object':
      if (isEmptyTable(value)) return undefined;
      if (!isObject(value)) throw invalidField(name, 'must be an object');
      checkFreeForm(value, [name]);
      return value;
  }
}

export function invalidField(name: string, problem: string): Refusal {
  return new Refusal('invalid_field', `${name} ${problem}.`);
}

/** Lua and PHP cannot tell an empty object from an empty array. */
function isEmptyTable(value: unknown): boolean {
  return Array.isArray(value) ? value.length === 0 : isObject(value) && Object.keys(value).length === 0;
}

function readInteger(
  name: string,
  bounds: {minimum: number; maximum: number},
  value: unknown,
): number | undefined {
  const {minimum, maximum} = bounds;
  const number = typeof value === 'string' && /^\s*\d+(\.0+)?\s*$/.test(value) ? Number(value) : value;
  if (number === 0) return minimum > 0 ? undefined : 0;
  if (typeof number === 'number' && Number.isInteger(number) && number >= minimum && number <= maximum)
    return number;
  throw invalidField(name, `must be a whole number from ${minimum} to ${maximum}`);
}

function readChoice(name: string, choices: readonly string[], value: unknown): string {
  const written = typeof value === 'string' ? value.trim().toLowerCase() : undefined;
  const choice = choices.find((candidate) => candidate.toLowerCase() === written);
  if (choice === undefined) throw invalidField(name, `must be one of ${choices.join(', ')}`);
  return choice;
}

function readText(name: string, bounds: {minLength?: number; maxLength?: number}, value: unknown): string {
  const {minLength = 0, maxLength = Infinity} = bounds;
  if (typeof value !== 'string') throw invalidField(name, 'must be a string');
  // A code point takes one or two UTF-16 units, so most texts need no counting.
  if (value.length > maxLength && countCodePoints(value) > maxLength) {
    throw invalidField(name, `may hold at most ${maxLength} characters`);
  }
  if (value.length < minLength * 2 - 1 && countCodePoints(value) < minLength) {
    throw invalidField(name, `must hold at least ${minLength} characters`);
  }
  const problem = textProblem(value);
  if (problem === undefined) return value;
  const hint = name === 'Description' && /[\r\n]/.test(value) ? '; write a line break as [LF]' : '';
  throw invalidField(name, `holds ${problem}${hint}`);
}

function checkFreeForm(value: unknown, path: string[]): void {
  if (typeof value === 'object' && value !== null) {
    if (path.length > MAX_OBJECT_DEPTH)
      throw invalidAt(path, `is nested more than ${MAX_OBJECT_DEPTH} levels deep`);
    for (const [key, child] of Object.entries(value)) {
      const problem = textProblem(key);
      if (problem) throw invalidAt(path, `has a key that holds ${problem}`);
      path.push(key);
      checkFreeForm(child, path);
      path.pop();
    }
  } else if (typeof value === 'string') {
    const problem = textProblem(value);
    if (problem) throw invalidAt(path, `holds ${problem}`);
  } else if (typeof value === 'number' && !Number.isFinite(value)) {
    throw invalidAt(path, 'is not a finite number');
  } else if (typeof value === 'bigint') {
    throw invalidAt(path, 'has more digits than a JSON number keeps; send it as a string');
  }
}

function invalidAt([name = '', ...keys]: string[], problem: string): Refusal {
  return invalidField(keys.length > 0 ? `${name} at ${quote(keys.join('.'))}` : name, problem);
}
