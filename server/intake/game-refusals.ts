import {Refusal} from '../../protocol/reply.ts';
import {quote} from '../../protocol/text.ts';
import type {Posted} from '../model/server.ts';
import type {Game} from '../settings/definitions.ts';

export function otherGame({listing}: Posted): Refusal {
  const posted = listing.Game
    ? `The Game ${quote(listing.Game)} is none of them`
    : 'The heartbeat has no Game';
  const message = `This master lists only the games in its /games.json, since otherGames is false. ${posted}.`;
  return new Refusal('game_not_allowed', message);
}

export function wrongUrl({listing}: Posted, {name, names}: Game): Refusal {
  return new Refusal(
    'game_not_allowed',
    `This URL takes only the Game ${names.map(quote).join(' or ')}, which is [GAME ${name}] names, ` +
      `and not ${quote(listing.Game ?? '')}.`,
  );
}

export function wrongProtocol({listing}: Posted, {name, protocols}: Game): Refusal {
  return new Refusal(
    'protocol_not_allowed',
    `QueryProtocol must be ${protocols.join(' or ')}, which is [GAME ${name}] protocols, and not ${listing.QueryProtocol}.`,
  );
}

export function keyRequired({game}: Posted): Refusal {
  const message = `The heartbeat needs an APIKey that is in this master's whitelist, since [GAME ${game}] has keyRequired.`;
  return new Refusal('key_required', message);
}

export function wrongOrigin(): Refusal {
  return new Refusal(
    'origin_not_allowed',
    'A request with an Origin header is refused: a web page may post only for a game that has it in [GAME name] origins.',
  );
}
