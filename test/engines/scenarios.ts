import {startMaster} from '../helpers/master.ts';
import {shared} from '../helpers/shared.ts';
import {announcingScenarios} from './announcing.ts';
import {browsingScenarios} from './browsing.ts';
import {startDriver} from './driver.ts';
import {failingMasterScenarios} from './failing-masters.ts';

/**
 * Declares every scenario for one kit. `kit.driver()` gives the command line of its driver program, and
 * `kit.example`, if it has one, is the path of its `run-server`.
 */
export function testKit(test, kit) {
  const server = {serverTimeoutSeconds: 30, sqpCheckIntervalSeconds: 1};
  let lastPort = 20_000;
  const stage = {
    kit,
    // One at a time, because each scenario starts an engine or two.
    scenario: (title, run) => test.serial(`${kit.name}: ${title}`, run),
    sharedMaster: shared(test, (t) => startMaster(t, {server})),
    startKit: (t) => startDriver(t, kit),
    /** A game port that no other scenario has on the shared master. Nothing is ever sent to it. */
    newPort: () => ++lastPort,
  };
  announcingScenarios(stage);
  browsingScenarios(stage);
  failingMasterScenarios(stage);
}
