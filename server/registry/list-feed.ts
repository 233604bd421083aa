import type {Sample} from '../../protocol/published.ts';
import type {Feed, FeedHead, FeedSink, LastPost} from '../../publisher/feed.ts';
import type {Session, Transaction} from '../database/session.ts';
import {entryOf, shownServers} from '../model/entry.ts';
import {isPublished} from '../model/server.ts';
import {Follower} from './follower.ts';
import {decode, type Row, selectServers} from './rows.ts';
import {mastersOf} from './state.ts';

/** Without the hint, MariaDB scans the whole table for each page of IDs while its statistics are out of date. */
const SELECT_BY_ID = selectServers('id IN (?)', '/*! FORCE INDEX (id) */');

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
          return {id, shown, skippedStates: steps > 1};
        });
        await sink.take(changes, (endpoints) => readDetails(transaction, endpoints));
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

  async keepSample([seconds, players, servers]: Sample, oldestSeconds: number): Promise<Sample[]> {
    const rows = await this.#session.transaction((transaction) => {
      const sampleMs = seconds * 1000;
      const keepExisting = transaction.driver.onConflict('sampleMs', ['sampleMs']);
      transaction.write(`INSERT INTO muster_samples (sampleMs, players, servers) VALUES ? ${keepExisting}`, [
        [sampleMs, 0, 0],
      ]);
      for (const [column, total] of Object.entries({players, servers})) {
        transaction.write(
          `UPDATE muster_samples SET ${column} = ? WHERE sampleMs = ? AND ${column} < ?`,
          total,
          sampleMs,
          total,
        );
      }
      transaction.write('DELETE FROM muster_samples WHERE sampleMs < ?', oldestSeconds * 1000);
      return transaction.read<{sampleMs: number; players: number; servers: number}>(
        'SELECT sampleMs, players, servers FROM muster_samples ORDER BY sampleMs',
      );
    });
    return rows.map((row) => [row.sampleMs / 1000, row.players, row.servers]);
  }
}

async function readDetails(transaction: Transaction, endpoints: string[]): Promise<Map<string, string>> {
  const sql = 'SELECT endpoint, body FROM muster_details WHERE endpoint IN (?)';
  const rows = await transaction.read<{endpoint: string; body: string}>(sql, endpoints);
  return new Map(rows.map(({endpoint, body}) => [endpoint, body]));
}
