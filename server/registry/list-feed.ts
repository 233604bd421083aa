import type {Sample} from '../../protocol/published.ts';
import type {
  ByGame,
  EntryChange,
  Feed,
  FeedHead,
  FeedSink,
  LastPost,
  StoredDetails,
} from '../../publisher/feed.ts';
import type {Session} from '../database/session.ts';
import {entryOf, shownServers} from '../model/entry.ts';
import {isPublished} from '../model/server.ts';
import {Follower} from './follower.ts';
import {decode, LEFT_GAME, type Row, SELECT_BY_ID} from './rows.ts';
import {keepSamples} from './samples.ts';
import {mastersOf} from './state.ts';

/** Tells a publisher of the entries that changed, and stores the samples of its chart. */
export class ListFeed implements Feed {
  readonly #session: Session;
  readonly #follower: Follower;

  constructor(session: Session) {
    this.#session = session;
    this.#follower = new Follower(session, 'id');
  }

  async read(sink: FeedSink): Promise<FeedHead> {
    const state = await this.#follower.read({
      restart: () => sink.restart(),
      async take(transaction, touches) {
        const ids = touches.map(([id]) => id);
        const servers = (await transaction.read<Row>(SELECT_BY_ID, ids)).map(decode).filter(isPublished);
        const byId = Map.groupBy(servers, ({id}) => id);
        const changes = touches.map(([id, steps]) => {
          const all = shownServers(byId.get(id) ?? []);
          const [best] = all;
          const shown = best && {
            id,
            endpoint: best.endpoint,
            postedMs: best.postedMs,
            entry: entryOf(best, all),
          };
          const leftGames = steps.filter(namesGame).map((step) => step.join().slice(LEFT_GAME.length));
          return {
            id,
            shown,
            skippedFields: skippedFields(steps.filter((step) => !namesGame(step))),
            leftGames,
          };
        });
        sink.take(changes);
      },
    });
    const {epoch, revision, nowMs} = state;
    const isVetted = state.vettedEpoch === epoch || state.serverCount === 0;
    return {epoch, revision, nowMs, masters: mastersOf(state), isVetted};
  }

  startOver(): void {
    this.#follower.startOver();
  }

  abandonEpoch(epoch: string): void {
    this.#follower.abandonEpoch(epoch);
  }

  postedSince(sinceMs: number): Promise<LastPost[]> {
    const sql = 'SELECT id, endpoint, postedMs FROM muster_servers JOIN muster_last_posts USING (endpoint)';
    return this.#session.query(`${sql} WHERE postedMs >= ?`, sinceMs);
  }

  async details(endpoints: string[]): Promise<Map<string, StoredDetails>> {
    const rows = await this.#session.query<StoredDetails>(
      `SELECT endpoint, detailsRevision AS revision, body
       FROM muster_details JOIN muster_servers USING (endpoint) WHERE endpoint IN (?)`,
      endpoints,
    );
    return new Map(rows.map((row) => [row.endpoint, row]));
  }

  keepSamples(samples: ByGame<Sample>, oldestSeconds: number): Promise<ByGame<Sample[]>> {
    return keepSamples(this.#session, samples, oldestSeconds);
  }
}

function namesGame([first]: string[]): boolean {
  return first?.startsWith(LEFT_GAME) ?? false;
}

/** A step that names no fields may have changed any. It takes two such steps for a change to be undone unseen. */
function skippedFields(steps: string[][]): EntryChange['skippedFields'] {
  if (steps.length < 2) return [];
  return steps.filter((fields) => fields.length === 0).length > 1 ? 'any' : [...new Set(steps.flat())];
}
