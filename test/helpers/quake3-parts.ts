// What a Quake3Master needs in order to run with no socket and no database.
import {loadSettings} from '../../server/settings/load.ts';

/** Nexuiz shares a protocol number with a game that comes later, but that is known to send no name. */
export const quake3Settings = loadSettings({
  env: {
    MUSTER_GAME_NEXUIZ_QUAKE3: 'Nexuiz 3 68',
    MUSTER_GAME_ARENA_QUAKE3: 'Quake3Arena 68 71',
    MUSTER_GAME_ET_QUAKE3: 'et 84',
  },
});

const ENTRY = {
  IP: '127.0.0.1',
  Game: 'Arena',
  Version: '71',
  QueryProtocol: 'quake3',
  SQPStatus: 'online',
  Players: 1,
  MaxPlayers: 8,
};

/** A feed that starts over with these entries, each given by how it differs from an ordinary one. */
export function feedOf(entries) {
  const changes = entries.map((fields, id) => ({
    id,
    shown: {entry: {...ENTRY, SQPPort: fields.Port, ...fields}},
  }));
  return {
    read(sink) {
      sink.restart();
      sink.take(changes);
      return Promise.resolve();
    },
  };
}
