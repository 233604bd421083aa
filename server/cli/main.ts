#!/usr/bin/env node
import {Command} from 'commander';
import {MusterError} from '../../protocol/errors.ts';

// Each command imports its code only when it runs, which keeps every start quick.
const program = new Command('muster')
  .description('A masterserver for multiplayer games')
  .showSuggestionAfterError();

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof MusterError)) throw error;
  console.error(`muster: ${error.message}`);
  process.exit(1);
}
