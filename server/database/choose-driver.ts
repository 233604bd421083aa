import {join} from 'node:path';
import type {Driver} from './driver.ts';

/** Gives MySQL if there is a URL, and otherwise the embedded store. `directory` is that of the settings. */
export async function chooseDriver(url: URL | null, directory: string): Promise<Driver> {
  if (url) return (await import('./mysql.ts')).mysqlDriver(url, directory);
  return (await import('./sqlite.ts')).sqliteDriver(embeddedStorePath(directory));
}

export function embeddedStorePath(directory: string): string {
  return join(directory, 'data', 'muster.sqlite');
}
