import {hash, randomInt} from 'node:crypto';
import {isObject} from '../../../common/is-object.ts';
import {type DqpRequest, SECTION_NAMES} from '../../../protocol/dqp/body.ts';
import {signBody} from '../../../protocol/dqp/signature.ts';
import {type Sections, toSections, toStableSections} from './sections.ts';
import type {QueryHostOptions} from '../../host/options.ts';
import {perPublicStatus, type PublicStatus} from '../../host/public-status.ts';

const MAX_CACHED_BODIES = 16;
const MAX_UNKNOWN_REPORTED = 16;

/** A reply's JSON. It is reused until the status changes, and so are the encodings that UDP adds to it. */
export interface ReplyBody {
  text: string;
  bytes?: Buffer;
  gzip?: Buffer;
}

/** DQP's view of one public status. */
interface DqpView {
  stamp: {rev: number; etag: string; ts: number};
  sections: Sections;
  truncated: string[];
  bodies: Map<string, ReplyBody>;
}

/** Answers DQP requests, whichever transport they came by. */
export class DqpBodies {
  readonly #publicStatus: () => PublicStatus;
  readonly #options: Pick<QueryHostOptions, 'secret' | 'volatileKeys'>;
  readonly #viewOf = perPublicStatus((publicStatus) => this.#publish(publicStatus));
  readonly #startedAtMs = performance.now();
  #queriesAnswered = 0;
  /** Counting from 1, a restarted server would often claim the revision that a client already holds. */
  #rev = randomInt(1, 2 ** 30);
  #etag = '';

  constructor(publicStatus: () => PublicStatus, options: Pick<QueryHostOptions, 'secret' | 'volatileKeys'>) {
    this.#publicStatus = publicStatus;
    this.#options = options;
  }

  answer(request: DqpRequest): ReplyBody {
    const view = this.#viewOf(this.#publicStatus());
    const isUnchanged = request.if_rev === view.stamp.rev;
    const key = isUnchanged ? '' : JSON.stringify(request.sections);
    let body = view.bodies.get(key);
    if (!body) {
      const members = isUnchanged ? {unchanged: true} : select(view, request.sections);
      body = {text: sortedJson({...view.stamp, ...members})};
      if (view.bodies.size < MAX_CACHED_BODIES) view.bodies.set(key, body);
    }
    this.#queriesAnswered++;
    const {secret} = this.#options;
    return secret === undefined ? body : {text: signBody(body.text, secret)};
  }

  #publish(publicStatus: PublicStatus): DqpView {
    const truncated = [
      ...(publicStatus.hasUnlistedPlayers ? ['players'] : []),
      ...(publicStatus.statistics?.truncated ?? []),
    ];
    const stable = toStableSections(publicStatus, this.#options.volatileKeys ?? []);
    const etag = hash('sha256', sortedJson([stable, truncated]));
    if (etag !== this.#etag) this.#rev++;
    this.#etag = etag;

    const uptimeSeconds = Math.floor((performance.now() - this.#startedAtMs) / 1000);
    const sections = toSections(publicStatus, {uptimeSeconds, queriesAnswered: this.#queriesAnswered});
    return {
      stamp: {rev: this.#rev, etag, ts: Math.floor(publicStatus.takenAtMs / 1000)},
      sections,
      truncated,
      bodies: new Map(),
    };
  }
}

function select({sections, truncated}: DqpView, requested: readonly string[]): object {
  const names = new Set(requested);
  const known = SECTION_NAMES.filter((name) => names.delete(name));
  const cut = known.filter((name) => truncated.includes(name));
  return {
    sections: Object.fromEntries(known.map((name) => [name, sections[name]])),
    unknown: names.size > 0 ? [...names].slice(0, MAX_UNKNOWN_REPORTED) : undefined,
    truncated: cut.length > 0 ? cut : undefined,
  };
}

/** The order in which a game happened to fill an object must not change the revision. */
function sortedJson(root: unknown): string {
  return JSON.stringify(root, (_key, value: unknown) =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}
