/** An info reply as it is on the wire. */
export interface A2sInfo {
  protocol: number;
  name: string;
  map: string;
  folder: string;
  game: string;
  /** 0 when it needs more than 16 bits: see `appIdOf`. */
  appId?: number;
  /** With the bots. */
  players: number;
  maxPlayers: number;
  bots?: number;
  /** `d` dedicated, `l` listen, `p` relay. */
  serverType: string;
  /** `l` Linux, `w` Windows, `m` or `o` macOS. */
  environment: string;
  hasPassword: boolean;
  vac: boolean;
  theShip?: {mode: number; witnesses: number; durationSeconds: number};
  version?: string;
  port?: number;
  steamId?: bigint;
  spectator?: {port: number; name: string};
  keywords?: string;
  gameId?: bigint;
  /** Only in GoldSrc's obsolete reply, like `mod`. */
  address?: string;
  mod?: GoldSrcMod;
}

export interface GoldSrcMod {
  website: string;
  download: string;
  version: number;
  sizeBytes: number;
  multiplayerOnly: boolean;
  ownDll: boolean;
}
