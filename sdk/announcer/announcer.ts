import type {HeartbeatBody} from '../../protocol/fields.ts';
import {KnownMasters} from '../list/known-masters.ts';
import {checkStatus, type ServerStatus, type StatusFacts} from '../status.ts';
import {Identity} from './identity.ts';
import {Listing} from './listing.ts';
import {
  type AnnouncerOptions,
  type AnnouncerWarning,
  invalidOption,
  readOptions,
  type Timing,
  type Problem,
} from './options.ts';
import {sharedDelivery} from './outbox.ts';
import {isAccepted, type PostOutcome, problemsOf} from './post.ts';
import {Reporter} from './reporter.ts';
import {type Route, routesTo} from './routes.ts';

const SHUTDOWN_TIMEOUT_MS = 3000;

export interface MasterState {
  url: string;
  /** False for a master that was given in the options. */
  learned: boolean;
  /** Whether it accepted the last post. */
  listed: boolean;
  problems: Problem[];
}

/** The announcer's state for one master. It has a reporter for each IP family. */
interface Link {
  reporters: Reporter[];
  problems: Problem[];
  /** The public URL that the master reports for itself, which may differ from the configured one. */
  ownUrl?: string;
}

/** Keeps a server listed, from its construction until `shutdown`. No failure of a master reaches the game. */
export class Announcer {
  readonly #status: ServerStatus;
  readonly #options: AnnouncerOptions;
  readonly #timing: Timing;
  readonly #identity: Identity;
  readonly #known: KnownMasters;
  readonly #links = new Map<string, Link>();
  readonly #unsubscribe: () => void;
  #joinCode: string | undefined;
  #shuttingDown: Promise<void> | undefined;

  /** Throws a `MusterError` for a bad option. */
  constructor(status: ServerStatus, options: AnnouncerOptions) {
    checkStatus('new Announcer', status);
    this.#status = status;
    this.#options = {...options};
    this.#timing = readOptions(options);
    this.#known = new KnownMasters(options.masters);
    if (this.#known.configured.every((master) => routesTo(master, options.address).length === 0))
      throw invalidOption(`no master has the IP family of the address ${options.address}`);
    this.#identity = new Identity(status, options);
    if (this.#identity.problem) this.#warnThatIdIsNotKept(this.#identity.problem);
    status.listId = this.id;
    this.#unsubscribe = status.subscribe((changed) => {
      if (changed.length === 0) return;
      status.listId = this.id;
      this.#noteChange();
    });
    this.#linkMasters();
  }

  /** The server's `ID` in every master's list. It changes with `Room` and, unless a `secret` was given, `Port`. */
  get id(): string {
    return this.#identity.id;
  }

  /** The code by which players find an `Unlisted` server, once a master has given one. */
  get joinCode(): string | undefined {
    return this.#shuttingDown ? undefined : this.#joinCode;
  }

  get masters(): MasterState[] {
    return [...this.#links].map(([url, {reporters, problems}]) => ({
      url,
      learned: !this.#known.configured.includes(url),
      listed: !this.#shuttingDown && reporters.some(({outcome}) => isAccepted(outcome)),
      problems,
    }));
  }

  /** Updates the status with `facts`, and tells the masters at once. */
  mapLoaded(facts: StatusFacts = {}): void {
    this.#status.update(facts);
    this.#noteChange('mapLoad');
  }

  mapEnded(facts: StatusFacts = {}): void {
    this.#status.update(facts);
    this.#noteChange('mapEnd');
  }

  /** Takes the server off every list. Resolves within three seconds, whatever the masters do. */
  shutdown(): Promise<void> {
    this.#unsubscribe();
    const timeoutMs = Math.min(SHUTDOWN_TIMEOUT_MS, this.#timing.timeoutMs);
    return (this.#shuttingDown ??= Promise.all(
      this.#reporters().map((reporter) => reporter.shutDown(timeoutMs)),
    ).then(() => {}));
  }

  #warnThatIdIsNotKept(problem: string): void {
    const message =
      `The server's ID will change at the next start, because its key could not be kept (${problem}). ` +
      'Make that folder writable, or give the announcer a secret.';
    // The handler may refer to the announcer, so it must not run before the constructor returns.
    queueMicrotask(() => this.#warn({code: 'id_not_kept', message, master: this.#known.all[0] ?? ''}));
  }

  #reporters(): Reporter[] {
    return [...this.#links.values()].flatMap(({reporters}) => reporters);
  }

  #noteChange(event?: 'mapLoad' | 'mapEnd'): void {
    for (const reporter of this.#reporters()) reporter.noteChange(event);
  }

  #linkMasters(): void {
    // A learned URL may be another name of a configured master. Posting there too, without the API key, would make
    // the server unofficial again.
    const aliases = this.#known.configured.map((master) => this.#links.get(master)?.ownUrl);
    const learned = this.#known.learned.map(([url]) => url).filter((url) => !aliases.includes(url));
    const wanted = [...this.#known.configured, ...learned];
    for (const [master, {reporters}] of this.#links) {
      if (wanted.includes(master)) continue;
      for (const reporter of reporters) reporter.stop();
      this.#links.delete(master);
    }
    for (const master of wanted) if (!this.#links.has(master)) this.#links.set(master, this.#link(master));
  }

  #link(master: string): Link {
    const reporterFor = (route: Route): Reporter => {
      const listing = new Listing(sharedDelivery(route));
      return new Reporter({
        timing: this.#timing,
        post: (event, timeoutMs, giveUp) => listing.post(this.#heartbeat(master, event), timeoutMs, giveUp),
        onOutcome: (outcome) => this.#takeOutcome(master, link, outcome),
      });
    };
    const link: Link = {reporters: routesTo(master, this.#options.address).map(reporterFor), problems: []};
    return link;
  }

  #heartbeat(master: string, Event: HeartbeatBody['Event']): Partial<HeartbeatBody> {
    const fields = this.#status.heartbeatFields;
    const APIKey = this.#known.configured.includes(master) ? this.#options.apiKey : undefined;
    // A master would otherwise ask a default port that nothing listens on, and list the server as offline.
    const QueryProtocol = fields.QueryProtocol ?? (fields.SQPPort ? undefined : 'none');
    return {...fields, QueryProtocol, Event, APIKey, Secret: this.#identity.secret};
  }

  #takeOutcome(master: string, link: Link, outcome: PostOutcome): void {
    if (isAccepted(outcome) && this.#options.learnMasters !== false) {
      link.ownUrl = outcome.ownUrl ?? link.ownUrl;
      this.#known.learn(master, outcome.masters);
      this.#linkMasters();
    }
    if (isAccepted(outcome)) this.#chooseJoinCode();
    const outcomes = link.reporters.flatMap(({outcome}) => outcome ?? []);
    if (outcomes.length < link.reporters.length && !outcomes.some(isAccepted)) return;
    const before = link.problems;
    link.problems = problemsOf(outcomes);
    const isLearned = !this.#known.configured.includes(master);
    for (const problem of link.problems) {
      // A learned master may have no section for this game, which is nothing that the server's host can mend.
      if (isLearned && problem.code === 'not_found') continue;
      if (!before.some((known) => isSameProblem(known, problem))) this.#warn({...problem, master});
    }
  }

  /** Each master has codes of its own. The host may have passed one on, so it is kept while its master answers. */
  #chooseJoinCode(): void {
    const codes = this.#reporters().flatMap(({outcome}) => (isAccepted(outcome) && outcome.joinCode) || []);
    if (codes.some((code) => code === this.#joinCode)) return;
    const code = (this.#joinCode = codes[0]);
    // If the handler throws, the game hears of it as of any other bug of its own, and the announcer's state is whole.
    if (code !== undefined) queueMicrotask(() => this.#options.onJoinCode?.(code));
  }

  #warn(warning: AnnouncerWarning): void {
    const {onWarning = emitWarning} = this.#options;
    try {
      onWarning(warning);
    } catch {
      emitWarning(warning);
    }
  }
}

/**
 * Problems are compared by code, since most messages hold counts or causes that vary while the problem lasts. For
 * `invalid_field` the message counts too, because it says which field is wrong.
 */
function isSameProblem(one: Problem, other: Problem): boolean {
  return one.code === other.code && (one.code !== 'invalid_field' || one.message === other.message);
}

function emitWarning({code, message, master}: AnnouncerWarning): void {
  process.emitWarning(`${master}: ${message}`, {type: 'MusterWarning', code});
}
