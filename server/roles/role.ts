import type {Logger} from 'pino';
import type {Registry as Metrics} from 'prom-client';
import type {Registry} from '../registry/registry.ts';
import type {Repeated} from '../repeat.ts';
import type {Settings} from '../settings/definitions.ts';

export const ROLES = ['api', 'publisher', 'checker'] as const;
export type RoleName = (typeof ROLES)[number];

/**
 * The options of Node.js that each role is started with. Left alone, V8 lets garbage grow to several times the live
 * data, and these options save about a third of a master's memory. The API keeps V8's larger young generation,
 * since its posts would outlive a small one while they wait for their commit.
 */
export function nodeOptionsOf(role: RoleName): string[] {
  return ['--heap-growing-percent=20', ...(role === 'api' ? [] : ['--max-semi-space-size=4'])];
}

/** What every role is given. */
export interface RoleContext {
  /** Tells this process from others of its role. */
  name: string;
  settings: Settings;
  log: Logger;
  metrics: Metrics;
  registry: Registry;
  /** Runs `work` until the role stops, resting for the milliseconds that it gives. */
  repeat: (task: string, work: () => Promise<number> | number, retryMs?: number) => Repeated;
  /** Registers a clean-up action. The one that was registered last runs first. */
  onStop: (action: () => Promise<void> | void) => void;
}

/** Resolves when the role is at work. The API gives its URL. */
export type RoleStarter = (context: RoleContext) => Promise<string | undefined>;

/** What a role tells `muster serve`. */
export type RoleMessage = {ready: true; url: string | undefined} | {ready: false; problem: string};
