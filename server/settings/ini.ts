import {badSetting} from './bad-setting.ts';

interface IniSection {
  /** Empty for the lines before the first header. */
  name: string;
  line: number;
  entries: {key: string; value: string; line: number}[];
}

/**
 * The `ini` package would cut a password at `#`, keep the last of two values and give no line numbers. Here a
 * comment after a value needs a space before its `;`, or on both sides of its `#`; quotes keep either.
 */
export function parseIni(text: string, path: string): IniSection[] {
  const sections: IniSection[] = [{name: '', line: 0, entries: []}];
  for (const [index, raw] of text.split(/\r\n|\r|\n/).entries()) {
    const content = raw.trim();
    if (content === '' || /^[;#]/.test(content)) continue;
    const header = /^\[([^\]]*)\]\s*([;#].*)?$/.exec(content)?.[1];
    const [, key, rest = ''] = /^([\w.-]+)\s*=(.*)$/s.exec(content) ?? [];
    if (header !== undefined) sections.push({name: header.trim(), line: index + 1, entries: []});
    else if (key !== undefined) sections.at(-1)?.entries.push({key, value: readValue(rest), line: index + 1});
    // The line is not quoted, since it may hold a password.
    else throw badSetting(`${path}, line ${index + 1}: expected [SECTION] or key=value`);
  }
  return sections;
}

function readValue(text: string): string {
  const quoted = /^(["'])(.*?)\1\s*([;#].*)?$/.exec(text.trim())?.[2];
  return quoted ?? text.replace(/\s(;|#(\s|$)).*$/, '').trim();
}
