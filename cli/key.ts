import {randomBytes} from 'node:crypto';
import {text} from 'node:stream/consumers';
import {MusterError} from '../common/errors.ts';
import {formatTime} from '../protocol/list.ts';
import {textProblem} from '../protocol/text.ts';
import {readKeyUses} from '../server/access/key-uses.ts';
import {fingerprintOf, hashKey, labelled} from '../server/access/whitelist.ts';
import type {SettingsSource} from '../server/settings/load.ts';
import {withDatabase} from './operator/database.ts';
import {keysFile} from './operator/list-file.ts';
import {printJson} from './print-json.ts';
import {reportEdit} from './report-edit.ts';
import {formatTable} from './table.ts';

const STRONG_KEY_LENGTH = 16;
const KEY_COLUMNS = [
  {member: 'fingerprint', title: 'FINGERPRINT'},
  {member: 'key', title: 'KEY', maxWidth: Infinity},
  {member: 'label', title: 'LABEL'},
  {member: 'lastUsed', title: 'LAST USED'},
] as const;

/** Adds the given key, or generates one and prints it. */
export async function addKey(
  written: string | undefined,
  {label, ...source}: SettingsSource & {label?: string},
): Promise<void> {
  const key = written === undefined ? randomBytes(24).toString('hex') : await readKey(written);
  const problem = textProblem(key);
  if (problem) throw new MusterError('bad_key', `no heartbeat could carry this key: it holds ${problem}`);
  const file = keysFile(source);
  let isNew = true;
  await file.edit((items) => {
    const added = label?.trim() ? {key, label: label.trim()} : key;
    isNew = items.every((item) => labelled(item).key !== key);
    if (isNew) return [...items, added];
    return label === undefined ? items : items.map((item) => (labelled(item).key === key ? added : item));
  });
  if (written === undefined) console.log(key);
  reportEdit(file, `Key ${fingerprintOfKey(key)} is ${isNew ? 'now' : 'already'}`);
  if (key.length < STRONG_KEY_LENGTH)
    console.error('A key this short can be guessed. `muster key add` alone makes a strong one.');
}

export async function removeKey(written: string, source: SettingsSource): Promise<void> {
  const wanted = await readKey(written);
  const file = keysFile(source);
  let removed = '';
  await file.edit((items) => {
    const keys = items.map((item) => labelled(item).key);
    const found = keys.includes(wanted) ? wanted : keys.find((key) => fingerprintOfKey(key) === wanted);
    if (found === undefined)
      throw new MusterError(
        'no_such_key',
        `${file.path} has no such key or fingerprint; see muster key list`,
      );
    removed = found;
    return items.filter((item) => labelled(item).key !== found);
  });
  reportEdit(file, `Key ${fingerprintOfKey(removed)} is no longer`);
}

export async function listKeys({
  json,
  reveal,
  ...source
}: SettingsSource & {json?: boolean; reveal?: boolean}): Promise<void> {
  const file = keysFile(source);
  const labels = new Map(
    file
      .read()
      .map(labelled)
      .map(({key, label}) => [key, label]),
  );
  const uses = labels.size > 0 ? await readUses(source) : undefined;
  const rows = [...labels].map(([key, label]) => {
    const usedMs = uses?.get(hashKey(key));
    return {
      fingerprint: fingerprintOfKey(key),
      key: reveal ? key : `${[...key].slice(0, Math.min(4, key.length / 4)).join('')}…`,
      label,
      lastUsed: usedMs === undefined ? undefined : formatTime(usedMs),
    };
  });
  if (json) return printJson(rows);
  if (rows.length === 0) return reportEdit(file, 'There are no keys');
  const columns = KEY_COLUMNS.filter(({member}) => rows.some((row) => row[member] !== undefined));
  console.log(
    formatTable(
      columns,
      rows.map((row) => columns.map(({member}) => row[member])),
    ),
  );
}

/** `-` reads standard input, which keeps a key out of the shell's history and the process list. */
async function readKey(written: string): Promise<string> {
  const key = (written === '-' ? await text(process.stdin) : written).trim();
  if (key === '') throw new MusterError('bad_key', 'the key is empty');
  return key;
}

function fingerprintOfKey(key: string): string {
  return fingerprintOf(hashKey(key));
}

/** Keys can be listed while the database is down, only without the times of their last use. */
async function readUses(source: SettingsSource): Promise<Map<string, number>> {
  try {
    return await withDatabase(source, readKeyUses);
  } catch (error) {
    if (!(error instanceof MusterError)) throw error;
    console.error(`When the keys were last used is not known: ${error.message}`);
    return new Map();
  }
}
