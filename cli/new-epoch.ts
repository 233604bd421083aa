import {newEpoch} from '../server/registry/state.ts';
import type {SettingsSource} from '../server/settings/load.ts';
import {withDatabase} from './operator/database.ts';

export async function startNewEpoch(source: SettingsSource): Promise<void> {
  const epoch = newEpoch();
  await withDatabase(source, (session) =>
    session.transaction((transaction) =>
      transaction.write('UPDATE muster_state SET epoch = ? WHERE one = 1', epoch),
    ),
  );
  console.log(`The Epoch is now ${epoch}, so every client fetches the whole list again.`);
}
