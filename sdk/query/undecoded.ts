import type {ServerInfo} from '../../protocol/server-info.ts';

/** A decoder puts this in place of bytes that are no text, such as half a character at the end of a cut name. */
const REPLACEMENT = '\uFFFD';
const TEXT_NAMES = ['Name', 'Game', 'Version', 'Map', 'Mode', 'Region'] as const;

/** Takes what could not be decoded out of a server's texts, and adds a warning that names them. */
export function dropUndecoded(info: ServerInfo, warnings: string[], encoding = 'UTF-8'): void {
  const damaged: string[] = [];
  const clean = (name: string, text: string): string => {
    if (!text.includes(REPLACEMENT)) return text;
    if (!damaged.includes(name)) damaged.push(name);
    return text.replaceAll(REPLACEMENT, '');
  };
  for (const name of TEXT_NAMES) if (info[name]) info[name] = clean(name, info[name]);
  if (info.Tags) info.Tags = info.Tags.map((tag) => clean('Tags', tag)).filter(Boolean);
  if (damaged.length === 0) return;
  warnings.push(
    `Bytes that are not ${encoding} were left out of ${damaged.join(', ')}. If the server uses another encoding, name it with the encoding option (--encoding).`,
  );
}
