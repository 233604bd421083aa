import {SERVER_ID_PATTERN} from '../protocol/list.ts';
import {DETAILS_FOLDER, detailsFile} from '../protocol/published.ts';
import type {Directory} from './directory.ts';
import type {DetailsReader, Shown} from './feed.ts';

const UNKNOWN_REVISION = -1;
const ownFile = new RegExp(`^(${SERVER_ID_PATTERN})[.]json`);

/** Keeps `servers/<ID>.json` in step with the entries, each written before the list that announces it. */
export class DetailsFiles {
  readonly #directory: Directory;
  readonly #revisions = new Map<string, number>();

  constructor(directory: Directory) {
    this.#directory = directory;
    for (const name of directory.list(DETAILS_FOLDER)) {
      const id = ownFile.exec(name)?.[1];
      if (id) this.#revisions.set(id, UNKNOWN_REVISION);
    }
  }

  async update(shown: Shown[], readDetails: DetailsReader): Promise<void> {
    for (const {id, entry} of shown) if (entry.DetailsRevision === undefined) this.remove(id);
    const outdated = shown.filter(({id, entry}) => entry.DetailsRevision !== this.#revisions.get(id));
    if (outdated.length === 0) return;
    const bodies = await readDetails(outdated.map(({endpoint}) => endpoint));
    for (const {id, endpoint, entry} of outdated) {
      this.#directory.write(detailsFile(id), bodies.get(endpoint) ?? '{}');
      this.#revisions.set(id, entry.DetailsRevision ?? UNKNOWN_REVISION);
    }
  }

  remove(id: string): void {
    if (!this.#revisions.has(id)) return;
    this.#directory.remove(detailsFile(id));
    this.#revisions.delete(id);
  }

  keepOnly(list: {has(id: string): boolean}): void {
    for (const id of this.#revisions.keys()) if (!list.has(id)) this.remove(id);
  }
}
