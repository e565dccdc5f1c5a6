import './command-list.css';
import { Command } from 'cmdk';
import { ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type ComponentProps, type ReactElement, useState } from 'react';
import type { ConversationSummary } from '../../shared/events/progress.ts';
import { when } from './format.ts';
import { KINDS } from './kinds.tsx';
import { holdsWords, useConversations } from './use-conversations.ts';

const MOST_SHOWN = 30;

type OnPick = (conversation: ConversationSummary) => void;

export function ConversationLine({ title, kind, created }: ConversationSummary): ReactElement {
  return (
    <>
      <span className="grow clip">{title}</span>
      <span className="number">{[KINDS[kind]?.label, when(created)].filter(Boolean).join(' · ')}</span>
    </>
  );
}

function Choices({ onPick }: { onPick: OnPick }): ReactElement {
  const [search, setSearch] = useState('');
  const matching = useConversations(search).filter(({ title }) => holdsWords(title, search));
  return (
    <Command label="Words of the title" shouldFilter={false} vimBindings={false} loop>
      <Command.Input placeholder="Find any conversation by its title" value={search} onValueChange={setSearch} />
      <Command.List label="Conversations">
        <Command.Empty>No title has these words.</Command.Empty>
        {matching.slice(0, MOST_SHOWN).map((each) => (
          <Command.Item key={each.id} value={each.id} className="row" onSelect={() => onPick(each)}>
            <ConversationLine {...each} />
          </Command.Item>
        ))}
      </Command.List>
      {matching.length >= MOST_SHOWN && <p className="muted">These are the newest. Type to find an older one.</p>}
    </Command>
  );
}

/** A button that opens a search of all stored conversations, which may be far more than a `select` could hold. */
export function ConversationPicker({
  onPick,
  className,
  children,
  ...button
}: ComponentProps<'button'> & { onPick: OnPick }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const pick: OnPick = (conversation) => {
    setOpen(false);
    onPick(conversation);
  };
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger className={`row ${className}`} {...button}>
        <span className="grow clip">{children}</span>
        <ChevronDown size={14} />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="popup command-list"
          aria-label="Choose a conversation"
          align="start"
          sideOffset={4}
          collisionPadding={8}
        >
          <Choices onPick={pick} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
