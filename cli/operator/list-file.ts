import {existsSync, statSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {type Ban, BANS_FILE, readBans} from '../../server/access/bans.ts';
import {type KeyItem, readKeys, WHITELIST_FILE} from '../../server/access/whitelist.ts';
import {settingsPath, type SettingsSource} from '../../server/settings/load.ts';
import {editFile} from './edit-file.ts';

/** `whitelist.json` or `bans.json`, as the operator's commands see it. */
export interface ListFile<Item> {
  path: string;
  /** The folder has neither settings nor a whitelist, so probably no master reads this file. */
  isOutsideMaster: boolean;
  read(): Item[];
  /** Leaves the file as it is if it cannot be parsed, or if `change` throws. */
  edit(change: (items: Item[]) => Item[]): Promise<void>;
}

export function keysFile(source: SettingsSource): ListFile<KeyItem> {
  return listFile(source, WHITELIST_FILE, 0o600, (path) => readKeys(path) ?? []);
}

export function bansFile(source: SettingsSource): ListFile<Ban> {
  return listFile(source, BANS_FILE, 0o644, readBans);
}

// The settings file is located but not parsed, so that a mistake in it never prevents a ban.
function listFile<Item>(
  source: SettingsSource,
  name: string,
  mode: number,
  read: (path: string) => Item[],
): ListFile<Item> {
  const config = settingsPath(source);
  const home = dirname(config);
  const path = join(home, name);
  // A file that root makes must still be readable by the master's own user.
  const owner = [home, config]
    .map((near) => statSync(near, {throwIfNoEntry: false}))
    .find((near) => near?.uid);
  return {
    path,
    isOutsideMaster: !existsSync(config) && !existsSync(join(home, WHITELIST_FILE)),
    read: () => read(path),
    edit: (change) => editFile(path, {mode, owner}, () => `${JSON.stringify(change(read(path)), null, 2)}\n`),
  };
}
