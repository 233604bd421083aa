import {MAX_MASTERS} from '../../protocol/list.ts';
import {Refusal, type SuccessReply} from '../../protocol/reply.ts';
import type {Registry} from '../registry/registry.ts';
import type {Settings} from '../settings/definitions.ts';
import {verifyAnnouncement} from './announcement.ts';

/** Second-tier masters announce at least every three seconds. */
const MAX_SILENCE_MS = 15_000;

/** A primary's record of its second-tier masters. */
export class Roster {
  readonly #settings: Settings;
  readonly #registry: Registry;

  constructor(settings: Settings, registry: Registry) {
    this.#settings = settings;
    this.#registry = registry;
  }

  /** `POST /masters` */
  async take(body: unknown): Promise<SuccessReply> {
    const {key, primary} = this.#settings.masters;
    if (key === null || primary !== null) {
      throw new Refusal('wrong_master_key', 'This master is not a primary with a [MASTERS] key.');
    }
    const {Url, Leaving} = verifyAnnouncement(key, body);
    const {masters, members} = this.#registry;
    if (!Leaving && !masters.includes(Url) && masters.length >= MAX_MASTERS) {
      throw new Refusal('too_many_masters', `A list names at most ${MAX_MASTERS} masters.`);
    }
    await (Leaving ? members.leave('master', Url) : members.report('master', Url));
    return {status: 'success', masters: await this.update()};
  }

  /** Names the masters that are alive, this one first, or none if it stands alone. */
  async update(): Promise<string[]> {
    const {server, masters} = this.#settings;
    const silenceMs = Math.min(MAX_SILENCE_MS, server.serverTimeoutSeconds * 1000);
    const others = masters.key === null ? [] : await this.#registry.members.alive('master', silenceMs);
    const own = server.publicUrl !== null && others.length > 0 ? [server.publicUrl] : [];
    const urls = [...new Set([...own, ...others])].slice(0, MAX_MASTERS);
    await this.#registry.setMasters(urls);
    return urls;
  }
}
