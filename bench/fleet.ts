import {makeRandom} from './random.ts';

const SYLLABLES = 'ka ri to mon dex val or un shi bra gel op zu fen ly tor ax mi nor que da sk el ur'.split(
  ' ',
);
const FOREIGN = ['Сервер', '東京', '한국', 'Zürich', 'São Paulo', 'الخليج', '🔥', 'Ελλάδα', '高手'];
const MODES = ['deathmatch', 'capture the flag', 'co-op', 'survival', 'race', 'sandbox'];
const REGIONS = ['eu-west', 'eu-north', 'us-east', 'us-west', 'asia', 'oceania', 'south-america'];

/** A loopback address of its own for each server, so that a checker never probes beyond this machine. */
export function loopbackAddress(index) {
  return `127.${1 + Math.floor(index / 64_000)}.${Math.floor(index / 250) % 256}.${1 + (index % 250)}`;
}

/**
 * Heartbeats of `count` varied servers, whose list entries average about 400 bytes. A `heavy` fleet has long
 * descriptions, more non-ASCII text, and large `Details` on one server in ten. An `ipv6` fleet has addresses
 * of the documentation range, and is for runs with no checker.
 */
export function makeFleet(count, seed, {heavy = false, ipv6 = false} = {}) {
  const {below, chance, pick, many} = makeRandom(seed);
  const vocabulary = many(2000, () => many(2 + below(2), () => pick(SYLLABLES)).join(''));
  const words = (length) =>
    many(length, () => (chance(heavy ? 0.2 : 0.03) ? pick(FOREIGN) : pick(vocabulary))).join(' ');
  const games = many(5, () => pick(vocabulary));
  const maps = many(60, () => `${pick(['dm', 'ctf', 'sv'])}_${pick(vocabulary)}`);
  const tags = many(40, () => pick(vocabulary));

  return many(count, (_, index) => {
    const MaxPlayers = pick([8, 12, 16, 24, 32, 64]);
    const body = {
      Port: 7777 + below(20),
      Name: `${words(2 + below(3))} #${below(100)}`,
      Game: pick(games),
      Version: `1.${below(4)}.${below(10)}`,
      Map: pick(maps),
      Mode: pick(MODES),
      Region: pick(REGIONS),
      Players: chance(0.4) ? 0 : below(MaxPlayers + 1),
      MaxPlayers,
    };
    if (chance(0.15)) body.HasPassword = true;
    if (chance(0.2)) body.Bots = below(8);
    if (chance(0.6)) body.Tags = many(1 + below(4), () => pick(tags));
    if (chance(0.2)) body.Custom = {difficulty: below(5), pvp: chance(0.5)};
    if (heavy || chance(0.5))
      body.Description = `[B]${words(2)}[/B][LF]${words(heavy ? 30 + below(170) : 3 + below(14))}`;
    if (heavy && chance(0.1))
      body.Details = {mods: many(200, () => ({name: pick(vocabulary), id: below(1e9)}))};
    const ip = ipv6 ? `2001:db8:${(index >> 1).toString(16)}:${index % 2}::1` : loopbackAddress(index);
    return {ip, body};
  });
}
