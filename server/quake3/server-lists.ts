import type {Entry, Feed} from '../../publisher/feed.ts';
import type {Games} from '../model/games.ts';
import type {Game} from '../settings/definitions.ts';
import {type ListFilter, readProtocol} from './messages.ts';
import {ServerList} from './server-list.ts';
import type {WireGame} from './wire-games.ts';

/** The clients of Enemy Territory expect every server, and do not ask for the empty and full ones. */
const GETS_EVERY_SERVER = 'et';

type Lists = Map<string, ServerList>;

/**
 * What `getservers` is answered from. It follows the entries that the publisher follows, so it never holds a server
 * or an address that `list.json` lacks.
 */
export class ServerLists {
  readonly #games: Games;
  #lists: Lists;

  constructor(games: Games) {
    this.#games = games;
    this.#lists = this.#emptyLists();
  }

  /** A feed that starts over fills new lists, so that the old ones still serve if the database fails half-way. */
  async follow(feed: Pick<Feed, 'read'>): Promise<void> {
    let lists = this.#lists;
    await feed.read({
      restart: () => void (lists = this.#emptyLists()),
      take: (changes) => {
        for (const {id, shown} of changes) {
          const home = shown && this.#keyOfEntry(shown.entry);
          for (const [key, list] of lists) list.set(id, key === home ? shown?.entry : undefined);
        }
      },
    });
    this.#lists = lists;
  }

  reply({game, name, protocol}: WireGame, filter: ListFilter): Buffer[] {
    const wanted = name === GETS_EVERY_SERVER ? {...filter, empty: true, full: true} : filter;
    return this.#lists.get(keyOf(game, protocol))?.reply(wanted) ?? [];
  }

  #emptyLists(): Lists {
    const keys = this.#games.all.flatMap((game) =>
      game.quake3.flatMap(({protocols}) => protocols.map((protocol) => keyOf(game, protocol))),
    );
    return new Map(keys.map((key) => [key, new ServerList()]));
  }

  #keyOfEntry({QueryProtocol, Game, Version}: Entry): string | undefined {
    const game = QueryProtocol === 'quake3' ? this.#games.of(Game) : undefined;
    return game && keyOf(game, readProtocol(Version));
  }
}

function keyOf({name}: Game, protocol: number | undefined): string {
  return `${name} ${protocol}`;
}
