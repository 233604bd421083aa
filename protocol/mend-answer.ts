import {STATUS_FIELDS} from './fields.ts';
import {readHeartbeatField} from './heartbeat-field.ts';
import type {ServerInfo} from './server-info.ts';
import {hasVisibleText} from './text.ts';

/** These fields of a server's answer, mended as a heartbeat would be. What cannot be mended is left out. */
export function mendAnswer<Name extends keyof ServerInfo>(
  info: ServerInfo,
  names: readonly Name[],
): Partial<Pick<ServerInfo, Name>> {
  const fields: ServerInfo = {};
  for (const name of names) {
    const {plain, mended = plain} = readHeartbeatField(name, STATUS_FIELDS[name], info[name]);
    if (mended.problems.length === 0 && mended.value !== undefined)
      Object.assign(fields, {[name]: mended.value});
  }
  if (!hasVisibleText(fields.Name ?? '')) delete fields.Name;
  return fields;
}
