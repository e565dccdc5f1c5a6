import '../ui/command-list.css';
import './palette.css';
import { Command } from 'cmdk';
import { Command as CommandIcon } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { usePlace } from '../state/place.ts';
import { noteFocus } from '../ui/focus.ts';
import { holdsWords, useConversations } from '../ui/use-conversations.ts';
import { type Entry, entriesOf } from './palette-entries.ts';

const MAX_IN_A_GROUP = 30;
const SHORTCUT = navigator.platform.startsWith('Mac') ? '⌘K' : 'Ctrl+K';

function Choices({ choose }: { choose(entry: Entry): void }): ReactElement {
  const [search, setSearch] = useState('');
  const conversations = useConversations(search);
  const shown = usePlace((place) => place.conversation);

  const groups = Object.entries(entriesOf(conversations, shown))
    .map(([heading, all]) => ({
      heading,
      entries: all.filter(({ label }) => holdsWords(label, search)).slice(0, MAX_IN_A_GROUP),
    }))
    .filter(({ entries }) => entries.length > 0);
  return (
    <Command label="Command" shouldFilter={false} vimBindings={false} loop>
      <Command.Input placeholder="Type a command, a view or a conversation" value={search} onValueChange={setSearch} />
      <Command.List>
        <Command.Empty>Nothing has that name. To look inside conversations, use “Search all”.</Command.Empty>
        {groups.map(({ heading, entries }) => (
          <Command.Group key={heading} heading={heading}>
            {entries.map((entry) => (
              <Command.Item
                key={entry.id ?? entry.label}
                value={entry.id ?? entry.label}
                className="row"
                onSelect={() => choose(entry)}
              >
                <entry.Icon size={14} />
                <span className="clip">{entry.label}</span>
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
    </Command>
  );
}

/** The rail's button, and the palette that it and the shortcut open. */
export function Palette(): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const chosen = useRef<Entry>(undefined);
  const giveFocusBack = useRef<() => void>(undefined);
  useEffect(() => {
    const toggle = (event: KeyboardEvent): void => {
      if (event.key !== 'k' || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
      event.preventDefault();
      giveFocusBack.current ??= noteFocus();
      setOpen((was) => !was);
    };
    addEventListener('keydown', toggle);
    return () => removeEventListener('keydown', toggle);
  }, []);
  const choose = (entry: Entry): void => {
    chosen.current = entry;
    setOpen(false);
  };
  // After the focus has been given back, so that an entry can take it.
  const runChosen = (event: Event): void => {
    // Opened by its key, it leaves the focus where that was, and not on its button.
    if (giveFocusBack.current) event.preventDefault();
    giveFocusBack.current?.();
    giveFocusBack.current = undefined;
    const entry = chosen.current;
    chosen.current = undefined;
    if (entry) queueMicrotask(entry.run);
  };
  return (
    <Dialog.Root open={isOpen} onOpenChange={setOpen}>
      <Dialog.Trigger aria-label={`Command palette, ${SHORTCUT}`}>
        <CommandIcon size={18} />
        {SHORTCUT}
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="dialog-shade palette-shade">
          <Dialog.Content
            className="dialog palette command-list"
            aria-describedby={undefined}
            onCloseAutoFocus={runChosen}
          >
            <Dialog.Title hidden>Command palette</Dialog.Title>
            <Choices choose={choose} />
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
