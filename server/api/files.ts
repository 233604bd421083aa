import type {Stats} from 'node:fs';
import {open} from 'node:fs/promises';
import {extname, join} from 'node:path';
import type {Context} from 'koa';
import {codeOf} from '../../protocol/errors.ts';
import {
  FILE_HEADERS,
  LIST_FILE,
  MEDIA_TYPES,
  PAGE_FILE,
  PAGE_HEADERS,
  PREFLIGHT_HEADERS,
  servedFilesPattern,
} from '../../protocol/published.ts';
import {REFUSALS} from './refusals.ts';

const served = new RegExp(`^/(${servedFilesPattern()})$`);
const aliases = new Map([
  ['/', PAGE_FILE],
  ['/list', LIST_FILE],
]);

/** Serves the publisher's files as the nginx site does, for a master that has no nginx. */
export async function sendFile(context: Context, directory: string): Promise<void> {
  const name = aliases.get(context.path) ?? served.exec(context.path)?.[1];
  if (name === undefined) throw REFUSALS.notFound;
  context.set(FILE_HEADERS);
  if (context.method === 'OPTIONS') {
    context.set(PREFLIGHT_HEADERS);
    context.status = 204;
    return;
  }
  if (context.method !== 'GET' && context.method !== 'HEAD') throw REFUSALS.wrongMethod;

  const isGzip = context.acceptsEncodings('gzip') === 'gzip';
  // Measuring the open file, not its path, cannot race with a rename.
  const file = await open(join(directory, isGzip ? `${name}.gz` : name)).catch((error: unknown) => {
    throw codeOf(error) !== 'ENOENT' ? error : name === LIST_FILE ? REFUSALS.unavailable : REFUSALS.notFound;
  });
  const stats = await file.stat();
  const validators = validatorsOf(stats);
  context.set(validators);
  if (name === PAGE_FILE) context.set(PAGE_HEADERS);
  if (isUnchanged(context, validators)) {
    context.status = 304;
    return file.close();
  }
  context.set('Content-Type', MEDIA_TYPES[extname(name).slice(1)] ?? 'application/octet-stream');
  if (isGzip) context.set('Content-Encoding', 'gzip');
  context.body = file.createReadStream();
  context.length = stats.size;
}

function validatorsOf({mtime, size}: Stats): {ETag: string; 'Last-Modified': string} {
  const seconds = Math.floor(mtime.getTime() / 1000);
  return {ETag: `"${seconds.toString(16)}-${size.toString(16)}"`, 'Last-Modified': mtime.toUTCString()};
}

/** Koa's own test takes any later date for a match, and never matches when `fetch` adds `no-cache`. */
function isUnchanged({headers}: Context, validators: {ETag: string; 'Last-Modified': string}): boolean {
  const tags = headers['if-none-match'];
  return tags === undefined
    ? headers['if-modified-since'] === validators['Last-Modified']
    : tags.includes(validators.ETag);
}
