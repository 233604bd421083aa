import {messageOf} from '../../../common/errors.ts';
import {localEndpoint} from '../../../server/listen.ts';
import type {RoleName} from '../../../server/roles/role.ts';
import type {Settings} from '../../../server/settings/definitions.ts';
import type {DatabaseFacts} from './database.ts';
import {failed, type Finding, ok, warning} from './finding.ts';
import {askHealth} from './health.ts';

export async function checkRoles(settings: Settings, facts: DatabaseFacts | undefined): Promise<Finding[]> {
  return [
    await checkApi(`http://${localEndpoint(settings.server.port)}`),
    checkPresence('publisher', facts?.publishers),
    checkCheckers(facts?.checkers),
  ];
}

async function checkApi(url: string): Promise<Finding> {
  try {
    const {status, database, publisher, checker, servers} = (await askHealth(url)).report;
    if (!database.alive)
      return failed('api', `${url} cannot use its database`, `Repair the database. ${logHint('api')}`);
    // While every role is well, only a broken whitelist or ban file makes the status `degraded`.
    if (status !== 'ok' && publisher.alive && checker.alive && !checker.cutOff) {
      const remedy = `Repair the file, or give it to the API's user. ${logHint('api')}`;
      return failed('api', `${url} cannot read whitelist.json or bans.json`, remedy);
    }
    return ok('api', `${url} takes heartbeats; servers listed: ${servers?.total}`);
  } catch (error) {
    return failed('api', `${url}/health: ${messageOf(error)}`, startHint('api'));
  }
}

function checkCheckers(checkers: DatabaseFacts['checkers'] | undefined): Finding {
  if (!checkers?.cutOff.length) return checkPresence('checker', checkers?.alive);
  const {alive, able, cutOff} = checkers;
  const names = alive.filter((name) => cutOff.some((family) => !able[family].includes(name)));
  return failed(
    'checker',
    `${names.join(', ')} seems to be cut off from ${cutOff.join(' and ')}: most servers fell silent together`,
    `Check that machine's network, and that its firewall lets UDP out and the replies in. ${logHint('checker')}`,
  );
}

function checkPresence(role: RoleName, alive: string[] | undefined): Finding {
  if (!alive)
    return warning(role, 'not checked, since it reports through the database', 'Repair the database first.');
  if (alive.length === 0) return failed(role, `no ${role} is at work`, startHint(role));
  return ok(role, `at work: ${alive.join(', ')}`);
}

function startHint(role: RoleName): string {
  return `Start it: systemctl start muster-${role}, or muster serve. ${logHint(role)}`;
}

function logHint(role: RoleName): string {
  return `Its log tells more: journalctl -u muster-${role}`;
}
