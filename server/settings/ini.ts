import {MusterError} from '../../common/errors.ts';

interface IniEntry {
  section: string;
  sectionLine: number;
  key: string;
  value: string;
  line: number;
}

/**
 * The `ini` package would cut a password at `#`, keep the last of two values and give no line numbers. Here a
 * comment after a value needs a space before its `;`, or on both sides of its `#`; quotes keep either.
 */
export function parseIni(text: string, path: string): IniEntry[] {
  const entries: IniEntry[] = [];
  let [section, sectionLine] = ['', 0];
  for (const [index, raw] of text.split(/\r\n|\r|\n/).entries()) {
    const content = raw.trim();
    if (content === '' || /^[;#]/.test(content)) continue;
    const header = /^\[([^\]]*)\]\s*([;#].*)?$/.exec(content)?.[1];
    const [, key, rest = ''] = /^([\w.-]+)\s*=(.*)$/s.exec(content) ?? [];
    if (header !== undefined) [section, sectionLine] = [header.trim(), index + 1];
    else if (key !== undefined)
      entries.push({section, sectionLine, key, value: readValue(rest), line: index + 1});
    // The line is not quoted, since it may hold a password.
    else throw new MusterError('bad_setting', `${path}, line ${index + 1}: expected [SECTION] or key=value`);
  }
  return entries;
}

function readValue(text: string): string {
  const quoted = /^(["'])(.*?)\1\s*([;#].*)?$/.exec(text.trim())?.[2];
  return quoted ?? text.replace(/\s(;|#(\s|$)).*$/, '').trim();
}
