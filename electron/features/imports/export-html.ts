import { answersIn } from '../../../shared/events/denials.ts';
import { isEvent, type LogEvent } from '../../../shared/events/events.ts';
import { type MessagePart, zoneOf } from '../../../shared/events/message.ts';
import { type Passage, segmentsOf } from '../../../shared/events/passage.ts';
import { escapeHtml } from '../../../shared/text/escape-html.ts';
import { allMessagesOf } from '../../context/sheet.ts';
import type { Entry } from '../../context/sheet-row.ts';
import type { Archive } from '../../store/export-conversation.ts';
import style from './export.css?raw';

/** All text is escaped. Should that ever fail, the page still cannot run or load anything. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

const escaped = (value: unknown = ''): string => escapeHtml(String(value));
const tag = (name: string, text: unknown): string => `<${name}>${escaped(text)}</${name}>`;

function passageHtml(passage: Passage): string {
  const segments = segmentsOf(passage).map(({ start, end, sent, marks }) => {
    if (marks.length === 0) return escaped(sent);
    const original = passage.text.slice(start, end);
    const why = marks.map(({ kind, reason }) => `${kind}: ${reason}`).join('\n');
    return `<mark title="${escaped(why)}">${sent === original ? '' : tag('del', original)}${escaped(sent)}</mark>`;
  });
  return segments.join('');
}

function partHtml(part: MessagePart, { blobs }: Archive): string {
  switch (part.type) {
    case 'passage':
      return tag('i', part.before) + passageHtml(part.passage) + tag('i', part.after);
    case 'image': {
      const data = blobs.find(({ hash }) => hash === part.blob)?.data;
      if (!data || !/^image\/(png|jpeg|gif|webp)$/.test(part.mediaType)) return '(an image)';
      return `<img alt="An image that the model got" src="data:${part.mediaType};base64,${Buffer.from(data).toString('base64')}">`;
    }
    case 'call':
      return `${tag('b', part.tool)} ${escaped(JSON.stringify(part.input))}`;
    default:
      return escaped(part.text);
  }
}

function messageHtml(
  { role, call, parts, cut, cutAtStep, flaws = [] }: Entry,
  number: number,
  archive: Archive,
): string {
  const fate = cut && `${cut.isDropped ? 'dropped' : 'shortened'} at step ${cutAtStep} (${cut.stage})`;
  const zones = [...new Set(parts.map(zoneOf))].join(', ');
  const heading = `${number}. ${tag('b', role)} ${escaped([zones, call?.tool, fate].filter(Boolean).join(' · '))}`;
  const body = parts.map((part) => `<pre class="${escaped(zoneOf(part))}">${partHtml(part, archive)}</pre>`);
  const notes = flaws.map(({ reason }) => tag('aside', reason));
  const state = cut?.isDropped ? ' class="dropped"' : role === 'system' ? '' : ' open';
  return `<details${state}><summary>${heading}</summary>${notes.join('')}${body.join('')}</details>`;
}

function table(heading: string, head: string[], rows: unknown[][]): string {
  const cells = (name: string, row: unknown[]): string => `<tr>${row.map((cell) => tag(name, cell)).join('')}</tr>`;
  const body = rows.map((row) => cells('td', row)).join('');
  return body && `<details><summary>${tag('b', heading)}</summary><table>${cells('th', head)}${body}</table></details>`;
}

function tablesOf(events: LogEvent[]): string {
  const steps = events
    .filter(isEvent('reply'))
    .map(({ usage, ms, cost }, at) => [at + 1, usage.input, usage.cached, usage.output, ms, cost]);
  const answers = answersIn(events);
  const verdicts = events.filter(isEvent('verdict')).filter(({ decision }) => decision !== 'allow');
  return (
    table('Steps', ['Step', 'Input tokens', 'Cached', 'Output', 'ms', 'Cost'], steps) +
    table(
      'What the gate asked or denied',
      ['Tool', 'Site', 'Verdict', 'Answer', 'Reason'],
      verdicts.map(({ seq, tool, site, decision, reason }) => [tool, site, decision, answers.get(seq)?.choice, reason]),
    )
  );
}

function conversationHtml(archive: Archive): string {
  const { title, status, created, events, children } = archive;
  return [
    `<section>${tag('h1', title)}${tag('p', `${new Date(created).toUTCString()} · ${status}`)}${tablesOf(events)}`,
    ...allMessagesOf(events).map((message, at) => messageHtml(message, at + 1, archive)),
    ...children.map(conversationHtml),
    '</section>',
  ].join('\n');
}

/** One page that shows a conversation to someone without Chaperone. */
export const writeHtml = (archive: Archive): string =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width">${tag('title', archive.title)}<link rel="icon" href="data:,">
<style>${style}</style>${conversationHtml(archive)}</html>`;
