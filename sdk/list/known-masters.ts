import {MusterError} from '../../common/errors.ts';
import {MAX_MASTERS} from '../../protocol/list.ts';
import {normalizeMasterUrl} from '../../protocol/master-url.ts';
import {quote} from '../../protocol/text.ts';
import {isDowngrade} from './download.ts';

const FORGET_AFTER_MS = 7 * 24 * 3600 * 1000;

export type LearnedMaster = [url: string, namedAtMs: number];

/**
 * The masters that were given, and a bounded number that those named. A master that is down is no longer
 * named but may return, so it is kept for a week, or until its place is needed.
 */
export class KnownMasters {
  readonly configured: readonly string[];
  /** The most recently named first. */
  learned: readonly LearnedMaster[] = [];

  constructor(urls: string | readonly string[]) {
    this.configured = [...new Set([urls ?? []].flat().map(readMasterUrl))];
    if (this.configured.length === 0)
      throw new MusterError('invalid_url', 'masters must hold at least one URL.');
  }

  get all(): string[] {
    return [...this.configured, ...this.learned.map(([url]) => url)];
  }

  /** Takes in the masters that `source` named in a reply. */
  learn(source: string, named: readonly string[]): void {
    const nowMs = Date.now();
    const offered = named.flatMap((text) => normalizeMasterUrl(text) ?? []);
    const urls = [source, ...offered.filter((url) => !isDowngrade(source, url))];
    const recent = this.learned.filter(([, namedAtMs]) => nowMs - namedAtMs < FORGET_AFTER_MS);
    this.restore([...urls.map((url): LearnedMaster => [url, nowMs]), ...recent]);
  }

  restore(masters: readonly LearnedMaster[]): void {
    const seen = new Set(this.configured);
    this.learned = masters.filter(([url]) => !seen.has(url) && seen.add(url)).slice(0, MAX_MASTERS);
  }
}

export function readMasterUrl(text: string): string {
  const url = normalizeMasterUrl(text);
  if (url !== undefined) return url;
  // Not quoted where it could hold a password.
  const shown = String(text).includes('@') ? 'A URL with a user name' : quote(String(text));
  throw new MusterError('invalid_url', `${shown} is not a master's URL, such as https://master.example.com.`);
}
