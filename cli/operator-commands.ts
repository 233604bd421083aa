import type {Command} from 'commander';
import type {SettingsSource} from '../server/settings/load.ts';
import type {EraseOptions} from './chart.ts';
import {configOption} from './config-option.ts';
import type {InitOptions} from './operator/init.ts';
import {protocolName} from './query-commands.ts';
import type {TrackOptions} from './track.ts';

/** The commands that set a master up and look after it. */
export function addOperatorCommands(program: Command): void {
  program.commandsGroup('Operate a master:');
  program
    .command('init')
    .description('write the settings, the nginx site and systemd units into a folder')
    .argument('<dir>', 'the folder, such as /etc/muster')
    .option(
      '--user <name>',
      'the user that the services run as (default: as in the existing units, or muster)',
    )
    .option('--force', 'replace the nginx site and the units; settings, keys and bans are always kept')
    .action(async (home: string, options: InitOptions) => (await import('./init.ts')).init(home, options));

  subcommand(program, 'doctor', 'check a master, and say what to do about each fault')
    .option('--json', 'print JSON')
    .action(async (options: SettingsSource) => (await import('./doctor.ts')).doctor(options));

  subcommand(program, 'migrate', "bring the database's tables up to date after an upgrade")
    .option('--user <name>', 'a database account that may change tables; its password is read from MYSQL_PWD')
    .option('--socket <path>', "connect through the database server's Unix socket")
    .action(async (options: SettingsSource) => (await import('./migrate.ts')).migrate(options));

  subcommand(
    program,
    'new-epoch',
    'make clients fetch the whole list again, after a backup was restored',
  ).action(async (options: SettingsSource) => (await import('./new-epoch.ts')).startNewEpoch(options));

  const chart = program.command('chart').description("correct the web page's chart");
  subcommand(chart, 'erase', 'erase a span of the chart')
    .requiredOption('--from <time>', 'where the span starts: 3h or 2d ago, 2030-03-01 or 2030-03-01T12:00Z')
    .option('--to <time>', 'where it ends (default: now)')
    .action(async (options: EraseOptions) => (await import('./chart.ts')).eraseChart(options));

  addKeyCommands(program.command('key').description('manage the keys that make servers official'));
  addBanCommands(program.command('ban').description('manage the bans'));
  addTrackCommands(program.command('track').description('list servers that never post'));
  addAdminCommands(program.command('admin').description('manage the moderators, who use /admin/'));
}

function addAdminCommands(group: Command): void {
  subcommand(group, 'add', 'add a moderator, and print their token')
    .argument('<name>', 'the name that the audit log shows')
    .action(async (name: string, options: SettingsSource) =>
      (await import('./admin.ts')).addAdmin(name, options),
    );
  subcommand(group, 'remove', "make a moderator's token invalid at once")
    .argument('<name>', 'as `muster admin list` shows it')
    .action(async (name: string, options: SettingsSource) =>
      (await import('./admin.ts')).removeAdmin(name, options),
    );
  subcommand(group, 'list', 'list the moderators')
    .option('--json', 'print JSON')
    .action(async (options: SettingsSource) => (await import('./admin.ts')).listAdmins(options));
}

function addKeyCommands(group: Command): void {
  subcommand(group, 'add', 'add a key to whitelist.json')
    .argument('[key]', 'the key, or - to read it from standard input (default: make one and print it)')
    .option('--label <text>', 'whose key it is; for a key that exists, this replaces its label')
    .action(async (key: string | undefined, options: SettingsSource) =>
      (await import('./key.ts')).addKey(key, options),
    );
  subcommand(group, 'remove', 'remove a key, so that its servers are no longer official')
    .argument('<key>', 'the key, its fingerprint, or - to read it from standard input')
    .action(async (key: string, options: SettingsSource) =>
      (await import('./key.ts')).removeKey(key, options),
    );
  subcommand(group, 'list', 'list the keys')
    .option('--reveal', 'print whole keys')
    .option('--json', 'print JSON')
    .action(async (options: SettingsSource) => (await import('./key.ts')).listKeys(options));
}

// A server ID may start with a dash, and would then be taken for an unknown option.
function addBanCommands(group: Command): void {
  subcommand(group, 'add', 'take servers off the list, and refuse their heartbeats')
    .argument(
      '<target>',
      'an address, a CIDR range, an address with a port, a server ID, name:PATTERN or host:PATTERN',
    )
    .option('--reason <text>', 'what the banned server is told')
    .option('--until <time>', 'when the ban ends: 12h, 7d, 2030-03-01 or 2030-03-01T12:00Z (default: never)')
    .option('--force', 'allow a range of /0, which bans everyone, or a target that looks like a mistake')
    .allowUnknownOption()
    .action(async (target: string, options: SettingsSource) =>
      (await import('./ban.ts')).addBan(target, options),
    );
  subcommand(group, 'remove', 'lift a ban')
    .argument('<target>', 'as `muster ban list` shows it')
    .allowUnknownOption()
    .action(async (target: string, options: SettingsSource) =>
      (await import('./ban.ts')).removeBan(target, options),
    );
  subcommand(group, 'list', 'list the bans')
    .option('--json', 'print JSON')
    .action(async (options: SettingsSource) => (await import('./ban.ts')).listBans(options));
}

function addTrackCommands(group: Command): void {
  subcommand(group, 'add', 'list a server, and have the checker keep its whole status current')
    .argument('<host:port>', 'its address or host name, and its query port')
    .option(
      '--protocol <name>',
      'how to ask it, as for `muster query` (default: the best that answers)',
      protocolName,
    )
    .option('--game <name>', 'its Game (default: what it answers)')
    .action(async (target: string, options: TrackOptions) =>
      (await import('./track.ts')).track(target, options),
    );
  subcommand(group, 'remove', 'take a tracked server off the list')
    .argument('<host:port>', 'as `muster track list` shows it')
    .action(async (target: string, options: SettingsSource) =>
      (await import('./track.ts')).untrack(target, options),
    );
  subcommand(group, 'list', 'list the tracked servers')
    .option('--json', 'print JSON')
    .action(async (options: SettingsSource) => (await import('./track.ts')).listTracked(options));
}

function subcommand(parent: Command, name: string, description: string): Command {
  return parent.command(name).description(description).addOption(configOption());
}
