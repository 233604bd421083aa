declare module 'gamedig' {
  export interface GameDigPlayer {
    name: unknown;
    raw: Record<string, unknown>;
  }

  /** Many of gamedig's protocols pass on what a server sent, so any member may have any type. */
  export interface GameDigResult {
    name: unknown;
    map: unknown;
    version: unknown;
    password: unknown;
    numplayers: unknown;
    maxplayers: unknown;
    players: GameDigPlayer[];
    bots: GameDigPlayer[];
    connect: unknown;
    queryPort: number;
    ping: number;
  }

  export const games: Record<string, unknown>;
  export const protocols: Record<string, unknown>;

  export class GameDig {
    query(options: {
      type: string;
      host: string;
      address: string;
      port: number;
      socketTimeout: number;
      maxRetries: number;
    }): Promise<GameDigResult>;
  }
}
