import {type A2sInfo, appIdOf, decodeInfo, THE_SHIP_APP_ID} from '../../../protocol/a2s/info.ts';
import {type A2sList, type A2sRule, decodePlayers, decodeRules} from '../../../protocol/a2s/lists.ts';
import {decodeChallenge, encodeRequest, messageType, REPLY} from '../../../protocol/a2s/messages.ts';
import {a2sServerInfo} from '../../../protocol/a2s/server-info.ts';
import {type CompressedMessage, isSplit, SplitJoiner} from '../../../protocol/a2s/split.ts';
import {malformed} from '../../../protocol/bytes.ts';
import {withoutAbsent} from '../../../protocol/server-info.ts';
import type {Conversation} from '../../query/conversation.ts';
import {MAX_BYTES} from '../../query/limits.ts';
import type {Answer, QueryOptions} from '../../query/types.ts';

const MAX_CHALLENGES = 4;
/** Servers that speak both generations send the obsolete info first, and the current one right behind it. */
const NEWER_INFO_WAIT_MS = 50;
const CS_GO = 730;

type Kind = 'info' | 'players' | 'rules';

export async function askA2s(conversation: Conversation, options: QueryOptions): Promise<Answer> {
  const session = new A2sSession(conversation);
  const a2s = await conversation.attempt(() => session.info());
  const appId = appIdOf(a2s);
  const listed = options.players
    ? await session.list('players', (message) => decodePlayers(message, appId === THE_SHIP_APP_ID))
    : undefined;
  const players = listed?.filter(({name}) => appId !== CS_GO || name !== 'Max Players');
  const pairs = options.rules ? await session.list('rules', decodeRules) : undefined;
  const rules = pairs && byName(pairs);
  return withoutAbsent({info: a2sServerInfo(a2s, rules), players, rules, a2s});
}

/** Keeps the server's challenge from one request to the next. */
class A2sSession {
  readonly #conversation: Conversation;
  #challenge: number | undefined;

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
  }

  async info(): Promise<A2sInfo> {
    const message = await this.#fetch('info');
    if (messageType(message) === REPLY.info) return decodeInfo(message);
    const newer = await this.#conversation.waitForMore(NEWER_INFO_WAIT_MS, (datagram) =>
      messageType(datagram) === REPLY.info ? datagram : undefined,
    );
    return decodeInfo(newer ?? message);
  }

  list<Entry>(kind: Kind, decode: (message: Buffer) => A2sList<Entry>): Promise<Entry[] | undefined> {
    return this.#conversation.optional(kind, async (isRetry) => {
      // A few games give a challenge only to the request that was made for it.
      if (isRetry) this.#conversation.tell(encodeRequest({kind: 'challenge'}));
      const {entries, isCutShort} = decode(await this.#fetch(kind));
      if (isCutShort) this.#conversation.warnings.push(`The list of ${kind} was cut short.`);
      return entries;
    });
  }

  async #fetch(kind: Kind): Promise<Buffer> {
    const maxBytes = kind === 'info' ? MAX_BYTES.info : MAX_BYTES.lists;
    let joiner: SplitJoiner | undefined;
    const read = (datagram: Buffer): number | Buffer | CompressedMessage | undefined => {
      const challenge = decodeChallenge(datagram);
      if (challenge !== undefined) return challenge === this.#challenge ? undefined : challenge;
      const message = isSplit(datagram)
        ? (joiner ??= new SplitJoiner(maxBytes.received)).add(datagram)
        : datagram;
      // No server compresses its info, and bzip2 is too slow to offer to every server that a checker asks.
      const isWanted = Buffer.isBuffer(message) ? answers(kind, message) : kind !== 'info';
      return isWanted ? message : undefined;
    };

    for (let round = 0; round <= MAX_CHALLENGES; round++) {
      const reply = await this.#conversation.ask(encodeRequest({kind, challenge: this.#challenge}), read);
      if (Buffer.isBuffer(reply)) return reply;
      if (typeof reply === 'number') {
        this.#challenge = reply;
        continue;
      }
      const {bunzip} = await import('./bunzip.ts');
      const message = bunzip(reply, maxBytes.decompressed);
      if (!answers(kind, message)) throw malformed(`it does not hold the ${kind}`);
      return message;
    }
    throw malformed('it is yet another challenge');
  }
}

function answers(kind: Kind, message: Buffer): boolean {
  const type = messageType(message);
  return type === REPLY[kind] || (kind === 'info' && type === REPLY.goldSrcInfo);
}

/** `Object.fromEntries` takes several times as long. Assigning a text to `__proto__` does nothing. */
function byName(pairs: readonly A2sRule[]): Record<string, string> {
  const rules: Record<string, string> = {};
  for (const [name, value] of pairs) rules[name] = value;
  return rules;
}
