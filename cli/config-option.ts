import {Option} from 'commander';

export function configOption(): Option {
  return new Option('--config <file>', 'the settings file (default: ./config.ini, if there is one)');
}
