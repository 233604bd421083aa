#!/usr/bin/env node
import {readFileSync} from 'node:fs';
import {Command} from 'commander';
import {MusterError} from '../common/errors.ts';
import {packageFile} from '../server/package-files.ts';
import {addListCommands} from './list-commands.ts';
import {addMasterCommands} from './master-commands.ts';
import {addOperatorCommands} from './operator-commands.ts';
import {addQueryCommands} from './query-commands.ts';

const {version} = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as {version: string};

// Each command imports its code when it runs, so that `muster list`, for one, does not load the whole server.
const program = new Command('muster')
  .description('A masterserver for multiplayer games')
  .version(version)
  // Otherwise a server ID that starts with -V would print the version instead of being banned.
  .enablePositionalOptions()
  .showSuggestionAfterError();

addMasterCommands(program);
addListCommands(program);
addQueryCommands(program);
addOperatorCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof MusterError)) throw error;
  console.error(`muster: ${error.message}`);
  process.exit(1);
}
