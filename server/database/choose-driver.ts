import {join} from 'node:path';
import type {Driver} from './driver.ts';

/** MySQL where there is a URL, and else the embedded store in `data` below `directory`. */
export async function chooseDriver(url: URL | null, directory: string): Promise<Driver> {
  if (url) return (await import('./mysql.ts')).mysqlDriver(url);
  return (await import('./sqlite.ts')).sqliteDriver(embeddedStorePath(directory));
}

export function embeddedStorePath(directory: string): string {
  return join(directory, 'data', 'muster.sqlite');
}
