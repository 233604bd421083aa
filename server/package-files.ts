import {fileURLToPath} from 'node:url';

/** The path of a file that ships with the package, wherever that is installed. */
export function packageFile(name: string): string {
  return fileURLToPath(new URL(name, import.meta.resolve('muster-masterserver/package.json')));
}
