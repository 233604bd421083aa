import {messageOf} from '../common/errors.ts';
import {parseBBCode} from './bb-code.ts';
import {checkField, type CheckedField} from './field-values.ts';
import {type FieldSchema, LABEL_NAMES, MAX_CUSTOM_BYTES} from './fields.ts';
import {mendField} from './mend.ts';
import {bytesBeforeEscaping} from './text-mesh-pro.ts';
import {characterProblem} from './text.ts';

/** One field of a heartbeat as it was sent and, if mending removes a problem, as it is when mended. */
export function readHeartbeatField(
  name: string,
  schema: FieldSchema,
  written: unknown,
): {plain: CheckedField; mended?: CheckedField} {
  const value = tidy(name, written);
  const plain = check(name, schema, value);
  if (plain.problems.length === 0) return {plain};
  const mended = check(name, schema, mendField(name, schema, value));
  return plain.problems.every((problem) => mended.problems.includes(problem)) ? {plain} : {plain, mended};
}

/** The changes that are made to every heartbeat, and need no warning. */
function tidy(name: string, value: unknown): unknown {
  if (name === 'Hostname' && typeof value === 'string') return value.trim().toLowerCase().replace(/[.]$/, '');
  if (['Name', 'APIKey', 'JoinUrl'].includes(name)) return typeof value === 'string' ? value.trim() : value;
  if (name === 'Tags' && Array.isArray(value)) return value.map(trimLabel).filter((tag) => tag !== '');
  if (!LABEL_NAMES.includes(name) && name !== 'Room') return value;
  return Number.isFinite(value) || typeof value === 'bigint' ? String(value) : trimLabel(value);
}

/** A control character is refused or mended wherever it stands, so it is not trimmed away unnoticed. */
function trimLabel(value: unknown): unknown {
  return typeof value === 'string' && !characterProblem(value) ? value.trim() : value;
}

function check(name: string, schema: FieldSchema, written: unknown): CheckedField {
  const {value, problems} = checkField(name, schema, written);
  if (name === 'Description' && typeof value === 'string' && value.includes('[')) {
    try {
      parseBBCode(value);
    } catch (error) {
      problems.push(`Description is not valid BB-Code: ${messageOf(error)}.`);
    }
  }
  if (name === 'Custom' && value !== undefined && problems.length === 0) {
    const bytes = bytesBeforeEscaping(JSON.stringify(value));
    if (bytes > MAX_CUSTOM_BYTES)
      problems.push(
        `Custom takes ${bytes} bytes, and the limit is ${MAX_CUSTOM_BYTES}; put bulky data in Details.`,
      );
  }
  return {value, problems};
}
