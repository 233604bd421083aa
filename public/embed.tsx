import {render} from 'preact';
import {messageOf} from '../common/errors.ts';
import {EmbeddedList} from './page/embedded-list.tsx';
import {rescueFocus} from './parts/rescue-focus.ts';
import {LiveList} from './state/live-list.ts';
import {CUSTOM_PREFIX, readView, VIEW_PARAMETERS} from './state/view.ts';

/** The build puts the text of `styles/embed.css` here. */
declare const EMBED_STYLES: string;

const ELEMENT_NAME = 'muster-servers';
const DEFAULT_LIMIT = 10;
const MAX_LIMIT = 100;

// A module has no `currentScript`, and a classic script no `import.meta`, but a stack names the file of both.
const scriptsMaster = /https?:\/\/[^\s?#]+\//.exec(new Error().stack ?? '')?.[0] ?? '';

// Unlike a style element, a constructed sheet needs no permission from the host's Content-Security-Policy.
const sheet = new CSSStyleSheet();
sheet.replaceSync(EMBED_STYLES);

/** Elements that name the same masters share one download. */
const liveLists = new Map<string, LiveList>();

function liveListOf(masters: string): LiveList {
  const live = liveLists.get(masters) ?? new LiveList({masters: masters.match(/[^\s,]+/g) ?? []});
  liveLists.set(masters, live);
  return live;
}

class ServersElement extends HTMLElement {
  static observedAttributes = [...VIEW_PARAMETERS, 'tags', 'versions', 'custom', 'limit', 'theme', 'master'];
  readonly #root = this.attachShadow({mode: 'open'});
  #isDrawn = false;

  constructor() {
    super();
    rescueFocus(this.#root);
  }

  connectedCallback(): void {
    this.#root.adoptedStyleSheets = [sheet];
    this.#draw();
  }

  attributeChangedCallback(): void {
    if (this.#isDrawn) this.#draw();
  }

  disconnectedCallback(): void {
    this.#isDrawn = false;
    render(null, this.#root);
  }

  #draw(): void {
    this.#isDrawn = true;
    const given = new URLSearchParams([...this.attributes].map(({name, value}) => [name, value]));
    // An attribute cannot be repeated as a URL's parameter can, so these three hold lists.
    const itemsOf = (name: string): string[] =>
      given
        .get(name)
        ?.trim()
        .split(/\s*,\s*/) ?? [];
    for (const tag of itemsOf('tags')) given.append('tag', tag);
    for (const version of itemsOf('versions')) given.append('version', version);
    for (const [path, ...value] of itemsOf('custom').map((item) => item.split('=')))
      given.append(CUSTOM_PREFIX + path, value.join('='));
    const view = readView(given);
    const limit = Math.min(MAX_LIMIT, Math.max(0, parseInt(given.get('limit') ?? '')) || DEFAULT_LIMIT);

    let content;
    try {
      const live = liveListOf(given.get('master') || scriptsMaster);
      content = (
        <EmbeddedList key={`${view.order.by} ${view.order.reverse}`} live={live} view={view} limit={limit} />
      );
    } catch (error) {
      content = <p class="card blank">The master attribute is wrong. {messageOf(error)}</p>;
    }
    render(
      <div class="muster" data-theme={given.get('theme')}>
        {content}
      </div>,
      this.#root,
    );
  }
}

if (!customElements.get(ELEMENT_NAME)) customElements.define(ELEMENT_NAME, ServersElement);
