import {MusterError} from '../common/errors.ts';
import {isObject} from '../common/is-object.ts';
import type {NamesOf} from '../common/option-names.ts';

/** Someone in the game. Only these members are ever published, so a game may pass its own objects. */
export interface StatusPlayer {
  name: string;
  score?: number;
  /** When the player connected, as from `Date.now()`. */
  joinedAtMs?: number;
  pingMs?: number;
  bot?: boolean;
  /** A number for this connection. It is public, so never an account's ID. */
  userId?: number;
  /** How far the player is with joining, in the game's own words. Default: `spawned`. */
  state?: string;
}

type RuleValue = string | number | boolean;

/** What only queries carry. */
export interface QueryFacts {
  /** Also gives `Players` and `Bots`, unless the game states them. */
  playerList?: readonly StatusPlayer[];
  /** Clients that are connected and not yet in the game. */
  connecting?: number;
  /** The part of `MaxPlayers` that is held back. */
  reservedSlots?: number;
  /** Settings by name. A protected one never leaves the process. */
  rules?: Record<string, RuleValue | {value: RuleValue; protected: boolean}>;
  /** By the team's ID. */
  teams?: Record<string, {players: number}>;
  rotation?: {current: string; games: string[]; next?: string; changing?: boolean};
  /** Any JSON: DQP's `game` section. */
  gameState?: Record<string, unknown>;
  /** Figures that change all the time, such as `fps` or a round's clock. They never move DQP's revision. */
  perf?: Record<string, number>;
  /** SQP's unnamed figures: at most 25. */
  metrics?: readonly number[];
  /** Added to DQP's `build` section. */
  build?: Record<string, RuleValue>;
  /** The operator's label for this server: DQP's `server_id`. */
  serverLabel?: string;
  /** A fingerprint of the join handshake. A client that has another one cannot join. */
  signon?: string;
  /** How players connect, such as `enet` or `websocket`. */
  transport?: string;
  /** How many connections the server has had since it started. */
  sessionsSeen?: number;
  /** Added to DQP's `info` section, such as `web_clients`. */
  dqpInfo?: Record<string, unknown>;
  /** The game's full title, where `Game` is a short ID. */
  gameTitle?: string;
  tickRate?: number;
  /** Default: `running`. */
  state?: 'idle' | 'booting' | 'running' | 'hibernating' | 'shutting_down' | 'stopped';
  /** False when a player hosts. Default: true. */
  dedicated?: boolean;
  /** Whether an anti-cheat runs. */
  secure?: boolean;
  /** What only A2S carries. */
  steam?: {
    appId?: number;
    serverId?: bigint;
    /** Default: `appId`. */
    gameId?: bigint;
    spectator?: {port: number; name: string};
    /** Sent when `appId` is 2400. */
    theShip?: {mode: number; witnesses: number; durationSeconds: number};
  };
}

export function checkPlayerList(list: unknown = []): void {
  if (Array.isArray(list) && list.every((player) => isObject(player) && 'name' in player)) return;
  throw new MusterError('invalid_option', "playerList must be an array of players, such as [{name: 'Ada'}].");
}

export function countPlayers({playerList}: QueryFacts): {Players?: number; Bots?: number} {
  if (!playerList) return {};
  const Bots = playerList.filter(({bot}) => bot).length;
  return {Players: playerList.length - Bots, Bots};
}

export const QUERY_FACT_NAMES: NamesOf<QueryFacts> = {
  playerList: true,
  connecting: true,
  reservedSlots: true,
  rules: true,
  teams: true,
  rotation: true,
  gameState: true,
  perf: true,
  metrics: true,
  build: true,
  serverLabel: true,
  signon: true,
  transport: true,
  sessionsSeen: true,
  dqpInfo: true,
  gameTitle: true,
  tickRate: true,
  state: true,
  dedicated: true,
  secure: true,
  steam: true,
};
