import {hash, randomInt} from 'node:crypto';
import {isObject} from '../../common/is-object.ts';
import {type DqpRequest, SECTION_NAMES} from '../../protocol/dqp/body.ts';
import {signBody} from '../../protocol/dqp/signature.ts';
import {type Sections, toSections, toSteadySections} from './dqp-sections.ts';
import type {QueryHostOptions} from './options.ts';
import {perSnapshot, type Snapshot} from './snapshot.ts';

const MAX_CACHED_BODIES = 16;
const MAX_UNKNOWN_REPORTED = 16;

/** A reply's JSON. The same object comes back while it holds, so that a transport can cache by it. */
export interface Body {
  text: string;
}

/** DQP's view of one snapshot. */
interface Edition {
  stamp: {rev: number; etag: string; ts: number};
  sections: Sections;
  truncated: string[];
  bodies: Map<string, Body>;
}

/** Answers DQP requests, whichever transport they came by. */
export class DqpBodies {
  readonly #snapshot: () => Snapshot;
  readonly #options: Pick<QueryHostOptions, 'secret' | 'volatileKeys'>;
  readonly #editionOf = perSnapshot((snapshot) => this.#publish(snapshot));
  readonly #startedAtMs = performance.now();
  #queriesAnswered = 0;
  /** Counting from 1, a restarted server would often claim the revision that a client already holds. */
  #rev = randomInt(1, 2 ** 30);
  #etag = '';

  constructor(snapshot: () => Snapshot, options: Pick<QueryHostOptions, 'secret' | 'volatileKeys'>) {
    this.#snapshot = snapshot;
    this.#options = options;
  }

  answer(request: DqpRequest): Body {
    const edition = this.#editionOf(this.#snapshot());
    const isUnchanged = request.if_rev === edition.stamp.rev;
    const key = isUnchanged ? '' : JSON.stringify(request.sections);
    let body = edition.bodies.get(key);
    if (!body) {
      const members = isUnchanged ? {unchanged: true} : select(edition, request.sections);
      body = {text: sortedJson({...edition.stamp, ...members})};
      if (edition.bodies.size < MAX_CACHED_BODIES) edition.bodies.set(key, body);
    }
    this.#queriesAnswered++;
    const {secret} = this.#options;
    return secret === undefined ? body : {text: signBody(body.text, secret)};
  }

  #publish(snapshot: Snapshot): Edition {
    const truncated = [
      ...(snapshot.hasUnlistedPlayers ? ['players'] : []),
      ...(snapshot.statistics?.truncated ?? []),
    ];
    const steady = toSteadySections(snapshot, this.#options.volatileKeys ?? []);
    const etag = hash('sha256', sortedJson([steady, truncated]));
    if (etag !== this.#etag) this.#rev++;
    this.#etag = etag;

    const uptimeSeconds = Math.floor((performance.now() - this.#startedAtMs) / 1000);
    const sections = toSections(snapshot, {uptimeSeconds, queriesAnswered: this.#queriesAnswered});
    return {
      stamp: {rev: this.#rev, etag, ts: Math.floor(snapshot.takenAtMs / 1000)},
      sections,
      truncated,
      bodies: new Map(),
    };
  }
}

function select({sections, truncated}: Edition, requested: readonly string[]): object {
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
