import {MusterError} from '../../common/errors.ts';
import {isObject} from '../../common/is-object.ts';
import {normalizeJoinCode} from '../../protocol/join-code.ts';
import {isServerId, type ListEntry} from '../../protocol/list.ts';
import {type Attempt, download, type DownloadOptions} from './download.ts';
import {readEntry} from './read-entry.ts';

const MAX_ENTRY_BYTES = 256 * 1024;

/** A join code as a player typed it, in the form that goes into a URL; nothing if it cannot be one. */
export function readJoinCode(typed: string): string | undefined {
  if (typeof typed !== 'string') throw new MusterError('invalid_option', 'A join code must be a string.');
  return normalizeJoinCode(typed);
}

/** Throws as `download` does, also for the 404 of a master that does not know the code. */
export async function fetchJoinedServer(
  master: string,
  code: string,
  options: DownloadOptions & Attempt,
): Promise<ListEntry> {
  const {json} = await download(`${master}/join/${code}`, {...options, maxBytes: MAX_ENTRY_BYTES});
  const entry = isObject(json) && isServerId(json.ID) && readEntry(json);
  if (typeof entry === 'object') return entry;
  throw new MusterError('bad_reply', 'not a list entry');
}
