import {type Command, Option} from 'commander';
import {type RoleName, ROLES} from '../server/roles/role.ts';
import type {SettingsSource} from '../server/settings/load.ts';
import {configOption} from './config-option.ts';

const ROLE_SUMMARIES: Record<RoleName, string> = {
  api: 'run only the API, which takes heartbeats',
  publisher: 'run only the publisher, which writes list.json',
  checker: 'run only the checker, which asks each server whether it is up',
};

function localOption(): Option {
  return new Option('--local', 'list private and loopback addresses too, unless the settings say otherwise');
}

/** The commands that run a master. */
export function addMasterCommands(program: Command): void {
  program.commandsGroup('Run a master:');
  program
    .command('serve')
    .description('run the API, the publisher and the checker')
    .addOption(configOption())
    .addOption(localOption())
    .action(async (options: SettingsSource) => (await import('./serve.ts')).serve(options));

  for (const role of ROLES) {
    program
      .command(role)
      .description(ROLE_SUMMARIES[role])
      .addOption(configOption())
      .addOption(localOption())
      .addOption(new Option('--supervised').hideHelp())
      .action(async (options: SettingsSource) => (await import('./role.ts')).runRole(role, options));
  }

  program
    .command('nginx')
    .description('print the nginx site for the current settings')
    .addOption(configOption())
    .option('--listen <addr:port>', 'where nginx listens, in place of [NGINX] listen')
    .action(async (options: SettingsSource) => (await import('./nginx.ts')).printSite(options));
}
