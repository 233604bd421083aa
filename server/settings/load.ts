import {dirname, resolve} from 'node:path';
import {quote} from '../../protocol/text.ts';
import {readMysqlUrl} from '../database/mysql-url.ts';
import {badFile, readTextFile} from '../text-file.ts';
import {badSetting} from './bad-setting.ts';
import type {GameSection, Settings} from './definitions.ts';
import {checkGames, completeGame} from './games.ts';
import {KNOWN, type Known, knownOfGame} from './known.ts';
import {addEnvironment, fromFile, type Written} from './written.ts';

export const SETTINGS_FILE = 'config.ini';

export interface SettingsSource {
  /** Default: `config.ini`, which need not exist. */
  config?: string;
  /** Changes the default of `allowPrivateIPs` to true. */
  local?: boolean;
  env?: NodeJS.ProcessEnv;
}

/** Where the settings file is, or would be. The master's other files lie beside it. */
export function settingsPath({config}: SettingsSource): string {
  const path = resolve(config ?? SETTINGS_FILE);
  if (config !== undefined && readTextFile(path) === undefined) throw badFile(path, 'there is no such file');
  return path;
}

/** The environment wins over the file, and the file over the defaults. Throws one line that names the cause. */
export function loadSettings({config, local = false, env = process.env}: SettingsSource): Settings {
  const path = settingsPath({config});
  const written = fromFile(readTextFile(path) ?? '', path);
  addEnvironment(written, env);
  const label = '[SERVER] allowPrivateIPs';
  if (local && !written.values.has(label)) written.values.set(label, {text: 'true', where: '--local'});

  const sections = [...Map.groupBy(KNOWN, ({section}) => section.toLowerCase())].map(
    ([section, keys]) => [section, readSection(keys, written)] as const,
  );
  const settings = {...Object.fromEntries(sections), home: dirname(path)} as Settings;
  settings.games = [...written.games].map((name) =>
    completeGame(name, readSection(knownOfGame(name), written) as GameSection, settings.web),
  );
  resolvePaths(settings);
  checkCombinations(settings);
  checkGames(settings);
  return settings;
}

function readSection(keys: Known[], written: Written): object {
  return Object.fromEntries(keys.map((known) => [known.key, readValue(known, written)]));
}

function readValue(known: Known, written: Written): unknown {
  const {text, where} = written.values.get(known.label) ?? {text: known.default, where: 'default'};
  const value = known.kind.read(text);
  if (value !== undefined) return value;
  if (text === '')
    throw badSetting(`${where}: ${known.label} is empty; remove it for the default, ${known.default}`);
  // A URL with a password may have been put under the wrong key.
  const found = known.kind.isSecret || /:.*@/.test(text.slice(0, 4096)) ? '' : `, not ${quote(text)}`;
  throw badSetting(`${where}: ${known.label} must be ${known.kind.expected}${found}`);
}

function resolvePaths({home, server, publisher, nginx}: Settings): void {
  publisher.directory = resolve(home, publisher.directory);
  server.geoipFile &&= resolve(home, server.geoipFile);
  nginx.certificate &&= resolve(home, nginx.certificate);
  nginx.certificateKey &&= resolve(home, nginx.certificateKey);
  nginx.cacheDirectory &&= resolve(home, nginx.cacheDirectory);
}

function checkCombinations({home, server, database, masters, nginx}: Settings): void {
  // This throws if the URL's parameters are unknown or contradict each other.
  if (database.url) readMysqlUrl(database.url, home);
  if (masters.primary && !(masters.key && server.publicUrl)) {
    throw badSetting('[MASTERS] primary also needs [MASTERS] key and [SERVER] publicUrl');
  }
  if (masters.primary && masters.primary === server.publicUrl) {
    throw badSetting('[MASTERS] primary names this master itself; leave it empty on the primary');
  }
  if (nginx.certificateKey && !nginx.certificate)
    throw badSetting('[NGINX] certificateKey also needs [NGINX] certificate');
}
