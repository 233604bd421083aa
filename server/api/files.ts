import type {Stats} from 'node:fs';
import type {ServerResponse} from 'node:http';
import {basename, extname, join} from 'node:path';
import type {Context} from 'koa';
import {codeOf} from '../../common/errors.ts';
import {GAME_FOLDER_PATTERN} from '../../protocol/games.ts';
import {DETAILS_FOLDER, LIST_FILE, PAGE_FILE, servedFilesPattern} from '../../protocol/published.ts';
import {FILE_HEADERS, MEDIA_TYPES, PAGE_HEADERS, PREFLIGHT_HEADERS} from './file-headers.ts';
import {type FileVersion, FileVersions, readVersion} from './file-versions.ts';
import {REFUSALS} from './refusals.ts';

const served = new RegExp(`^(?:${servedFilesPattern()})$`);
const gameFolder = new RegExp(`^/${GAME_FOLDER_PATTERN}$`);
const folderAndRest = new RegExp(`^/(${GAME_FOLDER_PATTERN})?(.*)$`);
const aliases = new Map([
  ['', PAGE_FILE],
  ['list', LIST_FILE],
]);

/** Serves the publisher's files as the nginx site does, for a master that has no nginx. */
export function fileServer(directory: string): (context: Context) => void {
  const versions = new FileVersions();

  function open(name: string, isGzip: boolean, reader: ServerResponse): FileVersion {
    const path = join(directory, isGzip ? `${name}.gz` : name);
    try {
      // Details files are read on each request, since they are small and too many to keep in memory.
      const version = name.startsWith(DETAILS_FOLDER) ? readVersion(path) : versions.current(path, reader);
      // After a power cut a file can be empty until the publisher has repaired it.
      if (version.body.length > 0) return version;
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
    }
    throw name === LIST_FILE ? REFUSALS.unavailable : REFUSALS.notFound;
  }

  return (context) => {
    // A page's own links are relative, so they need the slash.
    if (gameFolder.test(`${context.path}/`))
      return context.redirect(`${basename(context.path)}/${context.search}`);
    const name = fileAt(context.path);
    if (!served.test(name)) throw REFUSALS.notFound;
    context.set(FILE_HEADERS);
    if (context.method === 'OPTIONS') {
      context.set(PREFLIGHT_HEADERS);
      context.status = 204;
      return;
    }
    if (context.method !== 'GET' && context.method !== 'HEAD') {
      context.set('Allow', 'GET, HEAD, OPTIONS');
      throw REFUSALS.wrongMethod;
    }

    const isGzip = context.acceptsEncodings('gzip') === 'gzip';
    const {stats, body} = open(name, isGzip, context.res);
    const etag = etagOf(stats);
    context.set('ETag', etag);
    if (basename(name) === PAGE_FILE) context.set(PAGE_HEADERS);
    // Koa's own `fresh` never matches a request from `fetch`, which adds `Cache-Control: no-cache`.
    if (context.get('If-None-Match').includes(etag)) {
      context.status = 304;
      return;
    }
    context.set('Content-Type', MEDIA_TYPES[extname(name).slice(1)] ?? 'application/octet-stream');
    if (isGzip) context.set('Content-Encoding', 'gzip');
    context.body = body;
  };
}

function fileAt(path: string): string {
  const [, folder = '', rest = ''] = folderAndRest.exec(path) ?? [];
  // Details are written once, in the root's folder.
  return rest.startsWith(`${DETAILS_FOLDER}/`) ? rest : folder + (aliases.get(rest) ?? rest);
}

/** The same ETag as nginx makes. */
function etagOf({mtimeMs, size}: Stats): string {
  return `"${Math.floor(mtimeMs / 1000).toString(16)}-${size.toString(16)}"`;
}
