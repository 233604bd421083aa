import {appIdOf, decodeInfo, THE_SHIP_APP_ID} from '../../../protocol/a2s/info.ts';
import {type A2sList, type A2sRule, decodePlayers, decodeRules} from '../../../protocol/a2s/lists.ts';
import {decodeChallenge, encodeRequest, messageType, REPLY} from '../../../protocol/a2s/messages.ts';
import {quirksOf} from '../../../protocol/a2s/quirks.ts';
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

type Kind = 'info' | 'players' | 'rules';

export async function askA2s(conversation: Conversation, options: QueryOptions): Promise<Answer> {
  const {encoding} = options;
  const fetch = fetcher(conversation, options);
  const list = <Entry>(
    kind: Kind,
    decode: (message: Buffer) => A2sList<Entry>,
  ): Promise<Entry[] | undefined> =>
    conversation.optional(kind, async (isRetry) => {
      // A few games give a challenge only to the request that was made for it.
      if (isRetry) conversation.tell(encodeRequest({kind: 'challenge'}));
      const {entries, isCutShort} = decode(await fetch(kind));
      if (isCutShort) conversation.warnings.push(`The list of ${kind} was cut short.`);
      return entries;
    });

  const a2s = await conversation.attempt(async () => {
    const message = await fetch('info');
    if (messageType(message) === REPLY.info) return decodeInfo(message, encoding);
    const newer = await conversation.waitForMore(NEWER_INFO_WAIT_MS, (datagram) =>
      messageType(datagram) === REPLY.info ? datagram : undefined,
    );
    return decodeInfo(newer ?? message, encoding);
  });
  const quirks = quirksOf(a2s);
  const listed = options.players
    ? await list('players', (message) => decodePlayers(message, appIdOf(a2s) === THE_SHIP_APP_ID, encoding))
    : undefined;
  const pairs =
    options.rules || quirks.rules
      ? await list('rules', (message) => decodeRules(message, encoding))
      : undefined;
  const rules = pairs && byName(pairs);
  return withoutAbsent({
    info: a2sServerInfo(a2s, rules),
    players: listed?.filter(({name}) => name !== quirks.falsePlayer),
    rules: options.rules ? rules : undefined,
    a2s,
  });
}

/** Makes the function that fetches one whole message. It keeps the server's challenge between requests. */
function fetcher(conversation: Conversation, options: QueryOptions): (kind: Kind) => Promise<Buffer> {
  let held: number | undefined;
  return async (kind) => {
    // Rules that are fetched only to correct the info are held to its limits.
    const isList = kind !== 'info' && options[kind] === true;
    const maxBytes = isList ? MAX_BYTES.lists : MAX_BYTES.info;
    let joiner: SplitJoiner | undefined;
    const read = (datagram: Buffer): number | Buffer | CompressedMessage | undefined => {
      const challenge = decodeChallenge(datagram);
      if (challenge !== undefined) return challenge === held ? undefined : challenge;
      const message = isSplit(datagram)
        ? (joiner ??= new SplitJoiner(maxBytes.received)).add(datagram)
        : datagram;
      // No server compresses its info, and bzip2 is too slow to offer to every server that a checker asks.
      const isWanted = Buffer.isBuffer(message) ? answers(kind, message) : isList;
      return isWanted ? message : undefined;
    };

    for (let round = 0; round <= MAX_CHALLENGES; round++) {
      const reply = await conversation.ask(encodeRequest({kind, challenge: held}), read);
      if (Buffer.isBuffer(reply)) return reply;
      if (typeof reply === 'number') {
        held = reply;
        continue;
      }
      const {bunzip} = await import('./bunzip.ts');
      const message = bunzip(reply, maxBytes.decompressed);
      if (!answers(kind, message)) throw malformed(`it does not hold the ${kind}`);
      return message;
    }
    throw malformed('it is yet another challenge');
  };
}

function answers(kind: Kind, message: Buffer): boolean {
  const type = messageType(message);
  return type === REPLY[kind] || (kind === 'info' && type === REPLY.goldSrcInfo);
}

/** `Object.fromEntries` would make a whole query about 5% slower. Assigning a text to `__proto__` does nothing. */
function byName(pairs: readonly A2sRule[]): Record<string, string> {
  const rules: Record<string, string> = {};
  for (const [name, value] of pairs) rules[name] = value;
  return rules;
}
