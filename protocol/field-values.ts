import {isObject} from '../common/is-object.ts';
import {type FieldSchema, MAX_OBJECT_DEPTH, type TextSchema} from './fields.ts';
import {Refusal} from './reply.ts';
import {characterProblem, countCodePoints, quote, textProblem} from './text.ts';

export interface CheckedField {
  /** `undefined` for an absent field, which includes `null` and `""`. Not to be used if there are problems. */
  value: unknown;
  /** Whole sentences, each of which begins with the name of the field. */
  problems: string[];
}

type Report = (name: string, problem: string) => undefined;

/** Checks one field against its schema, and finds all that is wrong with it. */
export function checkField(name: string, schema: FieldSchema, written: unknown): CheckedField {
  const problems: string[] = [];
  const report: Report = (where, problem) => void problems.push(`${where} ${problem}.`);
  return {value: readValue(name, schema, written, report), problems};
}

/** Like `checkField`, but throws a `Refusal` if there is a problem. */
export function readFieldValue(name: string, schema: FieldSchema, written: unknown): unknown {
  const {value, problems} = checkField(name, schema, written);
  if (problems.length > 0) throw new Refusal('invalid_field', problems.join(' '));
  return value;
}

function readValue(name: string, schema: FieldSchema, value: unknown, report: Report): unknown {
  if (value === undefined || value === null || value === '') return undefined;
  switch (schema.type) {
    case 'integer':
      return readInteger(name, schema, value, report);
    case 'boolean':
      return readBoolean(value) ?? report(name, 'must be true or false');
    case 'string':
      return schema.enum
        ? readChoice(name, schema.enum, value, report)
        : readText(name, schema, value, report);
    case 'array':
      if (isEmptyTable(value)) return undefined;
      if (!Array.isArray(value)) return report(name, 'must be an array of strings');
      if (value.length > schema.maxItems) report(name, `may hold at most ${schema.maxItems} strings`);
      return value
        .slice(0, schema.maxItems)
        .map((item, index) => readText(`${name}[${index}]`, schema.items, item, report));
    case 'object':
      if (isEmptyTable(value)) return undefined;
      if (!isObject(value)) return report(name, 'must be an object');
      checkFreeForm(name, value, [], report);
      return value;
  }
}

/** Lua and PHP cannot tell an empty object from an empty array. */
function isEmptyTable(value: unknown): boolean {
  return Array.isArray(value) ? value.length === 0 : isObject(value) && Object.keys(value).length === 0;
}

function readInteger(
  name: string,
  {minimum, maximum}: {minimum: number; maximum: number},
  value: unknown,
  report: Report,
): number | undefined {
  const number = typeof value === 'string' && /^\s*\d+(\.0+)?\s*$/.test(value) ? Number(value) : value;
  if (number === 0) return minimum > 0 ? undefined : 0;
  if (typeof number === 'number' && Number.isInteger(number) && number >= minimum && number <= maximum)
    return number;
  return report(name, `must be a whole number from ${minimum} to ${maximum}`);
}

function readBoolean(value: unknown): boolean | undefined {
  if (typeof value === 'boolean') return value;
  const written = typeof value === 'string' ? value.trim().toLowerCase() : value;
  if (written === 'true' || written === '1' || written === 1) return true;
  return written === 'false' || written === '0' || written === 0 ? false : undefined;
}

function readChoice(
  name: string,
  choices: readonly string[],
  value: unknown,
  report: Report,
): string | undefined {
  const written = typeof value === 'string' ? value.trim().toLowerCase() : undefined;
  const choice = choices.find((candidate) => candidate.toLowerCase() === written);
  return choice ?? report(name, `must be one of ${choices.join(', ')}`);
}

function readText(name: string, schema: TextSchema, value: unknown, report: Report): string | undefined {
  const {minLength = 0, maxLength = Infinity} = schema;
  if (typeof value !== 'string') return report(name, 'must be a string');
  // A code point takes one or two UTF-16 units, so most texts need no counting.
  if (value.length > maxLength && countCodePoints(value) > maxLength)
    report(name, `may hold at most ${maxLength} characters`);
  if (value.length < minLength * 2 - 1 && countCodePoints(value) < minLength)
    report(name, `must hold at least ${minLength} characters`);
  // A secret is never shown, so it may look like markup, as a random one sometimes does.
  const problem = schema.writeOnly ? characterProblem(value) : textProblem(value);
  if (problem) {
    const hint = name === 'Description' && /[\r\n]/.test(value) ? '; write a line break as [LF]' : '';
    report(name, `holds ${problem}${hint}`);
  } else if (schema.pattern && value.length <= maxLength && !new RegExp(schema.pattern).test(value)) {
    report(name, `must look like ${schema.examples?.join(' or ')}`);
  }
  return value;
}

function checkFreeForm(name: string, value: unknown, keys: string[], report: Report): void {
  const reportHere = (problem: string): void =>
    report(keys.length > 0 ? `${name} at ${quote(keys.join('.'))}` : name, problem);
  if (typeof value === 'object' && value !== null) {
    if (keys.length >= MAX_OBJECT_DEPTH)
      return reportHere(`is nested more than ${MAX_OBJECT_DEPTH} levels deep`);
    for (const [key, child] of Object.entries(value)) {
      const problem = textProblem(key);
      if (problem) reportHere(`has a key that holds ${problem}`);
      checkFreeForm(name, child, [...keys, key], report);
    }
  } else if (typeof value === 'string') {
    const problem = textProblem(value);
    if (problem) reportHere(`holds ${problem}`);
  } else if (typeof value === 'number' && !Number.isFinite(value)) {
    reportHere('is not a finite number');
  } else if (typeof value === 'bigint') {
    reportHere('has more digits than a JSON number keeps; send it as a string');
  }
}
