import type {Logger} from 'pino';
import type {CheckStatus} from '../../protocol/list.ts';
import type {AccessFiles} from '../access/access-files.ts';
import type {Family} from '../checker/cut-off.ts';
import {failureLog} from '../log.ts';
import {findCheckers} from '../registry/checkers.ts';
import type {Registry} from '../registry/registry.ts';

/** A survey is reused for this many times its own duration, which bounds what a flood of requests costs. */
const REUSE_FACTOR = 10;

interface Survey {
  /** Absent while the database is down. */
  servers?: Record<CheckStatus | 'total', number>;
  database: {alive: boolean};
  publisher: {alive: boolean};
  /** `cutOff` names the IP families that a checker cannot reach, if there are any. */
  checker: {alive: boolean; cutOff?: Family[]};
}

/** The body of `GET /health`. */
export interface HealthReport extends Survey {
  status: 'ok' | 'degraded';
  uptimeSeconds: number;
  whitelist: {keys: number; loadedAt: string};
  /** The address that a heartbeat in place of this request would list. */
  clientAddress: string;
}

export class Health {
  readonly #registry: Registry;
  readonly #files: AccessFiles;
  readonly #canWrite: () => boolean;
  readonly #logFailure: (error: unknown) => void;
  #survey: Promise<Survey> | undefined;
  #reuseUntilMs = 0;

  constructor(registry: Registry, files: AccessFiles, canWrite: () => boolean, log: Logger) {
    this.#registry = registry;
    this.#files = files;
    this.#canWrite = canWrite;
    this.#logFailure = failureLog(log, 'health');
  }

  async report(clientAddress: string): Promise<HealthReport> {
    const survey = await this.survey();
    const {whitelist, problems} = this.#files;
    const isWell =
      survey.database.alive &&
      survey.publisher.alive &&
      survey.checker.alive &&
      !survey.checker.cutOff &&
      problems.size === 0;
    return {
      status: isWell ? 'ok' : 'degraded',
      uptimeSeconds: Math.floor(process.uptime()),
      ...survey,
      whitelist: {keys: whitelist.size, loadedAt: whitelist.loadedAt.toISOString()},
      clientAddress,
    };
  }

  async survey(): Promise<Survey> {
    if (!this.#canWrite() || this.#registry.rejectsPosts) return withoutDatabase();
    if (!this.#survey || performance.now() > this.#reuseUntilMs) this.#survey = this.#askDatabase();
    return this.#survey;
  }

  async #askDatabase(): Promise<Survey> {
    const startedMs = performance.now();
    this.#reuseUntilMs = Infinity;
    try {
      const {members} = this.#registry;
      const {alive, cutOff} = await findCheckers(members);
      const counts = await this.#registry.countByStatus();
      return {
        servers: {total: counts.online + counts.pending + counts.offline, ...counts},
        database: {alive: true},
        publisher: {alive: (await members.alive('publisher')).length > 0},
        checker: {alive: alive.length > 0, ...(cutOff.length > 0 && {cutOff})},
      };
    } catch (error) {
      this.#logFailure(error);
      return withoutDatabase();
    } finally {
      this.#reuseUntilMs = performance.now() + Math.min(1000, (performance.now() - startedMs) * REUSE_FACTOR);
    }
  }
}

function withoutDatabase(): Survey {
  return {database: {alive: false}, publisher: {alive: false}, checker: {alive: false}};
}
