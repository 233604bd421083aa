import {isObject} from '../../common/is-object.ts';
import {checkField, type CheckedField} from '../../protocol/field-values.ts';
import type {FieldSchema} from '../../protocol/fields.ts';
import {
  ADDRESS_FIELDS,
  CHECK_STATUSES,
  ENTRY_FIELDS,
  type ListEntry,
  REQUIRED_ENTRY_FIELDS,
} from '../../protocol/list.ts';
import {mendField} from '../../protocol/mend.ts';
import {characterProblem} from '../../protocol/text.ts';

// This loose check is enough to keep host names and URL syntax out of whatever a game builds from an address.
const ipAddress = /^(\d{1,3}(\.\d{1,3}){3}|[\da-f]{0,4}:[\da-f:.]{2,40})$/i;

const required = new Set<string>([...REQUIRED_ENTRY_FIELDS, ...ADDRESS_FIELDS]);
const requiredOfHidden = new Set<string>([...REQUIRED_ENTRY_FIELDS, 'JoinUrl']);
const requiredOfAddress = new Set<string>([...ADDRESS_FIELDS, 'SQPStatus']);
// A newer master may use values that this release does not know, so an enumerated field is read as short text.
const entrySchemas = Object.entries<FieldSchema>(ENTRY_FIELDS).map(
  ([name, schema]): [string, FieldSchema] => [
    name,
    'enum' in schema ? {...schema, enum: undefined, maxLength: 32} : schema,
  ],
);
const addressSchemas = entrySchemas.filter(([name]) => requiredOfAddress.has(name) || name === 'IsOfficial');

/** The known fields of an entry, held to a heartbeat's rules; or the name of the first field that is bad. */
export function readEntry(raw: Record<string, unknown>): ListEntry | string {
  const entry = readFields(raw, entrySchemas, raw.HideAddress === true ? requiredOfHidden : required);
  if (typeof entry === 'string') return entry;
  if (raw.Addresses !== undefined && raw.Addresses !== null) {
    if (!Array.isArray(raw.Addresses)) return 'Addresses';
    const addresses = raw.Addresses.map(
      (address) => isObject(address) && readFields(address, addressSchemas, requiredOfAddress),
    );
    if (!addresses.every(isObject)) return 'Addresses';
    entry.Addresses = addresses;
  }
  return entry as unknown as ListEntry;
}

/** The object that the caller already knows, with the new `LastSeen`, unless something else differs. */
export function keepIfUnchanged(known: ListEntry | undefined, entry: ListEntry): ListEntry {
  const names = Object.keys(entry) as (keyof ListEntry)[];
  if (!known || Object.keys(known).length !== names.length) return entry;
  if (!names.every((name) => name === 'LastSeen' || isSame(known[name], entry[name]))) return entry;
  known.LastSeen = entry.LastSeen;
  return known;
}

function isSame(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === 'object' && JSON.stringify(a) === JSON.stringify(b));
}

function readFields(
  raw: Record<string, unknown>,
  schemas: [string, FieldSchema][],
  required: Set<string>,
): Record<string, unknown> | string {
  const fields: Record<string, unknown> = {};
  for (const [name, schema] of schemas) {
    const field = raw[name] === undefined ? undefined : readField(name, schema, raw[name]);
    if (field?.problems.length) return name;
    if (field?.value !== undefined) fields[name] = field.value;
    else if (required.has(name)) return name;
  }
  fields.SQPStatus = CHECK_STATUSES.find((status) => status === fields.SQPStatus) ?? 'pending';
  return typeof fields.IP !== 'string' || ipAddress.test(fields.IP) ? fields : 'IP';
}

/**
 * An older master publishes markup that today's rules refuse, so that is mended. No master publishes a control
 * character, so an entry with one is malformed.
 */
function readField(name: string, schema: FieldSchema, value: unknown): CheckedField {
  const field = checkField(name, schema, value);
  if (field.problems.length === 0 || (typeof value === 'string' && characterProblem(value))) return field;
  return checkField(name, schema, mendField(name, schema, value));
}
