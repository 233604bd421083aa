import {messageOf, MusterError} from '../../common/errors.ts';
import {isObject} from '../../common/is-object.ts';
import {USER_AGENT_HEADER} from '../../common/user-agent.ts';
import {MAX_MASTERS} from '../../protocol/list.ts';
import {normalizeMasterUrl} from '../../protocol/master-url.ts';
import {harmless} from '../../protocol/text.ts';
import type {Registry} from '../registry/registry.ts';
import {signAnnouncement} from './announcement.ts';

const REQUEST_TIMEOUT_MS = 3000;

interface LinkSettings {
  primary: string;
  key: string;
  publicUrl: string;
}

/** A second-tier master's announcements to its primary, and what it learns from them of the other masters. */
export class PrimaryLink {
  /** Whether the primary's API answered the last announcement, even if with a refusal. */
  isPrimaryUp = false;
  readonly #settings: LinkSettings;
  readonly #registry: Registry;
  /** The masters that the primary last named. */
  #known: string[];
  #clockOffsetMs = 0;

  constructor(settings: LinkSettings, registry: Registry) {
    this.#settings = settings;
    this.#registry = registry;
    this.#known = registry.masters;
  }

  /** Updates the list of live masters. Also throws if the primary is down or refuses the announcement. */
  async announce(): Promise<void> {
    try {
      this.#known = await this.#post(false);
    } finally {
      await this.#registry.setMasters(this.isPrimaryUp ? this.#known : await this.#stillAlive());
    }
  }

  async leave(): Promise<void> {
    // A primary that misses this drops us when our announcements stop.
    if (this.isPrimaryUp) await this.#post(true).catch(() => {});
  }

  async #post(leaving: boolean): Promise<string[]> {
    const {primary, key, publicUrl} = this.#settings;
    try {
      const body = JSON.stringify(
        signAnnouncement(key, publicUrl, leaving, Date.now() + this.#clockOffsetMs),
      );
      const response = await request(`${primary}/masters`, {method: 'POST', body}).catch((error: unknown) => {
        this.isPrimaryUp = false;
        throw error instanceof Error && error.cause instanceof Error ? error.cause : error;
      });
      this.#clockOffsetMs = Date.parse(response.headers.get('Date') ?? '') - Date.now() || 0;
      const reply: unknown = await response.json().catch(() => undefined);
      const {status, code, message, masters} = isObject(reply) ? reply : {};
      this.isPrimaryUp = status !== undefined && response.status < 500;
      if (code === 'wrong_master_key') this.#known = [];
      if (status === 'success' && Array.isArray(masters)) {
        return masters.slice(0, MAX_MASTERS).flatMap((url) => normalizeMasterUrl(String(url)) ?? []);
      }
      throw new Error(typeof message === 'string' ? harmless(message) : `HTTP status ${response.status}`);
    } catch (cause) {
      throw new MusterError('primary', `cannot announce to the primary ${primary}: ${messageOf(cause)}`, {
        cause,
      });
    }
  }

  async #stillAlive(): Promise<string[]> {
    const alive = await Promise.all(
      this.#known.map(async (url) => url === this.#settings.publicUrl || isHealthy(url)),
    );
    return this.#known.filter((_url, index) => alive[index]);
  }
}

function request(url: string, init?: RequestInit): Promise<Response> {
  return fetch(url, {
    ...init,
    headers: USER_AGENT_HEADER,
    redirect: 'error',
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  });
}

async function isHealthy(url: string): Promise<boolean> {
  try {
    const response = await request(`${url}/health`);
    await response.body?.cancel();
    return response.ok;
  } catch {
    return false;
  }
}
