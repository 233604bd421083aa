import type {Session} from '../database/session.ts';
import type {Server} from '../model/server.ts';
import {Follower} from './follower.ts';
import {decode, type Row, selectServers} from './rows.ts';

export interface ServerSink {
  /** Tells the sink to forget what it knows, because every server follows. */
  restart(): void;
  /** `server` is undefined if it is gone. */
  take(endpoint: string, server: Server | undefined): void;
}

/** Tells a checker of the servers that came or went, or whose check changed. */
export class ServerFeed {
  readonly #follower: Follower;

  constructor(session: Session) {
    this.#follower = new Follower(session, 'endpoint');
  }

  async read(sink: ServerSink): Promise<void> {
    await this.#follower.read({
      restart: () => sink.restart(),
      async take(transaction, touches) {
        const endpoints = touches.map(([endpoint]) => endpoint);
        const rows = await transaction.read<Row>(selectServers('endpoint IN (?)'), endpoints);
        const servers = new Map(rows.map((row) => [row.endpoint, decode(row)]));
        for (const endpoint of endpoints) sink.take(endpoint, servers.get(endpoint));
      },
    });
  }
}
