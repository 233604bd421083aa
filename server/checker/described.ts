import {STATUS_FIELDS} from '../../protocol/fields.ts';
import {readHeartbeatField} from '../../protocol/heartbeat-field.ts';
import type {ServerInfo} from '../../protocol/server-info.ts';
import {hasVisibleText} from '../../protocol/text.ts';
import {DESCRIBING_FIELDS, type LiveFields} from '../model/server.ts';

/** What an answer says beyond its counts, mended as a heartbeat would be. What cannot be mended is left out. */
export function describedBy(info: ServerInfo): LiveFields {
  const fields: LiveFields = {};
  for (const name of DESCRIBING_FIELDS) {
    if (info[name] === undefined) continue;
    const {plain, mended = plain} = readHeartbeatField(name, STATUS_FIELDS[name], info[name]);
    if (mended.problems.length === 0 && mended.value !== undefined)
      Object.assign(fields, {[name]: mended.value});
  }
  if (!hasVisibleText(fields.Name ?? '')) delete fields.Name;
  return fields;
}
