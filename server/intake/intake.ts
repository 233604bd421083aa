import {gameUrl} from '../../protocol/games.ts';
import type {Heartbeat, StatusHeartbeat} from '../../protocol/heartbeat.ts';
import {Refusal, type SuccessReply, type Warning} from '../../protocol/reply.ts';
import {endpointOf} from '../model/endpoint.ts';
import type {NameFinding} from '../model/host-name.ts';
import type {Posted} from '../model/server.ts';
import type {NameLookups, NameRecords} from '../names/lookups.ts';
import {verifyName} from '../names/verify.ts';
import type {Cap} from '../registry/capacity.ts';
import type {Registry} from '../registry/registry.ts';
import {type Admission, claimedName, type Known, type Sender} from './admission.ts';
import {keyRequired, wrongOrigin} from './game-refusals.ts';
import {budgetRefusal, overBudget} from './over-budget.ts';
import {unreachable} from './unreachable.ts';

const UNKNOWN_KEY: Warning = {
  code: 'unknown_api_key',
  message: "APIKey is not in this master's whitelist, so the key did not make the server official.",
};

/** The one way onto the list, whichever transport brought the heartbeat. Its methods throw a `Refusal`. */
export class Intake {
  readonly #admission: Admission;
  readonly #registry: Registry;
  readonly #lookups: NameLookups;
  /** By endpoint, the posts that wait for DNS. A later post, such as a shutdown, must not overtake them. */
  readonly #waiting = new Map<string, Promise<unknown>>();

  constructor(admission: Admission, registry: Registry, lookups: NameLookups) {
    this.#lookups = lookups;
    this.#admission = admission;
    this.#registry = registry;
  }

  /** This is a step of its own so that an address can be turned away before its heartbeat is read. */
  sender(ip: string): Sender {
    return this.#admission.sender(ip);
  }

  /** Resolves after the commit. */
  async take(sender: Sender, heartbeat: Heartbeat): Promise<SuccessReply> {
    const records = await this.#lookUpInTurn(sender, heartbeat);
    if (heartbeat.event === 'shutdown') {
      const outcome = await this.#registry.post(this.#admission.shutdown(sender, heartbeat));
      if (outcome.kind === 'reserved') throw notOwner(outcome.waitMs);
      if (outcome.kind === 'foreign') throw wrongOrigin();
      return this.#success(sender, []);
    }
    return this.takeStatus(sender, heartbeat, {}, records);
  }

  /** Only the copy of a server that hides its address has no `sender`. `records` are those of its `Hostname`. */
  async takeStatus(
    sender: Sender | undefined,
    heartbeat: StatusHeartbeat,
    known?: Known,
    records?: NameRecords,
  ): Promise<SuccessReply> {
    const post = this.#admission.post(sender, heartbeat, known);
    const claim = post.server.nameClaim;
    if (claim && records) post.nameFinding = verifyName(post.server, claim, records, this.#admission);
    const outcome = await this.#registry.post(post);
    if (outcome.kind === 'refused') throw capRefusal(outcome.cap, post.server);
    if (outcome.kind === 'reserved') throw notOwner(outcome.waitMs);
    if (outcome.kind === 'foreign') throw wrongOrigin();
    if (outcome.kind === 'keyless') throw keyRequired(post.server);
    if (outcome.kind === 'too busy' || outcome.kind === 'too large') throw budgetRefusal(outcome);
    const warnings = [...heartbeat.warnings];
    if (outcome.kind === 'listed' && outcome.shortfall) warnings.push(overBudget(outcome.shortfall));
    if (heartbeat.apiKey !== undefined && post.server.keyHash === undefined) warnings.push(UNKNOWN_KEY);
    if (claim && outcome.kind === 'listed' && !outcome.server.listing.Hostname)
      warnings.push(unverified(claim.hostname, post.nameFinding));
    if (outcome.kind === 'listed' && outcome.server.check.status === 'offline')
      warnings.push(unreachable(outcome.server.listing));
    return this.#success(sender, warnings, outcome.kind === 'listed' ? outcome.server.joinCode : undefined);
  }

  async #lookUpInTurn(sender: Sender, heartbeat: Heartbeat): Promise<NameRecords | undefined> {
    const endpoint = endpointOf(sender.ip, heartbeat);
    const hostname = heartbeat.event === 'shutdown' ? undefined : claimedName(heartbeat);
    const earlier = this.#waiting.get(endpoint);
    if (!hostname && !earlier) return undefined;
    const turn = Promise.all([
      hostname ? this.#lookups.lookUpForPost(hostname, sender.site) : undefined,
      earlier,
    ]);
    this.#waiting.set(endpoint, turn);
    const [records] = await turn;
    if (this.#waiting.get(endpoint) === turn) this.#waiting.delete(endpoint);
    return records;
  }

  #success(sender: Sender | undefined, warnings: Warning[], joinCode?: string): SuccessReply {
    const reply: SuccessReply = {status: 'success'};
    const {masters} = this.#registry;
    if (masters.length > 0) reply.masters = masters.map((url) => gameUrl(url, sender?.game?.name));
    if (joinCode) reply.joinCode = joinCode;
    if (warnings.length > 0) reply.warnings = warnings;
    return reply;
  }
}

function unverified(hostname: string, finding: NameFinding | undefined): Warning {
  const reason =
    finding?.kind === 'refuted' ? finding.reason : 'The master has no answer from DNS yet, and keeps asking.';
  return {
    code: 'hostname_unverified',
    message: `The server is listed without the Hostname ${hostname}. ${reason}`,
  };
}

function notOwner(waitMs: number): Refusal {
  if (waitMs === Infinity)
    return new Refusal(
      'not_owner',
      "This master's operator tracks the server at this address and Port, so no post can change it.",
    );
  const seconds = Math.ceil(waitMs / 1000);
  const message =
    'A server at this address, Port and Room was posted with another Secret, and only that Secret may change or remove it. ' +
    `If it has stopped posting, its place is free in ${seconds} s.`;
  return new Refusal('not_owner', message, seconds);
}

function capRefusal({setting, limit, game}: Cap, {site, network}: Posted): Refusal {
  if (game)
    return new Refusal('list_full', `This game's list is full: [GAME ${game}] ${setting} is ${limit}.`);
  if (setting === 'maxServers') return new Refusal('list_full', `The list is full: ${setting} is ${limit}.`);
  const holder = setting === 'maxServersPerIPv6Site' ? site : network;
  const servers = limit === 1 ? '1 server' : `${limit} servers`;
  return new Refusal('too_many_servers', `${holder} already lists ${servers}, which is ${setting}.`);
}
