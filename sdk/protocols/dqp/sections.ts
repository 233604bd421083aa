import type {SectionName} from '../../../protocol/dqp/body.ts';
import type {PublicStatus} from '../../host/public-status.ts';

export type Sections = Partial<Record<SectionName, unknown>>;

interface Counters {
  uptimeSeconds: number;
  queriesAnswered: number;
}

const OS =
  process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'macos' : process.platform;

export function toSections(publicStatus: PublicStatus, counters: Counters): Sections {
  const {facts, statistics} = publicStatus;
  const {Players = 0, connecting = 0} = facts;
  const uptime = counters.uptimeSeconds;
  return {
    info: toInfo(publicStatus, uptime),
    players: publicStatus.playerDetail === 'none' ? undefined : toPlayers(publicStatus),
    rules: publicStatus.rules,
    game: facts.gameState ?? {},
    teams: facts.teams ?? {},
    rotation: facts.rotation ?? {},
    perf: {tickrate: facts.tickRate ?? 0, uptime, sessions: Players + connecting, ...facts.perf},
    build: {os: OS, arch: process.arch, query: 1, ...facts.build},
    stats: statistics
      ? {
          server: {
            uptime,
            sessions_seen: facts.sessionsSeen ?? 0,
            queries_answered: counters.queriesAnswered,
            players_now: Players,
          },
          game: statistics.game,
          schema: statistics.schema,
        }
      : {},
    player_stats: statistics?.rows ?? [],
  };
}

/** The sections without all that changes by itself: only a change in these is a new revision. */
export function toStableSections(publicStatus: PublicStatus, volatileKeys: readonly string[]): Sections {
  const gameState = Object.entries(publicStatus.facts.gameState ?? {}).filter(
    ([key]) => !volatileKeys.includes(key),
  );
  const stable = {
    ...publicStatus,
    facts: {
      ...publicStatus.facts,
      perf: undefined,
      sessionsSeen: 0,
      gameState: Object.fromEntries(gameState),
    },
    players: publicStatus.players.map((player) => ({...player, durationSeconds: 0, pingMs: 0})),
  };
  return toSections(stable, {uptimeSeconds: 0, queriesAnswered: 0});
}

function toInfo({facts, dqpPort}: PublicStatus, uptime: number): Record<string, unknown> {
  const {Game = '', Version = ''} = facts;
  return {
    protocol: 1,
    server_id: facts.serverLabel ?? '',
    signon: facts.signon,
    transport: facts.transport ?? '',
    name: facts.Name ?? '',
    map: facts.Map ?? '',
    app: Game,
    folder: Game,
    game_id: Game,
    game: facts.gameTitle ?? Game,
    version: Version,
    game_version: Version,
    players: facts.Players ?? 0,
    bots: facts.Bots ?? 0,
    connecting: facts.connecting ?? 0,
    max_players: facts.MaxPlayers ?? 0,
    reserved_slots: facts.reservedSlots ?? 0,
    visibility: facts.HasPassword ? 'password' : 'public',
    server_type: facts.dedicated === false ? 'listen' : 'dedicated',
    os: OS,
    secure: facts.secure ?? false,
    tags: facts.Tags ?? [],
    port: facts.Port ?? 0,
    tickrate: facts.tickRate ?? 0,
    uptime,
    state: facts.state ?? 'running',
    query: dqpPort && {
      protocol: 'DQP1',
      version: 1,
      port: dqpPort,
      websocket_port: facts.QueryWebSocketPort ?? 0,
    },
    // DQP has no place for the rest of a heartbeat. Other clients skip what they do not know.
    mode: facts.Mode,
    region: facts.Region,
    description: facts.Description,
    players_last_round: facts.PlayersLastRound,
    custom: facts.Custom,
    ...facts.dqpInfo,
  };
}

function toPlayers({players, playerDetail}: PublicStatus): object[] {
  return players.map(({name, score, durationSeconds, pingMs = -1, bot, userId, state = 'spawned'}) => ({
    name,
    score,
    duration: durationSeconds,
    ...(playerDetail === 'full' && {ping: Math.round(pingMs), bot, userid: userId, state}),
  }));
}
