import {randomBytes} from 'node:crypto';
import {text} from 'node:stream/consumers';
import {MusterError} from '../common/errors.ts';
import {textProblem} from '../protocol/text.ts';
import {hashKey} from '../server/access/whitelist.ts';
import type {SettingsSource} from '../server/settings/load.ts';
import {keysFile} from './operator/list-file.ts';
import {printJson} from './print-json.ts';
import {reportEdit} from './report-edit.ts';
import {formatTable} from './table.ts';

const STRONG_KEY_LENGTH = 16;

/** Adds the given key, or generates one and prints it. */
export async function addKey(written: string | undefined, source: SettingsSource): Promise<void> {
  const key = written === undefined ? randomBytes(24).toString('hex') : await readKey(written);
  const problem = textProblem(key);
  if (problem) throw new MusterError('bad_key', `no heartbeat could carry this key: it holds ${problem}`);
  const file = keysFile(source);
  let isNew = true;
  await file.edit((keys) => {
    isNew = !keys.includes(key);
    return isNew ? [...keys, key] : keys;
  });
  if (written === undefined) console.log(key);
  reportEdit(file, `Key ${fingerprintOf(key)} is ${isNew ? 'now' : 'already'}`);
  if (key.length < STRONG_KEY_LENGTH)
    console.error('A key this short can be guessed. `muster key add` alone makes a strong one.');
}

export async function removeKey(written: string, source: SettingsSource): Promise<void> {
  const wanted = await readKey(written);
  const file = keysFile(source);
  let removed = '';
  await file.edit((keys) => {
    const found = keys.includes(wanted) ? wanted : keys.find((key) => fingerprintOf(key) === wanted);
    if (found === undefined)
      throw new MusterError(
        'no_such_key',
        `${file.path} has no such key or fingerprint; see muster key list`,
      );
    removed = found;
    return keys.filter((key) => key !== found);
  });
  reportEdit(file, `Key ${fingerprintOf(removed)} is no longer`);
}

export function listKeys({
  json,
  reveal,
  ...source
}: SettingsSource & {json?: boolean; reveal?: boolean}): void {
  const file = keysFile(source);
  const rows = [...new Set(file.read())].map((key) => ({
    fingerprint: fingerprintOf(key),
    key: reveal ? key : `${[...key].slice(0, Math.min(4, key.length / 4)).join('')}…`,
  }));
  if (json) return printJson(rows);
  if (rows.length === 0) return reportEdit(file, 'There are no keys');
  const columns = [{title: 'FINGERPRINT'}, {title: 'KEY', maxWidth: Infinity}];
  console.log(
    formatTable(
      columns,
      rows.map(({fingerprint, key}) => [fingerprint, key]),
    ),
  );
}

/** `-` reads standard input, which keeps a key out of the shell's history and the process list. */
async function readKey(written: string): Promise<string> {
  const key = (written === '-' ? await text(process.stdin) : written).trim();
  if (key === '') throw new MusterError('bad_key', 'the key is empty');
  return key;
}

/** A short hash that identifies a key without revealing it. */
function fingerprintOf(key: string): string {
  return Buffer.from(hashKey(key), 'base64url').toString('hex', 0, 6);
}
