import type {ListEntry} from '../../protocol/list.ts';

/** Text without case, accents or styled letters, so that `zurich` finds `Zürich`. */
export function fold(text: string): string {
  const plain = /^[ -~]*$/.test(text) ? text : text.normalize('NFKD').replace(/[\u0300-\u036F]/g, '');
  return plain.toLowerCase();
}

/** Works a text out once per entry. That is safe because an entry that changes is a new object. */
export function oncePerEntry(derive: (server: ListEntry) => string): (server: ListEntry) => string {
  const derived = new WeakMap<ListEntry, string>();
  return (server) => {
    let text = derived.get(server);
    if (text === undefined) derived.set(server, (text = derive(server)));
    return text;
  };
}
