import {type Command, InvalidArgumentError, Option} from 'commander';
import {QUERY_PROTOCOLS, transportOf} from '../protocol/query-protocols.ts';
import type {LanFlags} from './lan.ts';
import {collect, numberBetween} from './option-values.ts';
import type {QueryFlags} from './query.ts';

const PROTOCOLS = QUERY_PROTOCOLS.filter((name) => transportOf(name) !== 'none');
const WHOLE = {whole: true};

export function protocolName(text: string): string {
  const protocol = PROTOCOLS.find((name) => name === text.toLowerCase());
  if (!protocol) throw new InvalidArgumentError(`It must be one of ${PROTOCOLS.join(', ')}.`);
  return protocol;
}

export function gamedigOption(): Option {
  return new Option(
    '--gamedig <type>',
    "ask with the gamedig library, for one of its games, such as 'valheim'",
  ).conflicts('encoding');
}

export function encodingOption(): Option {
  return new Option(
    '--encoding <name>',
    "of the server's texts, such as windows-1251 or gbk (default: utf-8)",
  );
}

/** The commands that ask game servers directly. */
export function addQueryCommands(program: Command): void {
  program.commandsGroup('Ask game servers:');
  program
    .command('query')
    .description('print the info, players and rules of one server')
    .argument('<host:port>', 'its query port')
    .option('--protocol <name>', `${PROTOCOLS.join(', ')} (default: the best that answers)`, protocolName)
    .addOption(gamedigOption().conflicts(['protocol', 'secret']))
    .addOption(encodingOption())
    .option(
      '--timeout <ms>',
      'how long to wait for each of two attempts',
      numberBetween(1, 60_000, WHOLE),
      1500,
    )
    .addOption(new Option('--secret <text>', 'accept only DQP signed with this').env('MUSTER_QUERY_SECRET'))
    .option('--json', 'print JSON, with every DQP section')
    .action(async (address: string, flags: QueryFlags) => (await import('./query.ts')).query(address, flags));

  program
    .command('lan')
    .description('find servers on this machine and its networks, with no master')
    .option(
      '--network <address/bits>',
      'search only there, such as 192.168.1.20/24; may be repeated',
      collect,
    )
    .option(
      '--sweep <count>',
      'the most addresses to ask one by one (default: 768)',
      numberBetween(0, 65_535, WHOLE),
    )
    .option(
      '--wait <ms>',
      'how long to listen after the sweep (default: 600)',
      numberBetween(0, 60_000, WHOLE),
    )
    .option('--json', 'print JSON')
    .action(async (flags: LanFlags) => (await import('./lan.ts')).lan(flags));
}
