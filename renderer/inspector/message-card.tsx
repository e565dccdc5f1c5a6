import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactElement, type ReactNode, useCallback } from 'react';
import type { CountedMessage } from '../../shared/api/inspector.ts';
import type { MessagePart } from '../../shared/message.ts';
import { zoneOf } from '../../shared/message.ts';
import type { StoredImage, ToolDefinition } from '../../shared/reply.ts';
import { ask } from '../api.ts';
import { toned } from '../ui/chip.tsx';
import { count } from '../ui/format.ts';
import { MarkChips, ZoneChip } from '../ui/legend.tsx';
import { useLoaded } from '../ui/use-loaded.ts';
import { PassageView } from './passage-view.tsx';

interface Fold {
  isOpen: boolean;
  onToggle(): void;
}

function Card({
  isOpen,
  onToggle,
  heading,
  tokens,
  children,
}: Fold & { heading: ReactNode; tokens: number; children: ReactNode }): ReactElement {
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <article className="message">
      <button type="button" className="row" aria-expanded={isOpen} onClick={onToggle}>
        <Chevron size={14} className="muted" />
        {heading}
        <span className="number" title="An estimate">
          {count(tokens)} tokens
        </span>
      </button>
      {isOpen && children}
    </article>
  );
}

function Picture({ id, blob, mediaType }: StoredImage & { id: string }): ReactNode {
  const { value, error } = useLoaded(useCallback(() => ask('inspector.blob', { id, blob, as: 'base64' }), [id, blob]));
  return error ?? (value && <img src={`data:${mediaType};base64,${value}`} alt="The screenshot that the model got" />);
}

function Part({ id, part }: { id: string; part: MessagePart }): ReactElement {
  switch (part.type) {
    case 'passage':
      return <PassageView drawn={part} />;
    case 'image':
      return <Picture id={id} {...part} />;
    case 'call':
      return (
        <pre>
          <strong>{part.tool}</strong> {JSON.stringify(part.input)}
        </pre>
      );
    default:
      return <pre className={part.type}>{part.text}</pre>;
  }
}

export function MessageCard({ id, message, ...fold }: Fold & { id: string; message: CountedMessage }): ReactElement {
  const { role, call, parts, tokens } = message;
  const passages = parts.flatMap((part) => (part.type === 'passage' ? part.passage : []));
  const sources = new Set(passages.flatMap(({ zone, source }) => (zone === 'untrusted' ? source.name : [])));
  const heading = (
    <>
      <code className="role">{role}</code>
      {[...new Set(parts.map(zoneOf))].map((zone) => (
        <ZoneChip key={zone} zone={zone} />
      ))}
      <span className="grow clip muted">{[...(call ? [call.tool] : []), ...sources].join(' · ')}</span>
      <MarkChips marks={passages.flatMap(({ marks }) => marks)} />
    </>
  );
  return (
    <Card heading={heading} tokens={tokens} {...fold}>
      {parts.map((part, index) => (
        <div
          // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a logged message never move
          key={index}
          className="part"
          style={toned(`zone-${zoneOf(part)}`)}
          data-section={role === 'system' && part.type === 'passage' ? part.passage.source.name : undefined}
        >
          <Part id={id} part={part} />
        </div>
      ))}
    </Card>
  );
}

export function ToolsCard({
  tools,
  tokens,
  ...fold
}: Fold & { tools: ToolDefinition[]; tokens: number }): ReactElement {
  const heading = (
    <>
      <code className="role">tools</code>
      <ZoneChip zone="system" />
      <span className="grow clip muted">{tools.map(({ name }) => name).join(', ')}</span>
    </>
  );
  return (
    <Card heading={heading} tokens={tokens} {...fold}>
      {tools.map(({ name, description, schema }) => (
        <pre key={name} className="part" style={toned('zone-system')}>
          <strong>{name}</strong> {description}
          {'\n'}
          <span className="muted">{JSON.stringify(schema)}</span>
        </pre>
      ))}
    </Card>
  );
}
