import {dirname, resolve} from 'node:path';
import {distance} from 'fastest-levenshtein';
import {MusterError} from '../../common/errors.ts';
import {nearestName} from '../../common/nearest-name.ts';
import {quote} from '../../protocol/text.ts';
import {readMysqlUrl} from '../database/mysql-url.ts';
import {badFile, readTextFile} from '../text-file.ts';
import {DEFINITIONS, type Settings} from './definitions.ts';
import {parseIni} from './ini.ts';
import {KNOWN, type Known} from './known.ts';

export const SETTINGS_FILE = 'config.ini';

export interface SettingsSource {
  /** Default: `config.ini`, which need not exist. */
  config?: string;
  /** Changes the default of `allowPrivateIPs` to true. */
  local?: boolean;
  env?: NodeJS.ProcessEnv;
}

type Written = Map<Known, {text: string; where: string}>;

/** Where the settings file is, or would be. The master's other files lie beside it. */
export function settingsPath({config}: SettingsSource): string {
  const path = resolve(config ?? SETTINGS_FILE);
  if (config !== undefined && readTextFile(path) === undefined) throw badFile(path, 'there is no such file');
  return path;
}

/** The environment wins over the file, and the file over the defaults. Throws one line that names the cause. */
export function loadSettings({config, local = false, env = process.env}: SettingsSource): Settings {
  const path = settingsPath({config});
  const written = new Map([...fromFile(readTextFile(path) ?? '', path), ...fromEnvironment(env)]);

  const sections: Record<string, Record<string, unknown>> = {};
  for (const known of KNOWN) {
    const byDefault = local && known.key === 'allowPrivateIPs' ? 'true' : known.default;
    const {text, where} = written.get(known) ?? {text: byDefault, where: 'default'};
    const value = known.kind.read(text);
    if (value === undefined && text === '')
      throw badSetting(`${where}: ${known.label} is empty; remove it for the default, ${byDefault}`);
    if (value === undefined) {
      // A URL with a password may have been put under the wrong key.
      const found = known.kind.isSecret || /:.*@/.test(text.slice(0, 4096)) ? '' : `, not ${quote(text)}`;
      throw badSetting(`${where}: ${known.label} must be ${known.kind.expected}${found}`);
    }
    (sections[known.section] ??= {})[known.key] = value;
  }
  const settings = {...sections, home: dirname(path)} as Settings;
  resolvePaths(settings);
  checkCombinations(settings);
  return settings;
}

function fromFile(text: string, path: string): Written {
  const written: Written = new Map();
  for (const {section, sectionLine, key, value, line} of parseIni(text, path)) {
    if (section !== '' && !Object.hasOwn(DEFINITIONS, section.toLowerCase())) {
      const nearest = nearestName(section, Object.keys(DEFINITIONS)).toUpperCase();
      throw badSetting(
        `${path}, line ${sectionLine}: unknown section ${quote(section)}; the nearest valid one is [${nearest}]`,
      );
    }
    const where = `${path}, line ${line}`;
    const label = `[${section}] ${key}`.toLowerCase();
    const known = KNOWN.find((candidate) => candidate.label.toLowerCase() === label);
    if (!known) {
      const place = section === '' ? 'before any [SECTION]' : `in section ${quote(section)}`;
      throw badSetting(
        `${where}: unknown key ${key} ${place}; the nearest valid one is ${nearestLabel(key)}`,
      );
    }
    if ((written.get(known)?.text ?? value) !== value)
      throw badSetting(`${where}: ${known.label} is set twice`);
    written.set(known, {text: value, where});
  }
  return written;
}

function nearestLabel(key: string): string | undefined {
  const nearest = nearestName(
    key,
    KNOWN.map((known) => known.key),
  );
  return KNOWN.find((known) => known.key === nearest)?.label;
}

function fromEnvironment(env: NodeJS.ProcessEnv): Written {
  const squeeze = (name: string): string => name.replaceAll('_', '').toUpperCase();
  const written: Written = new Map();
  for (const [name, value = ''] of Object.entries(env)) {
    const section = /^MUSTER_([^_]+)_/i.exec(name)?.[1]?.toLowerCase();
    if (section === undefined || isServiceLink(name, value)) continue;
    const known = KNOWN.find(({variable}) => squeeze(variable) === squeeze(name));
    if (known) {
      written.set(known, {text: value.trim(), where: name});
      continue;
    }
    // A variable that resembles no setting, such as MUSTER_API_KEY, is meant for something else.
    const nearest = nearestName(
      name,
      KNOWN.map(({variable}) => variable),
    );
    if (section in DEFINITIONS || distance(name.toUpperCase(), nearest) <= 2) {
      throw badSetting(`unknown variable ${quote(name)}; the nearest valid one is ${nearest}`);
    }
  }
  return written;
}

/** Kubernetes sets such variables for every Service. One named muster-server even gets a MUSTER_SERVER_PORT. */
function isServiceLink(name: string, value: string): boolean {
  const isPortUrl = name.endsWith('_PORT') && /^(tcp|udp|sctp):\/\//.test(value);
  return isPortUrl || /_SERVICE_(HOST|PORT)|_PORT_\d+_(TCP|UDP|SCTP)/.test(name);
}

function resolvePaths({home, server, publisher, nginx}: Settings): void {
  publisher.directory = resolve(home, publisher.directory);
  server.geoipFile &&= resolve(home, server.geoipFile);
  nginx.certificate &&= resolve(home, nginx.certificate);
  nginx.certificateKey &&= resolve(home, nginx.certificateKey);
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

function badSetting(message: string): MusterError {
  return new MusterError('bad_setting', message);
}
