import type {ComponentChild, JSX} from 'preact';
import {type BBNode, parseBBCode} from '../../protocol/bb-code.ts';
import {displayText} from '../parts/server-text.tsx';
import {readableColor} from './readable-color.ts';

export function Description({source}: {source: string}): JSX.Element {
  return (
    <div class="description" dir="auto">
      {parseOrKeep(source).map(draw)}
    </div>
  );
}

/** Our own API refuses broken BB-Code, but the list may come from another master. */
function parseOrKeep(source: string): BBNode[] {
  try {
    return parseBBCode(source);
  } catch {
    return [source];
  }
}

function draw(node: BBNode): ComponentChild {
  if (typeof node === 'string') return displayText(node);
  if (node.tag === 'break') return <br />;
  const children = node.children.map(draw);
  switch (node.tag) {
    case 'b':
      return <b>{children}</b>;
    case 's':
      return <s>{children}</s>;
    case 'center':
      return <div class="center">{children}</div>;
    case 'color':
      return <span style={{color: node.color && readableColor(node.color)}}>{children}</span>;
    case 'list':
      return <ul>{children}</ul>;
    case 'item':
      return <li>{children}</li>;
  }
}
