import type {JSX} from 'preact';
import {GAMES_FOLDER} from '../../protocol/games.ts';
import {ClippedText} from '../parts/server-text.tsx';
import {type PageSite, PATH_TO_ROOT} from '../state/site.ts';

/** Leads from the root page to each game's own page, and from there back. */
export function GameLinks({site: {Game, Games}}: {site: PageSite}): JSX.Element | null {
  const links = Game
    ? [[PATH_TO_ROOT, 'All games']]
    : Games.map(({Name, Title}) => [`${GAMES_FOLDER}/${encodeURIComponent(Name)}/`, Title]);
  if (links.length === 0) return null;
  return (
    <nav class="games" aria-label="Games">
      {links.map(([href, title]) => (
        <a class="chip" href={href}>
          <ClippedText text={title} />
        </a>
      ))}
    </nav>
  );
}
