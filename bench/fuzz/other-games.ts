// The query client reads mutated replies of the protocols that our own query host does not answer.
import {codeOf} from '../../common/errors.ts';
import {
  bedrockReplies,
  MINECRAFT_STATUS,
  minecraftReply,
  quake3Replies,
} from '../../test/helpers/other-games.ts';
import {checkResult, converse} from './queries.ts';

const SERVERS = {
  quake3: (request, {mutate}) => quake3Replies(request).map((reply) => mutate.bytes(reply)),
  bedrock: (request, {mutate}) => bedrockReplies(request).map((reply) => mutate.bytes(reply)),
  minecraft(_request, {random, mutate}) {
    const reply = random.chance(0.5)
      ? mutate.bytes(minecraftReply())
      : minecraftReply(mutate.json(JSON.stringify(MINECRAFT_STATUS)));
    // Over TCP, a reader sees the start of a reply before it sees all of it.
    return [reply.subarray(0, random.below(reply.length)), reply];
  },
};

export const fuzzOtherGame = (protocol) => (tools) => async () => {
  try {
    checkResult(await converse(protocol, (request) => SERVERS[protocol](request, tools)));
    return true;
  } catch (error) {
    if (!['timeout', 'bad_reply'].includes(codeOf(error))) throw error;
    return false;
  }
};
