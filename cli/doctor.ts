import {harmless} from '../protocol/text.ts';
import type {SettingsSource} from '../server/settings/load.ts';
import {examine} from './operator/doctor/examine.ts';
import type {Finding} from './operator/doctor/finding.ts';
import {printJson} from './print-json.ts';

const LABELS: Record<Finding['status'], string> = {ok: 'ok', warning: 'warning', failed: 'FAILED'};

/** Exits with 1 if a check failed. */
export async function doctor({json, ...source}: SettingsSource & {json?: boolean}): Promise<void> {
  const findings = await examine(source);
  if (findings.some(({status}) => status === 'failed')) process.exitCode = 1;
  if (json) return printJson(findings);
  for (const {status, check, message, remedy} of findings) {
    const head = LABELS[status].padEnd(9) + check.padEnd(16);
    console.log(head + harmless(message));
    if (remedy) console.log(' '.repeat(head.length) + harmless(remedy));
  }
}
