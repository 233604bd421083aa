import {Counter} from 'prom-client';
import {codeOf} from '../../common/errors.ts';
import {QueryClient} from '../../sdk/query/client.ts';
import {Checker} from '../checker/checker.ts';
import {FAMILIES, type Family} from '../checker/cut-off.ts';
import {probe} from '../checker/probe.ts';
import {failureLog} from '../log.ts';
import {afterCheck} from '../model/lifecycle.ts';
import {CUT_OFF_KINDS, findCheckers} from '../registry/checkers.ts';
import {keepPresence} from './presence.ts';
import type {RoleContext} from './role.ts';

const FOLLOW_INTERVAL_MS = 250;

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
    async probe(target, attempts) {
      const result = await probe(client, target, sqpTimeoutMilliseconds / attempts, attempts);
      checks.inc({result: result.kind});
      // Stopping the checker ends the checks that are under way, which is no failure.
      if (result.kind === 'inconclusive' && codeOf(result.error) !== 'closed') logFailure(result.error);
      return result;
    },
  });

  const reportCutOff = cutOffReporter(context);
  await keepPresence(context, 'checker', async (report) => {
    await report();
    await reportCutOff(checker.findCutOff());
    checker.shareWith((await findCheckers(registry.members)).able);
  });
  const feed = registry.serverFeed();
  repeat('following', async () => {
    await checker.save((results) =>
      registry.change(results, (server, now, {check}) => afterCheck(server, check, now)),
    );
    await feed.read(checker);
    checker.caughtUp();
    return FOLLOW_INTERVAL_MS;
  });
  repeat('checking', () => checker.tick());
}

/** Gives a function that tells the other processes, and the log, which IP families this checker cannot reach. */
function cutOffReporter({name, registry, log}: RoleContext): (cutOff: Family[]) => Promise<void> {
  let reported: Family[] = [];
  return async (cutOff) => {
    for (const family of FAMILIES) {
      const [was, is] = [reported.includes(family), cutOff.includes(family)];
      if (is) await registry.members.report(CUT_OFF_KINDS[family], name);
      else if (was) await registry.members.leave(CUT_OFF_KINDS[family], name);
      if (was && !is) log.info(`servers answer over ${family} again`);
      if (is && !was) {
        const reason =
          'servers on unrelated networks fell silent together, so their statuses stay as they are';
        log.error(`this checker seems to be cut off from ${family}: ${reason}`);
      }
    }
    reported = cutOff;
  };
}
