import {existsSync} from 'node:fs';
import {delimiter, join} from 'node:path';

/** The full path of a program. Debian keeps servers in sbin, which is not on a user's PATH. */
export function findProgram(name) {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', '/usr/local/sbin', '/sbin'];
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  // npm puts packages' commands first on PATH, and one of them is called nft.
  const paths = folders.map((folder) => join(folder, file));
  return paths.find((path) => !path.includes('node_modules') && existsSync(path));
}
