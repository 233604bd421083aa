import {ExpiringSet} from '../../common/expiring-set.ts';
import type {Session} from '../database/session.ts';
import type {Whitelist} from './whitelist.ts';

const PRECISION_MS = 60_000;

/** Gives a function that stores when each key was last posted. It writes a key at most once a minute. */
export function keyUseRecorder(access: {whitelist: Whitelist}, session: Session): () => Promise<void> {
  const recorded = new ExpiringSet(PRECISION_MS);
  const {nowMs} = session.driver;
  const upsert = `INSERT INTO muster_key_uses (keyHash, usedMs) VALUES (?, ${nowMs}) ${session.driver.onConflict('keyHash', ['usedMs'])}`;
  return async () => {
    for (const keyHash of access.whitelist.takeUsedHashes()) {
      if (recorded.has(keyHash)) continue;
      await session.query(upsert, keyHash);
      recorded.add(keyHash);
    }
  };
}

/** By a key's hash, the time of its last use in Unix milliseconds. */
export async function readKeyUses(session: Session): Promise<Map<string, number>> {
  const rows = await session.query<{keyHash: string; usedMs: number}>(
    'SELECT keyHash, usedMs FROM muster_key_uses',
  );
  return new Map(rows.map(({keyHash, usedMs}) => [keyHash, usedMs]));
}
