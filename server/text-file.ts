import {readFileSync} from 'node:fs';
import {codeOf, messageOf, MusterError} from '../common/errors.ts';
import {parseJson} from '../protocol/json.ts';

/** A UTF-8 file without its BOM, or nothing if there is no such file. */
export function readTextFile(path: string): string | undefined {
  try {
    return new TextDecoder('utf-8', {fatal: true}).decode(readFileSync(path));
  } catch (cause) {
    if (codeOf(cause) === 'ENOENT') return undefined;
    const isOtherEncoding = codeOf(cause) === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    throw badFile(path, isOtherEncoding ? 'it is not UTF-8; save it in that encoding' : messageOf(cause));
  }
}

/** The items of a file that holds one JSON array, or nothing if there is no such file. */
export function readJsonArrayFile(path: string): unknown[] | undefined {
  const text = readTextFile(path);
  if (text === undefined) return undefined;
  if (text.trim() === '') throw badFile(path, 'it is empty; write [] for an empty list');
  const value = parseJsonFile(path, text);
  if (!Array.isArray(value)) throw badFile(path, 'it must hold a JSON array');
  return value as unknown[];
}

export function parseJsonFile(path: string, text: string): unknown {
  return parseJson(text, (cause) => badFile(path, `it is not JSON: ${cause}`));
}

export function badFile(path: string, problem: string): MusterError {
  return new MusterError('bad_file', `cannot read ${path}: ${problem}`);
}
