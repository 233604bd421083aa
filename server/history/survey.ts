import {setImmediate as yieldToRequests} from 'node:timers/promises';
import type {Transaction} from '../database/session.ts';
import {entryOf, shownServers} from '../model/entry.ts';
import {isPublished} from '../model/server.ts';
import {decode, type Row, SELECT_BY_ID} from '../registry/rows.ts';
import type {Gone, Observation, Slot, Survey} from './sample.ts';

const IDS_PER_PAGE = 500;

/** Reads what a sample needs. It scans three tables, so it belongs in a snapshot and not under the lock. */
export async function readSurvey(transaction: Transaction): Promise<Omit<Survey, 'startMs' | 'checked'>> {
  const [servers, departures, slots] = await transaction.readAll<[{id: string}[], Gone[], Slot[]]>(
    ['SELECT DISTINCT id FROM muster_servers'],
    ['SELECT id, endpoint, goneMs, reason FROM muster_departures'],
    ['SELECT id, slot, sinceMs, arrivedMs, listedMs FROM muster_slots'],
  );
  const listed = new Map<string, Observation>();
  for (let start = 0; start < servers.length; start += IDS_PER_PAGE) {
    const ids = servers.slice(start, start + IDS_PER_PAGE).map(({id}) => id);
    const page = (await transaction.read<Row>(SELECT_BY_ID, ids)).map(decode).filter(isPublished);
    for (const [id, sameId] of Map.groupBy(page, (server) => server.id)) {
      const [best] = shownServers(sameId);
      if (!best) continue;
      listed.set(id, {
        endpoint: best.endpoint,
        status: best.check.status,
        players: entryOf(best).Players ?? 0,
        needsHeartbeats: best.keptByAnswersMs === 0 && best.lifetime !== 'tracked',
      });
    }
    await yieldToRequests();
  }
  return {listed, departures: new Map(departures.map((one) => [one.id, one])), slots};
}
