import {Counter} from 'prom-client';
import {QueryClient} from '../../sdk/query/client.ts';
import {Checker} from '../checker/checker.ts';
import {probe} from '../checker/probe.ts';
import {failureLog} from '../log.ts';
import {afterCheck} from '../model/lifecycle.ts';
import {keepPresence} from './presence.ts';
import type {RoleContext} from './role.ts';

const FOLLOW_INTERVAL_MS = 100;

export async function startChecker(context: RoleContext): Promise<undefined> {
  const {name, settings, registry, metrics, repeat, onStop} = context;
  const {sqpCheckIntervalSeconds, sqpTimeoutMilliseconds, sqpFailureThreshold} = settings.server;
  const checks = new Counter({
    name: 'muster_checks_total',
    help: 'Checks, by result: answered, failed, or inconclusive through trouble of our own.',
    labelNames: ['result'],
    registers: [metrics],
  });
  const logFailure = failureLog(context.log, 'probing');
  const client = new QueryClient();
  onStop(() => client.close());
  const checker = new Checker({
    name,
    intervalMs: sqpCheckIntervalSeconds * 1000,
    failureThreshold: sqpFailureThreshold,
    async probe(target) {
      const result = await probe(client, target, sqpTimeoutMilliseconds);
      checks.inc({result: result.kind});
      if (result.kind === 'inconclusive') logFailure(result.error);
      return result;
    },
  });

  await keepPresence(context, 'checker', async (report) => {
    await report();
    checker.shareWith(await registry.members.alive('checker'));
  });
  const feed = registry.serverFeed();
  repeat('following', async () => {
    await checker.save((results) =>
      registry.change(results, (server, _now, {check}) => afterCheck(server, check)),
    );
    await feed.read(checker);
    checker.caughtUp();
    return FOLLOW_INTERVAL_MS;
  });
  repeat('checking', () => checker.tick());
}
