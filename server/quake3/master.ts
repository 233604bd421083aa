import {codeOf} from '../../common/errors.ts';
import {RateLimiter} from '../../common/rate-limiter.ts';
import type {Endpoint} from '../../protocol/address.ts';
import {Refusal} from '../../protocol/reply.ts';
import {Cookies} from '../../sdk/host/request-limits.ts';
import {decodeReply, encodeCommand} from '../../sdk/protocols/quake3/messages.ts';
import type {Intake} from '../intake/intake.ts';
import {hostingFactor, type Settings} from '../settings/definitions.ts';
import {heartbeatOfInfo} from './info-response.ts';
import {decodeRequest, type ListRequest} from './messages.ts';
import {ReplyBudget} from './reply-budget.ts';
import type {ServerLists} from './server-lists.ts';
import {WireGames} from './wire-games.ts';

/**
 * A game server answers one address only about once a second. If every forged heartbeat were challenged, no answers
 * would be left for the checker, and the server would go offline.
 */
const CHALLENGES_OF_ONE_SERVER = {perSecond: 1 / 5, burst: 1};

export type Outcome = 'challenged' | 'listed' | 'refused' | 'answered' | 'limited' | 'ignored';

interface Parts {
  settings: Pick<Settings, 'server' | 'quake3' | 'games'>;
  intake: Pick<Intake, 'sender' | 'takeStatus'>;
  lists: ServerLists;
  /** Is called once for each datagram. */
  onOutcome: (outcome: Outcome) => void;
  /** Is called when a server that has proved its address is not listed. The protocol cannot tell the server why. */
  onRefusal: (peer: Endpoint, error: unknown) => void;
}

/** Decides what each datagram gets in reply. Only one that returns a challenge can change the list. */
export class Quake3Master {
  readonly #parts: Parts;
  readonly #games: WireGames;
  readonly #budget: ReplyBudget;
  readonly #challenges = new Cookies((digest) => digest.toString('base64url', 0, 6));
  readonly #challenged = new RateLimiter(CHALLENGES_OF_ONE_SERVER);
  readonly #posts: RateLimiter;

  constructor(parts: Parts) {
    const {server, quake3, games} = parts.settings;
    this.#parts = parts;
    this.#games = new WireGames(games);
    this.#budget = new ReplyBudget(quake3);
    // A refused server does not try again for minutes, so all the servers of a host must be able to start together.
    const burst = server.heartbeatBurst + server.maxServersPerIP;
    this.#posts = new RateLimiter({perSecond: server.heartbeatRatePerSecond, burst});
  }

  respond(datagram: Buffer, peer: Endpoint): Buffer[] {
    // A link-local address has a zone, which means nothing to any other machine.
    const request = peer.ip.includes('%') ? undefined : decodeRequest(datagram);
    if (request?.command === 'getservers') return this.#list(request, peer);
    if (request?.command === 'heartbeat') return this.#challenge(datagram, peer);
    const values = request && provenValues(datagram, (echo) => this.#challenges.accepts(peer, echo));
    if (!values) return this.#end('ignored');
    this.#post(values, peer).then(this.#parts.onOutcome, (error: unknown) => {
      this.#parts.onOutcome('refused');
      this.#parts.onRefusal(peer, error);
    });
    return [];
  }

  #list({name, protocol, filter}: ListRequest, {ip}: Endpoint): Buffer[] {
    const game = this.#games.find(name, protocol);
    if (!game) return this.#end('ignored');
    const reply = this.#budget.spend(ip, () => this.#parts.lists.reply(game, filter));
    return this.#end(reply ? 'answered' : 'limited', reply);
  }

  /** The heartbeat's tag is not read. Anyone can forge it, also the one for a shutdown, and the answer names the game. */
  #challenge(heartbeat: Buffer, peer: Endpoint): Buffer[] {
    const challenge = encodeCommand(`getinfo ${this.#challenges.issue(peer)}`);
    if (challenge.length > heartbeat.length) return this.#end('ignored');
    if (this.#challenged.take(`${peer.port} ${peer.ip}`) > 0) return this.#end('limited');
    return this.#end('challenged', [challenge]);
  }

  async #post(values: Record<string, string>, peer: Endpoint): Promise<Outcome> {
    const {intake, settings} = this.#parts;
    const sender = intake.sender(peer.ip);
    const cost = sender.isHosting ? 1 / hostingFactor(settings.server) : 1;
    if (this.#posts.take(sender.network, performance.now(), cost) > 0)
      throw new Refusal('rate_limited', `${sender.network} posts too often.`);
    const heartbeat = heartbeatOfInfo(values, peer, this.#games);
    await intake.takeStatus(sender, heartbeat, {lifetime: 'challenged', isDescribedByAnswers: true});
    return 'listed';
  }

  #end(outcome: Outcome, reply: Buffer[] = []): Buffer[] {
    this.#parts.onOutcome(outcome);
    return reply;
  }
}

/** The values of an `infoResponse`, if it is well-formed and echoes its challenge. */
function provenValues(
  datagram: Buffer,
  isChallenge: (echo: string | undefined) => boolean,
): Record<string, string> | undefined {
  try {
    const values = decodeReply(datagram)?.values;
    return isChallenge(values?.challenge) ? values : undefined;
  } catch (error) {
    if (codeOf(error) === 'bad_reply') return undefined;
    throw error;
  }
}
