import type {ComponentChildren, JSX} from 'preact';
import {useEffect, useState} from 'preact/hooks';
import {formatEndpoint} from '../../protocol/address.ts';
import type {ListClient, ListEntry} from '../../sdk/list/index.ts';
import {CopyButton} from '../parts/copy-button.tsx';
import {ServerText} from '../parts/server-text.tsx';
import {Icon} from '../parts/icon.tsx';
import {PlayersBar, Status} from '../parts/server-cells.tsx';
import {countryName} from '../parts/format.ts';
import {DataTree} from './data-tree.tsx';
import {Description} from './description.tsx';
import {LiveMatch} from './live-match.tsx';

interface Props {
  server: ListEntry;
  client: ListClient;
  joinUrl: string;
}

export function ServerDetails({server, client, joinUrl}: Props): JSX.Element {
  const {IP, QueryWebSocketPort, Description: description, Tags, Custom} = server;
  return (
    <>
      <p class="badges">
        <Status status={server.SQPStatus} />
        {server.IsOfficial && <Badge icon="official">Official</Badge>}
        {server.HasPassword && <Badge icon="lock">Needs a password</Badge>}
      </p>
      {server.SQPStatus !== 'online' && <Reason server={server} />}
      <div class="joining">
        <PlayersBar server={server} />
        {joinUrl && (
          <a class="button primary" href={fillJoinUrl(joinUrl, server)}>
            <Icon name="play" />
            Join
          </a>
        )}
      </div>
      <Facts server={server} />
      {description && (
        <Section heading="About">
          <Description source={description} />
        </Section>
      )}
      {Tags && (
        <ul class="tag-list" aria-label="Tags">
          {Tags.map((tag) => (
            <li class="tag">
              <ServerText text={tag} />
            </li>
          ))}
        </ul>
      )}
      <Addresses server={server} />
      {QueryWebSocketPort && (
        <Section heading="Live">
          <LiveMatch ip={IP} port={QueryWebSocketPort} />
        </Section>
      )}
      {Custom && (
        <Section heading="Settings">
          <DataTree value={Custom} />
        </Section>
      )}
      {server.DetailsRevision && (
        <Section heading="Details">
          <PublishedDetails server={server} client={client} />
        </Section>
      )}
    </>
  );
}

function fillJoinUrl(template: string, {IP, Port, ID}: ListEntry): string {
  return template
    .replaceAll('{address}', formatEndpoint(IP, Port))
    .replaceAll('{ip}', IP)
    .replaceAll('{port}', String(Port))
    .replaceAll('{id}', ID);
}

function Section({heading, children}: {heading: string; children: ComponentChildren}): JSX.Element {
  return (
    <section>
      <h3>{heading}</h3>
      {children}
    </section>
  );
}

function Badge({icon, children}: {icon: 'official' | 'lock'; children: string}): JSX.Element {
  return (
    <span class="line">
      <Icon name={icon} />
      {children}
    </span>
  );
}

function Reason({server: {SQPStatus, QueryProtocol, IP, SQPPort}}: {server: ListEntry}): JSX.Element {
  const query = `${QueryProtocol} queries to ${formatEndpoint(IP, SQPPort)} (UDP)`;
  return (
    <p class="notice">
      <Icon name="warning" />
      {SQPStatus === 'pending'
        ? `The master has not had an answer to its first ${query} yet.`
        : `The master's ${query} go unanswered. If this is your server, check that it is running, and that the port is open in the firewall and forwarded by the router.`}
    </p>
  );
}

function Facts({server}: {server: ListEntry}): JSX.Element {
  const {Game, Version, Map, Mode, Region, Country, PlayersLastRound} = server;
  const facts = {
    Game,
    Version,
    Map,
    Mode,
    Region,
    Country: Country && countryName(Country),
    'Players last round': PlayersLastRound?.toString(),
  };
  return (
    <dl class="facts">
      {Object.entries(facts).map(
        ([name, text]) =>
          text && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                <ServerText text={text} />
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Addresses({server}: {server: ListEntry}): JSX.Element {
  const addresses = server.Addresses ?? [server];
  return (
    <Section heading={addresses.length > 1 ? 'Addresses' : 'Address'}>
      {addresses.map(({IP, Port, SQPStatus}) => {
        const address = formatEndpoint(IP, Port);
        return (
          <p key={address} class="snippet">
            <code>{address}</code>
            {addresses.length > 1 && <Status status={SQPStatus} />}
            <CopyButton text={address} label={`Copy ${address}`} />
          </p>
        );
      })}
    </Section>
  );
}

function PublishedDetails({server, client}: Omit<Props, 'joinUrl'>): JSX.Element {
  const [details, setDetails] = useState<Record<string, unknown> | 'failed'>();
  const [attempts, setAttempts] = useState(0);
  useEffect(() => {
    let isWanted = true;
    void client
      .details(server)
      .catch(() => 'failed' as const)
      .then((answer) => isWanted && setDetails(answer));
    return () => (isWanted = false);
  }, [server.ID, server.DetailsRevision, attempts]);

  if (details === undefined) return <p class="hint">Loading…</p>;
  if (details !== 'failed') return <DataTree value={details} />;
  return (
    <p class="hint">
      No master gave the details.{' '}
      <button class="link-button" onClick={() => setAttempts(attempts + 1)}>
        Try again
      </button>
    </p>
  );
}
