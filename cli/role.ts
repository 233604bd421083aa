import {hostname} from 'node:os';
import {MusterError} from '../common/errors.ts';
import type {RoleMessage, RoleName} from '../server/roles/role.ts';
import {startRole} from '../server/roles/start.ts';
import {loadSettings, type SettingsSource} from '../server/settings/load.ts';
import {stopRequested} from './stop-requested.ts';

const STOP_DEADLINE_MS = 4500;

/** `muster api`, `muster publisher` and `muster checker`. */
export async function runRole(
  role: RoleName,
  source: SettingsSource & {supervised?: boolean},
): Promise<void> {
  const {supervised = false} = source;
  const stopping = stopRequested(supervised).then(() => {
    // Exit even if the database hangs. That loses nothing, since a post is acknowledged only after its commit.
    setTimeout(() => process.exit(), STOP_DEADLINE_MS).unref();
  });
  // Under `muster serve` the name holds the parent's process ID, so a restarted checker keeps the same servers.
  const name = `${encodeURIComponent(hostname()).slice(0, 150)}:${supervised ? process.ppid : process.pid}`;
  try {
    const running = await startRole(role, loadSettings(source), name);
    if (supervised) await tellSupervisor({ready: true, url: running.url});
    else running.log.info({url: running.url}, 'started');
    await stopping;
    await running.stop();
  } catch (error) {
    if (!supervised || !(error instanceof MusterError)) throw error;
    await tellSupervisor({ready: false, problem: error.message});
    process.exit(1);
  }
  process.exit();
}

function tellSupervisor(message: RoleMessage): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}
