import type {Context} from 'koa';
import {checkSizeInBatch, MAX_BATCH_BYTES, readBatch} from '../../protocol/batch.ts';
import {readFieldValue} from '../../protocol/field-values.ts';
import {MAX_HEARTBEAT_BYTES} from '../../protocol/fields.ts';
import {type Heartbeat, MEND_PARAMETER, parseJsonBody, readHeartbeat} from '../../protocol/heartbeat.ts';
import type {SuccessReply} from '../../protocol/reply.ts';
import type {Sender} from '../intake/admission.ts';
import {wrongOrigin} from '../intake/game-refusals.ts';
import type {Intake} from '../intake/intake.ts';
import {type Allowance, PostLimiter} from '../intake/post-limiter.ts';
import {endpointOf} from '../model/endpoint.ts';
import type {Games} from '../model/games.ts';
import type {Settings} from '../settings/definitions.ts';
import {postRates} from '../settings/post-rates.ts';
import {gameOf} from './below-game.ts';
import {gamesOfPage} from './page-posts.ts';
import {bodyBytesOf, readBody} from './request.ts';

/** A request whose address may post, and whose body has been read as JSON. */
interface Post {
  sender: Sender;
  allowance: Allowance;
  json: unknown;
  mend: boolean;
}

/** Takes in the heartbeats that come over HTTP, making the cheapest refusals first. */
export class Heartbeats {
  readonly #intake: Intake;
  readonly #games: Games;
  readonly #limiter: PostLimiter;
  readonly #hostingLimiter: PostLimiter;

  constructor(settings: Settings['server'], intake: Intake, games: Games) {
    this.#games = games;
    this.#intake = intake;
    this.#limiter = new PostLimiter(postRates(settings, false));
    this.#hostingLimiter = new PostLimiter(postRates(settings, true));
  }

  /** `POST /heartbeat`. Throws a `Refusal`. */
  async takeOne(context: Context, ip: string): Promise<SuccessReply> {
    const post = await this.#receive(context, ip, MAX_HEARTBEAT_BYTES);
    return this.#take(post, () => readHeartbeat(post.json, {mend: post.mend}));
  }

  /** `POST /heartbeats`. Throws a `Refusal` that concerns the whole request; each heartbeat has its own result. */
  async takeBatch(context: Context, ip: string): Promise<PromiseSettledResult<SuccessReply>[]> {
    const post = await this.#receive(context, ip, MAX_BATCH_BYTES);
    const {refusal} = post.allowance;
    const bodies = readWithin(post.allowance, () => readBatch(post.json));
    const results = await Promise.allSettled(
      bodies.map((body) => this.#take(post, () => readHeartbeat(checkSizeInBatch(body), {mend: post.mend}))),
    );
    if (refusal && results.every((result) => result.status === 'rejected' && result.reason === refusal))
      throw refusal;
    return results;
  }

  async #receive(context: Context, ip: string, maxBytes: number): Promise<Post> {
    const {req: request, query} = context;
    const onlyGames = gamesOfPage(context, this.#games);
    if (onlyGames?.length === 0) throw wrongOrigin();
    const sender = {...this.#intake.sender(ip), game: gameOf(context), onlyGames};
    const limiter = sender.isHosting ? this.#hostingLimiter : this.#limiter;
    const allowance = limiter.begin(sender.network, bodyBytesOf(request, maxBytes));
    const body = await readBody(request, maxBytes);
    return readWithin(allowance, () => {
      const mend = readFieldValue('?mend', MEND_PARAMETER, query.mend) === true;
      return {sender, allowance, json: parseJsonBody(body), mend};
    });
  }

  async #take({sender, allowance}: Post, read: () => Heartbeat): Promise<SuccessReply> {
    const heartbeat = readWithin(allowance, read);
    allowance.admit(endpointOf(sender.ip, heartbeat), heartbeat.secret, heartbeat.event === 'shutdown');
    return this.#intake.take(sender, heartbeat);
  }
}

/** An address that is over its limit is told to wait, whatever else is wrong with its post. */
function readWithin<Value>({refusal}: Allowance, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw refusal ?? error;
  }
}
