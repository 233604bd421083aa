import {type Command, InvalidArgumentError, Option} from 'commander';
import {HEARTBEAT_FIELDS} from '../protocol/fields.ts';
import {QUERY_PROTOCOLS} from '../protocol/query-protocols.ts';
import {SORT_KEYS} from '../sdk/list/labels.ts';
import type {AnnounceOptions} from './announce.ts';
import type {DemoOptions} from './demo.ts';
import type {ListOptions} from './list.ts';
import {collect, numberBetween} from './option-values.ts';
import {encodingOption, gamedigOption} from './query-commands.ts';

/** The commands that read a master's list, or put servers on it. */
export function addListCommands(program: Command): void {
  program.commandsGroup('Use a master:');
  addList(program.command('list'));
  program
    .command('join')
    .description('print the server that has a join code')
    .argument('<code>', 'in any case, with or without its dash')
    .argument('<url...>', 'one or more masters')
    .option('--json', 'print JSON')
    .action(async (code: string, urls: string[], options: {json?: boolean}) =>
      (await import('./join.ts')).join(code, urls, options),
    );
  addAnnounce(program.command('announce'));
  program
    .command('demo')
    .description('fill a master on this machine with simulated game servers')
    .option('--master <url>', 'a master on loopback', 'http://127.0.0.1:5001')
    .option('--servers <n>', 'how many', numberBetween(1, 1000, {whole: true}), 40)
    .addOption(apiKeyOption('makes one server in six official'))
    .action(async (options: DemoOptions) => (await import('./demo.ts')).runDemo(options));
}

function apiKeyOption(effect: string): Option {
  return new Option('--api-key <key>', `a whitelisted key, which ${effect}`).env('MUSTER_API_KEY');
}

/** A key that is given several times may have any of its values. */
function collectCustom(text: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [, key, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!key || !value) throw new InvalidArgumentError('Write it as key=value, such as ranked=true.');
  return {...earlier, [key]: collect(value, Object.hasOwn(earlier, key) ? earlier[key] : [])};
}

function addList(command: Command): void {
  command
    .description("print a master's servers")
    .argument('<url...>', 'one or more masters, the preferred one first')
    .option('--json', 'print JSON')
    .option('--ping', 'ask each server for its ping and its current players')
    .addOption(new Option('--sort <key>', 'the order').choices(SORT_KEYS).default('players'))
    .option('--reverse', 'turn the order round')
    .option('--limit <n>', 'print only the first n', numberBetween(1, 1_000_000, {whole: true}))
    .option('--watch', 'keep printing the list as it changes')
    .addOption(
      new Option('--interval <seconds>', 'between refreshes; implies --watch')
        .argParser(numberBetween(0.1, 86_400))
        .default(5)
        .implies({watch: true}),
    )
    .option('--cache <folder>', 'remember the last list there, as well as learned masters')
    .optionsGroup('Filters:')
    .option('--search <words>', 'in the name, game, map, mode, region, room, tags or address');
  for (const label of ['game', 'map', 'mode', 'region'])
    command.option(`--${label} <${label}>`, `only this ${label}`);
  command
    .option('--country <country>', 'only this country, such as DE or Germany')
    .option('--game-version <version>', 'only this version; may be repeated for any of several', collect)
    .option('--custom <key=value>', 'only with this value in Custom; may be repeated', collectCustom)
    .option('--tag <tag>', 'only with this tag; may be repeated', collect)
    .option('--not-empty', 'only with players')
    .option('--not-full', 'only with a free slot')
    .option('--no-password', 'only without a password')
    .option('--not-offline', "leave out those that do not answer the master's checker")
    .option('--official', 'only official servers')
    .action(async (urls: string[], options: ListOptions) => (await import('./list.ts')).list(urls, options));
}

function addAnnounce(command: Command): void {
  const {Event} = HEARTBEAT_FIELDS;
  command
    .description('list a game server that has no code for Muster')
    .requiredOption('--master <url>', 'where to post; may be repeated', collect)
    .option('--query <host:port>', 'keep running, and relay the status of the server that answers there')
    .addOption(gamedigOption())
    .addOption(encodingOption())
    .option('--interval <seconds>', 'between queries of --query', numberBetween(0.1, 3600), 10)
    .addOption(
      new Option('--event <event>', `${Event.enum.join(', ')} (default: mapLoad)`).conflicts('query'),
    )
    .option('--address <ip>', 'the address that the game listens on, and that posts come from')
    .addOption(apiKeyOption('makes the server official'))
    .addOption(new Option('--secret <text>', 'keeps one ID across addresses').env('MUSTER_SECRET'))
    .option('--json', 'print the outcome as JSON')
    .optionsGroup('Status, which wins over what --query finds:')
    .option('--port <port>', 'where players connect')
    .option('--name <name>', "the server's name")
    .option('--protocol <name>', `how the server is asked: ${QUERY_PROTOCOLS.join(', ')}`)
    .option('--query-port <port>', 'the port at which the master asks');
  for (const label of ['game', 'map', 'mode', 'region'])
    command.option(`--${label} <${label}>`, `its ${label}`);
  command
    .option('--game-version <version>', "the game's version")
    .option('--players <n>', 'people in the game')
    .option('--max-players <n>', 'slots')
    .option('--bots <n>', 'bots in the game')
    .option('--has-password', 'joining needs a password')
    .option('--description <text>', 'BB-Code')
    .option('--tag <tag>', 'may be repeated', collect)
    .option('--hostname <name>', 'the DNS name that players connect to')
    .option('--join-url <url>', 'how to join, where an address is not enough')
    .option('--hide-address', 'publish no address or port; needs --join-url')
    .option('--room <room>', 'tells apart the matches that share a port')
    .option('--unlisted', 'stay out of the list, and print a join code')
    .option('--status <file>', 'a JSON object with any heartbeat fields, such as Custom and Details')
    .action(async (options: AnnounceOptions) => (await import('./announce.ts')).announce(options));
}
