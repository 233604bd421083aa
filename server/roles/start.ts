import {createServer} from 'node:http';
import {collectDefaultMetrics, Histogram, Registry as Metrics} from 'prom-client';
import {chooseDriver} from '../database/choose-driver.ts';
import {listen} from '../listen.ts';
import {createLog} from '../log.ts';
import {Registry, registryOptions} from '../registry/registry.ts';
import {repeat} from '../repeat.ts';
import type {Settings} from '../settings/definitions.ts';
import type {RoleContext, RoleName, RoleStarter} from './role.ts';

const STARTERS: Record<RoleName, () => Promise<RoleStarter>> = {
  api: async () => (await import('./api.ts')).startApi,
  publisher: async () => (await import('./publisher.ts')).startPublisher,
  checker: async () => (await import('./checker.ts')).startChecker,
};

interface RunningRole {
  url: string | undefined;
  log: RoleContext['log'];
  stop(): Promise<void>;
}

/** Starts one role in this process. */
export async function startRole(role: RoleName, settings: Settings, name: string): Promise<RunningRole> {
  if (role === 'publisher') (await import('./publisher.ts')).recoverFiles(settings);
  const log = createLog(role);
  const metrics = new Metrics();
  const commitSeconds = new Histogram({
    name: 'muster_commit_seconds',
    help: 'The time to commit one group of heartbeats.',
    buckets: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3],
    registers: role === 'api' ? [metrics] : [],
  });
  const registry = await Registry.open(await chooseDriver(settings.database.url, settings.home), {
    ...registryOptions(settings),
    onCommit: (seconds) => commitSeconds.observe(seconds),
  });

  const stoppers: (() => Promise<void> | void)[] = [() => registry.close()];
  const context: RoleContext = {
    name,
    settings,
    log,
    metrics,
    registry,
    onStop: (action) => stoppers.unshift(action),
    repeat(task, work, retryMs) {
      const repeated = repeat(task, log, work, retryMs);
      context.onStop(() => repeated.stop());
      return repeated;
    },
  };
  await serveMetrics(role, context);
  const url = await (await STARTERS[role]())(context);
  return {
    url,
    log,
    async stop() {
      for (const action of stoppers) await action();
    },
  };
}

/** Metrics have a port of their own, so that no route to the API exposes them. */
async function serveMetrics(role: RoleName, {settings, metrics, onStop}: RoleContext): Promise<void> {
  const address = settings.metrics[role];
  if (address === null) return;
  collectDefaultMetrics({register: metrics, eventLoopMonitoringPrecision: 100});
  const server = createServer((_request, response) => {
    metrics.metrics().then(
      (text) => response.writeHead(200, {'Content-Type': metrics.contentType}).end(text),
      () => response.writeHead(503).end(),
    );
  });
  await listen(server, address, `[METRICS] ${role}`);
  onStop(() => server.close().closeAllConnections());
}
