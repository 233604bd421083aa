import type {JSX} from 'preact';
import {useState} from 'preact/hooks';
import {isObject} from '../../common/is-object.ts';
import {MAX_OBJECT_DEPTH} from '../../protocol/fields.ts';
import {ServerText} from '../parts/server-text.tsx';
import {formatNumber} from '../parts/format.ts';

const FIRST_ITEMS = 12;
const MORE_ITEMS = 200;
const MAX_TEXT_LENGTH = 4096;

/** Any JSON from a game. Long collections unfold on request, so that no reply can flood the page. */
export function DataTree({value, depth = 0}: {value: unknown; depth?: number}): JSX.Element {
  const [shown, setShown] = useState(depth < 3 ? FIRST_ITEMS : FIRST_ITEMS / 3);
  if (!Array.isArray(value) && !isObject(value)) return <ServerText text={describeScalar(value)} />;
  if (depth > MAX_OBJECT_DEPTH) return <>…</>;

  const entries: [string, unknown][] = Object.entries(value);
  const visible = entries.slice(0, shown);
  if (entries.length === 0) return <>None</>;
  return (
    <>
      {Array.isArray(value) ? (
        <ul class="data">
          {visible.map(([, item]) => (
            <li>
              <DataTree value={item} depth={depth + 1} />
            </li>
          ))}
        </ul>
      ) : (
        <dl class="data">
          {visible.map(([key, item]) => (
            <div key={key}>
              <dt>
                <ServerText text={key} />
              </dt>
              <dd>
                <DataTree value={item} depth={depth + 1} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {entries.length > shown && (
        <button class="link-button" onClick={() => setShown(shown + MORE_ITEMS)}>
          Show {formatNumber(Math.min(MORE_ITEMS, entries.length - shown))} more
        </button>
      )}
    </>
  );
}

function describeScalar(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (typeof value === 'number') return String(value);
  if (typeof value !== 'string') return 'None';
  return value.length > MAX_TEXT_LENGTH ? `${value.slice(0, MAX_TEXT_LENGTH)}…` : value;
}
